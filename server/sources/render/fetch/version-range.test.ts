import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { chart, scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { isInRange, newestMatching } from "@/lib/base/version-range";

const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(""));
const oneOf = (...texts) => fc.constantFrom(...texts);
const dotted = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("."));
const listed = (part, ...separators) =>
  fc.tuple(fc.array(part, { minLength: 1, maxLength: 2 }), oneOf(...separators)).map(([all, by]) => all.join(by));

const suffix = oneOf("", "", "", "", "", "-0", "-alpha", "-rc.1", "-rc.10", "-eks-1a", "+b");
const version = joined(oneOf("", "", "v"), dotted(oneOf(0, 1, 2)), suffix);
const bound = fc.oneof(version, version, dotted(oneOf(0, 1, 2, "x", "*")));
const term = joined(oneOf("", "=", "!=", ">", "<", ">=", "=>", "<=", "=<", "~", "~>", "^", ">= "), bound);
const alternative = fc.oneof(term, listed(term, " ", ",", ", "), joined(version, oneOf(" - "), version));

const seed = Number(process.env.SEED ?? 1);
const VERSIONS = fc.sample(version, { seed, numRuns: 40 });
const RANGES = fc.sample(listed(alternative, " || "), { seed, numRuns: 600 });

it("takes the same versions for a range as helm does", () => {
  const template = `fits:
{{- range $range := .Values.ranges }}
  - [{{ range $.Values.versions }}{{ if semverCompare $range . }}{{ quote . }},{{ end }}{{ end }}]
{{- end }}`;
  const folder = writeFiles(scratchFolder(), {
    ...chart("c", "c", { ranges: RANGES, versions: VERSIONS }),
    "c/templates/values.yaml": template,
  });
  const lines = execFileSync("helm", ["template", "c"], { cwd: folder, encoding: "utf8" }).match(/\[.*\]/g);
  const own = (range) => VERSIONS.filter((version) => isInRange(version, range));
  expect(RANGES.map((range) => `${range}: ${own(range)}`)).toEqual(
    RANGES.map((range, at) => `${range}: ${JSON.parse(lines[at].replace(",]", "]"))}`),
  );
});

it("picks the newest, and nothing for what is no range", () => {
  const versions = ["1.0.0", "v1.2", "1.2.3", "2", "2.1.0-rc.1"];
  expect([">=1.0.0-alpha", "<1.2.1", "main"].map((range) => newestMatching(versions, range))).toEqual([
    "2.1.0-rc.1",
    "v1.2",
    undefined,
  ]);
});
