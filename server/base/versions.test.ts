import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { chart, scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { newestMatching } from "./versions";

const VERSIONS = "0.0.0 0.0.3 0.1.0 0.1.5 1.0.0-alpha 1.0.0 v1.2 1.2.3 1.2.4-rc.1 1.2.9+b 1.3.0 2 2.1.0-rc.1".split(
  " ",
);
const BOUNDS = "* 0 0.0 0.0.0 0.0.3 0.1 1 1.x 1.x.x v1.2 1.2.x 1.2.3 1.0.0-alpha 1.2-0 2.0".split(" ");
const RANGES = [
  ...["", "=", "!=", ">", "<", ">=", "<=", "~", "~>", "^"].flatMap((operator) =>
    BOUNDS.map((bound) => operator + bound),
  ),
  ...[">= 1.0.0, < 2", ">=1.0.0-0 <2", ">=1 !=1.2.3", "0.1 - 1.2", "^0.1 || >=2.0.0-0", ">=0.0.0-0"],
];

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
  const own = (range) => VERSIONS.filter((version) => newestMatching([version], range));
  expect(RANGES.map((range) => `${range}: ${own(range)}`)).toEqual(
    RANGES.map((range, at) => `${range}: ${JSON.parse(lines[at].replace(",]", "]"))}`),
  );
});

it("picks the newest, and nothing for what is no range", () => {
  expect([">=1.0.0-alpha", "<1.2.1", "main"].map((range) => newestMatching(VERSIONS, range))).toEqual([
    "2.1.0-rc.1",
    "v1.2",
    undefined,
  ]);
});
