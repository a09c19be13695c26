import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { chart, scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { Stage } from "@/server/sources/render/stage/stage";
import { parameterArguments } from "./helm-parameters";

const scalar = fc.constantFrom(
  ...["planted", "planted\\,a=b", "planted=", " planted\n", "0planted", "1234567", "12345678901234567", "-1"],
  ...["1234567890123456789", "99999999999999999999", "007", "0", "+5", "1.5", "true", "Null", ""],
);
const list = fc.array(scalar, { minLength: 1, maxLength: 3 }).map((items) => `{${items.join()}}`);
const path = fc.constantFrom("a", "b.c", "b.d\\.e", "f[0]", "f[2]", "g[1].h", "ab");
const assignments = fc.array(fc.tuple(path, fc.oneof(scalar, scalar, list)), { minLength: 1, maxLength: 5 });

it("sets what helm's own --set and --set-string do, with no text in a flag", () => {
  const samples = fc.sample(fc.tuple(assignments, assignments), { seed: 1, numRuns: 120 });
  const written = (side) =>
    samples.map((sample, at) => sample[side].map(([key, value]) => `s${at}.${key}=${value}`).join());
  const [set, setString] = [written(0), written(1).filter((_, at) => at % 2)];
  const folder = writeFiles(scratchFolder(), {
    ...chart("c", "c"),
    "c/templates/values.yaml": `kind: A\nvalues: {{ printf "%#v" .Values | quote }}`,
    "given.yaml": Object.fromEntries(samples.map((_, at) => [`s${at}`, { f: ["kept", "kept"] }])),
  });
  const helm = (flags) =>
    String(execFileSync("helm", ["template", "c", "--values=given.yaml", ...flags], { cwd: folder }));

  const stage = new Stage();
  const flags = parameterArguments(set, setString, stage);
  stage.writeTo(folder);
  const plain = [...set.map((text) => `--set=${text}`), ...setString.map((text) => `--set-string=${text}`)];
  expect(helm(flags).split(/\\"s\d+/)).toEqual(helm(plain).split(/\\"s\d+/));
  expect(flags.join()).not.toContain("planted");
});

it("refuses a comma that cuts a value, without quoting the rest", () => {
  expect(() => parameterArguments(["password=a,planted"], [], new Stage())).toThrow(/^(?!.*planted).*comma/);
});
