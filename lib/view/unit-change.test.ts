import fc from "fast-check";
import { expect, it } from "vitest";
import { applyUnitEvent, unitChange } from "./unit-change";

const unitOf = (nodes) => ({ unit: {}, nodes, outside: [], needs: [], findings: [], stories: [], unresolved: [] });
const eventOf = (before, after) =>
  JSON.parse(JSON.stringify({ ...unitChange(unitOf(before), unitOf(after)), after: 1, version: 2 }));

it("an event turns any list into any other, even where ids repeat", () => {
  const nodes = fc.array(
    fc.record({ id: fc.constantFrom(..."abcdef"), state: fc.boolean() }, { noNullPrototype: true }),
  );
  fc.assert(
    fc.property(nodes, nodes, (before, after) => {
      const patched = applyUnitEvent({ ...unitOf(before), version: 1 }, eventOf(before, after));
      expect(patched).toEqual({ ...unitOf(after), version: 2 });
    }),
  );
});

it("an event holds only what changed", () => {
  const before = Array.from({ length: 100 }, (_, index) => ({ id: `n${index}` }));
  const after = before.with(40, { id: "n40", hook: true }).toSpliced(70, 1);
  expect(eventOf(before, after)).toEqual({
    after: 1,
    version: 2,
    unit: {},
    nodes: [{ start: 0, end: 40 }, { item: after[40] }, { start: 41, end: 70 }, { start: 71, end: 100 }],
  });
});

it("an old event is skipped, and one for another version asks for a fetch", () => {
  const newer = { ...unitOf([]), version: 2 };
  expect(applyUnitEvent(newer, eventOf([], [{ id: "a" }]))).toBe(newer);
  expect(applyUnitEvent({ ...unitOf([]), version: 0 }, eventOf([], []))).toBeUndefined();
});
