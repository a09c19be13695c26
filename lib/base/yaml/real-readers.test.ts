import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { loadYaml } from "./documents";
import { dumpYaml } from "./schema";

const sample = (arbitrary, numRuns) => [...new Set(fc.sample(arbitrary, { seed: 15, numRuns, unbiased: true }))];
const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces.split(" ")), { minLength: 1, maxLength }).map((all) => all.join(""));

const SCALARS = [
  ..."y Y yes Yes YES yEs n No NO on On off OFF true True tRue false null Null nULL ~ = 2024-01-02 2024-01-02T03:04:05Z".split(
    " ",
  ),
  ...sample(joined("0 0 1 7 8 12 - + . _ e E x X o O b B f :", 5), 2500).filter((text) => !/^-$|:$/.test(text)),
];

/** A map that may merge `*a` and `*b` at any place among its own keys. */
function mergingMaps(merges, mostMerges) {
  const entries = fc.shuffledSubarray(["p: own", "q: {s: own}", "r: null", "80: own", ...merges], { minLength: 1 });
  const written = fc
    .tuple(
      entries.filter((all) => all.filter((entry) => entry.includes("<<")).length <= mostMerges),
      fc.boolean(),
    )
    .map(([all, isFlow]) => (isFlow ? `{${all.join(", ")}}` : all.join("\n    ")));
  const anchors = "  - &a {p: a, q: {t: a}, 80: a}\n  - &b {<<: *a, p: b, r: b, u: b}\n";
  return `all:\n${anchors}${sample(written, 150)
    .map((map) => `  - ${map}\n`)
    .join("")}`;
}

function readByHelm(values) {
  const folder = writeFiles(scratchFolder(), {
    "Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}",
    "values.yaml": values,
    "templates/all.yaml": "# {{ toJson .Values }}\n",
  });
  return JSON.parse(/^# (\{.*)/m.exec(execFileSync("helm", ["template", folder], { encoding: "utf8" }))[1]);
}

function builtByKustomize(fields) {
  const folder = writeFiles(scratchFolder(), {
    "kustomization.yaml": "resources: [a.yaml]",
    "a.yaml": `apiVersion: example.com/v1\nkind: A\nmetadata: {name: a}\n${fields}`,
  });
  return loadYaml(execFileSync("kustomize", ["build", folder], { encoding: "utf8" })).all;
}

const beside = (values) => SCALARS.map((text, index) => `${text} is ${JSON.stringify(values[index])}`);

test("plain scalars are read as Helm reads them", () => {
  const values = `all:\n${SCALARS.map((text) => `  - ${text}\n`).join("")}`;
  expect(beside(loadYaml(values).all)).toEqual(beside(readByHelm(values).all));
});

test("tags and keys are read as Helm reads them", () => {
  const values = `all: [!!str 1, !!int "2", !!float 3, !!bool yes, !!null "", !own a, !own 1, {yes: a, 0x10: b, 1.50: c, "<<": d}]`;
  expect(loadYaml(values)).toEqual(readByHelm(values));
});

test("merge keys are read as Helm reads them", () => {
  const values = mergingMaps(["<<: *a", "<<: [*b, *a]", "!!merge <<: *b", "<<: {p: inline}"], 4);
  expect(loadYaml(values)).toEqual(readByHelm(values));
});

test("Helm reads back each string that is written", () => {
  expect(readByHelm(dumpYaml({ all: SCALARS })).all).toEqual(SCALARS);
});

test("what Kustomize writes is read as what it was given", () => {
  const all = [...SCALARS, 0.5, 1e21, 1e-7, 123456789012, true, null];
  expect(builtByKustomize(`all: ${JSON.stringify(all)}`)).toEqual(all);
});

test("a merge key that stands first is read as Kustomize reads it", () => {
  const fields = mergingMaps([], 0)
    .replaceAll("80:", "t:")
    .replace(/^ {2}- (\{?)(?=\w)/gm, (start, flow) => `${start}<<: [*b, *a]${flow ? ", " : "\n    "}`);
  expect(loadYaml(fields).all).toEqual(builtByKustomize(fields));
});
