import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeSorted } from "./collections";

test("a merge gives what a stable sort of both lists would", () => {
  const byRank = (a, b) => a.rank - b.rank;
  const sorted = fc.array(fc.record({ rank: fc.nat(5), tag: fc.nat() })).map((items) => items.sort(byRank));
  const property = fc.property(sorted, sorted, (few, many) => {
    expect(mergeSorted(few, many, byRank)).toEqual([...few, ...many].sort(byRank));
  });
  fc.assert(property, { seed: 1 });
});
