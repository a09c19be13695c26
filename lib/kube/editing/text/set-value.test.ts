import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { Unpatchable } from "../unpatchable";
import { setValue, withValue } from "./set-value";

describe("setValue", () => {
  it.each([
    [
      "a new key, before the comment of the next",
      "a:\n  b: 1 # one\n\n# next\nc: 2\n",
      ["a", "d"],
      "5",
      'a:\n  b: 1 # one\n  d: "5"\n\n# next\nc: 2\n',
    ],
    [
      "a value, in its own quotes",
      'a: \'1\'  # wave\nb: "2"\nc: "3"\n',
      ["a"],
      "-2",
      'a: \'-2\'  # wave\nb: "2"\nc: "3"\n',
    ],
    ["with the file's indentation", "a:\n    b: 1\n", ["a", "c", "d"], true, "a:\n    b: 1\n    c:\n        d: true\n"],
    ["with the file's line ends", "a:\r\n  b: 1\r\n", ["a", "c", "d"], 1, "a:\r\n  b: 1\r\n  c:\r\n    d: 1\r\n"],
    ["after a byte order mark", "\uFEFFa: 1\n", ["b"], 2, "\uFEFFa: 1\nb: 2\n"],
    ["without a final line end", "a: 1", ["b"], 2, "a: 1\nb: 2\n"],
    ["in an empty map", "a: {} # none\nb: 1\n", ["a", "c"], 1, "a: # none\n  c: 1\nb: 1\n"],
    ["under a key without a value", "a:\nb: 1\n", ["a", "c"], 1, "a:\n  c: 1\nb: 1\n"],
    ["under a key with only a comment", "a: # none\nb: 1\n", ["a", "c"], 1, "a: # none\n  c: 1\nb: 1\n"],
    ["after a last key without a value", "a:\n  b:\nc: 1\n", ["a", "d"], 1, "a:\n  b:\n  d: 1\nc: 1\n"],
    ["in a list that is not indented", "a:\n- x\nb: 1\n", ["a", 1], "z", "a:\n- x\n- z\nb: 1\n"],
    ["in an item of a list", "a:\n  - b: 1\n  - b: 2\n", ["a", 0, "c"], 3, "a:\n  - b: 1\n    c: 3\n  - b: 2\n"],
    ["in brackets", "a: { b: 1 }\n", ["a", "c"], "x", 'a: { b: 1, "c": "x" }\n'],
    [
      "in JSON",
      '{\n  "a": {\n    "b": 1\n  }\n}\n',
      ["a", "c"],
      "x",
      '{\n  "a": {\n    "b": 1,\n    "c": "x"\n  }\n}\n',
    ],
    ["after a block of text", "a: |\n  one\n\n# end\n", ["b"], "x\ny\n", "a: |\n  one\nb: |\n  x\n  y\n\n# end\n"],
    ["a block of text", "a: | # Lua\n    old\n\nb: 1\n", ["a"], "x\n  y\n", "a: | # Lua\n    x\n      y\n\nb: 1\n"],
    [
      "in YAML that is inside a string",
      "a: |\n  # kept\n  b: 1\nc: 2\n",
      ["a", "d"],
      3,
      "a: |\n  # kept\n  b: 1\n  d: 3\nc: 2\n",
    ],
    ["in an empty file", "# values\n", ["a", "b"], 1, "# values\na:\n  b: 1\n"],
  ])("sets %s", (_, before, path, value, after) => {
    expect(setValue(before, 0, path, value)).toBe(after);
  });

  it("leaves the other documents alone", () => {
    expect(setValue("a: 1\n---\na: 1\n---\na: 1\n", 1, ["b"], 2)).toBe("a: 1\n---\na: 1\nb: 2\n---\na: 1\n");
  });

  it.each([
    ["an anchor that others use", "a: &x\n  b: 1\nc: *x\n", ["a", "d"]],
    ["an alias", "a: &x\n  b: 1\nc: *x\n", ["c", "d"]],
    ["a merged map", "a: &x\n  b: {c: 1}\nd:\n  <<: *x\n", ["d", "b", "e"]],
    ["broken YAML", "a: [\n", ["b"]],
  ])("refuses to edit %s", (_, text, path) => {
    expect(() => setValue(text, 0, path, 1)).toThrow(Unpatchable);
  });

  it("adds lines and changes none, in any block layout", () => {
    const key = fc.constantFrom("a", "b", "c");
    const leaf = fc.constantFrom(1, "x", "two\nlines\n", ["y", { z: 1 }]);
    const tree = fc.dictionary(key, fc.dictionary(key, leaf, { minKeys: 1 }), { minKeys: 1 });
    const property = fc.property(
      tree,
      key,
      leaf,
      fc.integer({ min: 2, max: 4 }),
      fc.boolean(),
      (root, parent, value, indent, indentSeq) => {
        const before = stringify(root, { indent, indentSeq, aliasDuplicateObjects: false });
        const after = setValue(before, 0, [parent, "new"], value);
        expect(parse(after)).toEqual(withValue(root, [parent, "new"], value));
        const kept = before.split("\n");
        for (const line of after.split("\n")) if (line === kept[0]) kept.shift();
        expect(kept).toEqual([]);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
