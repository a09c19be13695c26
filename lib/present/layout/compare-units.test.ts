import { expect, test } from "vitest";
import { compareUnits } from "./compare-units";
import { node, view, wave } from "@/e2e/support/layout/views";

const NO_MERGE = { units: [], findings: [] };
const merging = (waves, findings = []) => ({ plan: { waves }, units: [], findings });
const ref = (name) => node(name).ref;
const step = (phase, number, actions) => ({
  phase,
  wave: number,
  label: `${phase} ${number}`,
  resources: Object.entries(actions).map(([name, action]) => ({ ref: ref(name), action })),
});

/** Each wave with its cards. */
const picture = ({ view: { unit, nodes }, marks }) =>
  unit.waves.map(({ id }) => [
    id,
    ...nodes.filter((one) => one.wave === id).map((one) => `${one.ref.name}: ${marks.get(one.id).word}`),
  ]);

test("marks what moved, came and went, and keeps a wave that emptied in its place", () => {
  const kept = [node("kept"), node("also")];
  const base = view([wave(0), wave(2)], [...kept, node("crd", { wave: 2 })]);
  const head = view([wave(-1), wave(0), wave(3)], [node("crd", { wave: -1 }), ...kept, node("new", { wave: 3 })]);
  const comparison = compareUnits({ base, head }, NO_MERGE);
  expect(picture(comparison)).toEqual([
    ["Sync:-1", "crd: moved from Wave 2"],
    ["Sync:0", "kept: unchanged", "also: unchanged"],
    ["Sync:2", "crd: now in Wave −1"],
    ["Sync:3", "new: added"],
  ]);
  expect(comparison.view.needs).toMatchObject([{ type: "moved", consumer: "crd" }]);
});

test("renumbered waves move nothing, and show no gate", () => {
  const at = (first, second) =>
    view([wave(first), wave(second)], [node("a", { wave: first }), node("b", { wave: second })]);
  const comparison = compareUnits({ base: at(0, 1), head: at(1, 5) }, NO_MERGE);
  expect(picture(comparison)).toEqual([
    ["Sync:1", "a: unchanged"],
    ["Sync:5", "b: unchanged"],
  ]);
  expect(comparison.view.unit.waves.filter(({ gate }) => gate)).toEqual([]);
});

const before = view([wave(0), wave(1), wave(2)], [node("a"), node("old", { wave: 1 }), node("b", { wave: 2 })]);
const after = view([wave(0), wave(2)], [node("a"), node("b", { wave: 2 })]);

test.each([
  ["between the applied waves", after, [step("Sync", 1, { old: "prune" })], "Sync:0 Sync:1 Sync:2"],
  ["after all", after, [step("Sync", 0, { a: "update" }), step("Prune", 0, { old: "prune" })], "Sync:0 Sync:2 Prune:0"],
  ["before all", after, [step("Undo", 0, { old: "delete" }), step("Sync", 2, { b: "create" })], "Undo:0 Sync:0 Sync:2"],
  [
    "backwards, with their unit",
    undefined,
    [step("Delete", 2, { b: "delete" }), step("Delete", 1, { old: "delete" }), step("Delete", 0, { a: "orphan" })],
    "Delete:2 Delete:1 Delete:0",
  ],
])("deletions stand where they run: %s", (_, head, waves, order) => {
  const { unit } = compareUnits({ base: before, head }, merging(waves)).view;
  expect(unit.waves.map(({ id }) => id).join(" ")).toBe(order);
});

test("a loss marks the deletion, and not the creation that follows it", () => {
  const only = view([wave(0)], [node("claim")]);
  const waves = [step("Undo", 0, { claim: "delete" }), step("Sync", 0, { claim: "create" })];
  waves[0].resources[0].holdsData = true;
  const findings = [{ id: "loss", rule: "data-loss", severity: "error", subjects: [ref("claim")] }];
  expect(picture(compareUnits({ base: only, head: only }, merging(waves, findings)))).toEqual([
    ["Undo:0", "claim: data is lost"],
    ["Sync:0", "claim: created"],
  ]);
});

test("a child whose contents change is not called unchanged, and a stand-in is not called deleted", () => {
  const children = ["busy", "still"].map((name) => node(name, { child: `ConfigMap//${name}` }));
  const base = view([wave(0)], [...children, node("space", { inferred: "made by a setting" })]);
  const units = [{ ref: ref("busy"), action: "sync", waves: [] }];
  expect(picture(compareUnits({ base, head: view([wave(0)], children) }, { units, findings: [] }))).toEqual([
    ["Sync:0", "busy: syncs", "still: unchanged"],
  ]);
});

test("what another unit's CRD takes along is not called unchanged", () => {
  const only = view([wave(0)], [node("widget")]);
  const resources = [{ ref: ref("widget"), action: "delete", with: ref("crd") }];
  const units = [{ ref: ref("crds"), action: "sync", waves: [{ resources }] }];
  expect(picture(compareUnits({ base: only, head: only }, { units, findings: [] }))).toEqual([
    ["Sync:0", "widget: deleted"],
  ]);
});
