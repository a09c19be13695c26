import { expect, test } from "vitest";
import { compareUnits } from "./compare-units";
import { node, view, wave } from "@/e2e/support/layout/views";

const words = ({ marks }) => Object.fromEntries([...marks].map(([id, mark]) => [id, mark.word]));

test("marks what moved, came and went, and keeps a wave that emptied in its place", () => {
  const base = view([wave(0), wave(2)], [node("kept"), node("crd", { wave: 2 }), node("old", { wave: 2 })]);
  const head = view(
    [wave(-1), wave(0), wave(1), wave(3)],
    [node("crd", { wave: -1 }), node("kept"), node("new", { wave: 3 })],
  );
  const comparison = compareUnits({ base, head });
  expect(comparison.view.unit.waves.map(({ wave }) => wave)).toEqual([-1, 0, 1, 2, 3]);
  expect(words(comparison)).toEqual({
    crd: "moved from Wave 2",
    new: "added",
    "before crd": "now in Wave −1",
    "before old": "removed",
  });
  expect(comparison.view.needs).toMatchObject([{ provider: "before crd", consumer: "crd" }]);
});

test("a unit that only one revision has is all added or all removed", () => {
  const only = view([wave(0)], [node("map")]);
  expect(words(compareUnits({ head: only }))).toEqual({ map: "added" });
  expect(words(compareUnits({ base: only }))).toEqual({ "before map": "removed" });
  expect(compareUnits({})).toBeUndefined();
});
