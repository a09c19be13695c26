import { expect, test } from "vitest";
import { unit } from "@/e2e/support/layout/views";
import { filterEstate } from "./estate-filter";

test("a filter keeps the causes that hold its units up, and the operators that they need", () => {
  const units = [
    unit("certs", { project: "platform", labels: {}, uses: [{ unit: "other" }] }),
    unit("shop", { project: "retail", labels: {}, uses: [{ unit: "certs" }] }),
    unit("other", { project: "data", labels: {} }),
  ];
  const stories = [
    { id: "upstream", unit: "certs", heldUp: { units: ["shop"] } },
    { id: "elsewhere", unit: "other", heldUp: { units: [] } },
  ];
  expect(filterEstate(units, stories, { project: "retail" })).toMatchObject({
    units: [{ id: "shop" }],
    causes: [{ id: "upstream" }],
    drawn: [{ id: "certs" }, { id: "shop" }],
  });
});
