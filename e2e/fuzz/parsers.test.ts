import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { pumped, runs, unlessItHangs } from "./support/fuzz";
import { PARSERS } from "./support/parsers";

describe.each(Object.entries(PARSERS))(
  "the reader of %s",
  (_, { pieces, read, mayThrow, length, onceStalled = [] }) => {
    const piece = fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...pieces) },
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    const text = (minLength, maxLength) =>
      fc.array(piece, { minLength, maxLength, size: "max" }).map((list) => list.join(""));
    const survives = (input) => {
      try {
        read(input);
      } catch (error) {
        if (!mayThrow?.(error)) throw error;
      }
    };

    it("answers any text, or refuses it by name", () => {
      fc.assert(
        fc.property(text(0, 30), (input) => unlessItHangs(() => survives(input))),
        runs(200),
      );
    });

    it("quotes no text in a warning of Node's", () => {
      const warn = vi.spyOn(process, "emitWarning");
      onTestFinished(() => warn.mockRestore());
      survives("version: 1\n[a]: b");
      expect(warn).not.toHaveBeenCalled();
    });

    it("does not stall on a long repetition", () => {
      const examples = onceStalled.map((repeated) => ["", repeated, "!"]);
      const ends = (start, repeated, end) =>
        unlessItHangs(() => survives(start + pumped(repeated || "a", length) + end));
      fc.assert(fc.property(text(0, 3), text(1, 2), text(0, 2), ends), { ...runs(2 + examples.length), examples });
    });
  },
);
