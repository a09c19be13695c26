import fc from "fast-check";
import { expect, it } from "vitest";
import { applyDelta, deltaOf } from "./delta";
import { scrubbedJson } from "./scrubbed-json";

const plain = (value) => JSON.parse(JSON.stringify(value));
const id = fc.constantFrom("a", "b", "c", "d");
// Few keys and ids, so that two values have much in common.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, "a", "b", null, true),
    fc.array(fc.oneof(tie("value"), fc.record({ id, inner: tie("value") })), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom("id", "ref", "text", "fields", "constructor"), tie("value"), { maxKeys: 3 }),
  ),
}));

it("a delta, stored as JSON, turns any value into any other", () => {
  const turns = fc.property(value, value, (before, after) => {
    const delta = deltaOf(before, after);
    expect(plain(delta ? applyDelta(plain(before), plain(delta)) : before)).toEqual(plain(after));
  });
  fc.assert(turns, { seed: 1, numRuns: 1000 });
});

it("costs little when one item of many changes and moves", () => {
  const before = Array.from({ length: 1000 }, (_, index) => ({ id: `unit ${index}`, state: "ready" }));
  const after = [{ ...before[500], state: "failing" }, ...before.toSpliced(500, 1)];
  expect(JSON.stringify(deltaOf(before, after)).length).toBeLessThan(100);
});

it("scrubs a credential that spans the parts of a message, in a delta too", () => {
  const message = (secret) => ({ message: ["cannot connect: password=", secret] });
  const stored = scrubbedJson([message("planted-1"), deltaOf(message("planted-1"), message("planted-2"))]);
  expect(stored).toContain("cannot connect");
  expect(stored).not.toContain("planted");
});
