import fc from "fast-check";
import { expect, test } from "vitest";
import { acrossUnits } from "./across-units";
import { chainOf } from "./chain";
import { linkScene } from "./choose-links";
import { estateGraph } from "./estate-graph";
import { layoutGrid } from "./layout-grid";
import { revisionLines } from "./revisions";
import { unitGraph } from "./unit-graph";
import { expectCleanPicture } from "@/e2e/support/layout/geometry";
import { node, unit, view, wave } from "@/e2e/support/layout/views";

const uses = (...units) => units.map((id) => ({ unit: id, nodes: [`${id}-operator`], verdict: "race" }));
const dependsOn = (id) => [{ unit: id, gate: { verdict: "leaks", why: "" } }];
const columnsOf = ({ columns, items }) =>
  columns.map(({ id, title }) =>
    [title, ...items.filter(({ column }) => column === id).map(({ name }) => name)].join(" "),
  );

test("any estate, with circles too, gives a clean picture of every unit, with headings that differ", () => {
  const anyNeeds = fc.array(fc.array(fc.nat(25), { maxLength: 3 }), { minLength: 26, maxLength: 120 });
  fc.assert(
    fc.property(anyNeeds, fc.integer({ min: 700, max: 1_900 }), (needs, width) => {
      const units = needs.map((providers, index) =>
        unit(`u${index}`, { uses: uses(...providers.map((other) => `u${other}`)) }),
      );
      const graph = estateGraph(units);
      const scene = linkScene(graph, layoutGrid(graph, { room: { width, height: 500 } }));
      expectCleanPicture(scene);
      expect(units.filter(({ id }) => !scene.cardOf.has(id))).toEqual([]);
      expect(new Set(scene.columns.map(({ title }) => title)).size).toBe(scene.columns.length);
      expect(scene.links.filter(({ from, to }) => scene.cardOf.get(from).x >= scene.cardOf.get(to).x)).toEqual([]);
    }),
    { numRuns: 30 },
  );
});

const ESTATE = [
  unit("crds", { role: "crd" }),
  unit("certs", { uses: uses("crds") }),
  unit("certs-release", { role: "operator", parent: "certs" }),
  unit("database", { role: "operator", uses: uses("certs-release") }),
  unit("shop", { uses: uses("database") }),
  unit("reports", { dependsOn: dependsOn("shop") }),
  unit("alone"),
];

test("CRDs come first, then operators, then their users, and a unit shares a card with the one that it wraps", () => {
  expect(columnsOf(estateGraph(ESTATE))).toEqual([
    "1. CRDs crds",
    "2. Operators certs",
    "3. Built on 2 database",
    "4. Built on 3 shop",
    "5. Their users reports",
    "The rest alone",
  ]);
});

test("a chain leaves its unit in both directions", () => {
  const shown = {
    ...view([], [node("database-operator"), node("settings")]),
    unit: { ...ESTATE[3], waves: [wave(0)], dependsOn: dependsOn("certs") },
  };
  const chainFrom = (id) => chainOf(acrossUnits(unitGraph(shown), shown, [id], ESTATE.with(3, shown.unit)), [id]);
  expect(columnsOf(chainFrom("database-operator").graph)).toEqual([
    "Before those crds",
    "Needed first certs",
    "Wave 0 database-operator settings",
    "Waiting for it shop",
    "After those reports",
  ]);
  expect(chainFrom("settings")).toMatchObject({ before: 2, after: 0 });
});

test("a saved picture names each repository's revisions, and what the cluster has", () => {
  const units = [
    unit("a", {
      repository: { url: "https://example.com/charts", revision: "1.2.0" },
      sync: { revision: "b".repeat(40) },
    }),
    unit("b", { repository: {} }),
  ];
  const repository = { url: "https://example.com/fleet", revision: "a".repeat(40), modified: true };
  expect(revisionLines(units, { repository, live: true, now: 0 })).toEqual([
    "https://example.com/fleet at aaaaaaa, with uncommitted changes.",
    "https://example.com/charts at 1.2.0.",
    "The cluster as of 1970-01-01 00:00 UTC, syncing or synced to bbbbbbb.",
  ]);
});
