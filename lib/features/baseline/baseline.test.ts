import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { accepts, baselineText, parseBaseline } from "./baseline";

const VERSION_1 = readFileSync(new URL("../../../e2e/fixtures/formats/baseline-1.json", import.meta.url), "utf8");
const finding = {
  id: "a1",
  severity: "warning",
  rule: "unordered",
  message: "Nothing puts the operator first.",
  source: { file: "apps/issuer.yaml", line: 7 },
};

describe("a baseline", () => {
  it("is written without line numbers", () => {
    expect(baselineText([finding])).toBe(VERSION_1);
  });

  it("accepts what it lists, unless that has got worse", () => {
    const baseline = parseBaseline(VERSION_1, "b.json");
    const verdicts = [{}, { severity: "note" }, { severity: "error" }, { id: "b2" }].map((change) =>
      accepts(baseline, { ...finding, ...change }),
    );
    expect(verdicts).toEqual([true, true, false, false]);
  });

  it("still accepts a note on a missing API once more has been read", () => {
    const note = { ...finding, rule: "missing-provider", severity: "note" };
    const baseline = parseBaseline(baselineText([note]), "b.json");
    const verdicts = [{}, { message: "Another." }, { severity: "warning" }, { rule: "unordered" }].map((change) =>
      accepts(baseline, { ...note, id: "b2", ...change }),
    );
    expect(verdicts).toEqual([true, false, false, false]);
  });

  it.each([
    [VERSION_1.replace('"version": 1,', '"version": 1'), "b.json:4: The baseline is not valid JSON."],
    ["[]", "b.json: This is not a Wavegate baseline."],
    [VERSION_1.replace('"version": 1', '"version": 2'), "has version 2, and this Wavegate reads 1."],
    [VERSION_1.replace('"warning"', '"bad"'), 'findings[0] needs an "id", and a "severity"'],
  ])("says what is wrong with it", (text, message) => {
    expect(() => parseBaseline(text, "b.json")).toThrow(message);
  });
});
