import { expect, test } from "vitest";
import { app } from "@/e2e/support/builders/estates";
import { liveReport, NO_KIND, result, syncing } from "@/e2e/support/builders/live-estates";
import { widget } from "@/e2e/support/builders/manifests";

test("an app of apps tells the error inside it, and is not counted as failing itself", () => {
  const shop = app("shop", [widget()]);
  const root = app("root", [shop]);
  const objects = [
    syncing(root, "Succeeded"),
    syncing(shop, "Retrying", [result(widget(), NO_KIND)], { retryCount: 3 }),
  ];
  const [child, parent] = liveReport(root, objects).units();
  expect(child).toMatchObject({ ref: { name: "shop" }, state: "failing", headline: { tone: "error" } });
  expect(parent.headline).toEqual(child.headline);
  expect(parent.state).not.toBe("failing");
});
