import { Linter } from "eslint";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";
import { house, HOUSE_FILES } from "./house.mjs";

const config = {
  files: HOUSE_FILES,
  languageOptions: { parser: tseslint.parser },
  plugins: { house },
  rules: { "house/one-way": "error" },
};
const faultsOf = (file, path) =>
  new Linter().verify(`import type { A } from "${path}";`, config, file).map(({ message }) => message);

test.each([
  ["lib/model/new.ts", "@/lib/analysis/analyze", "lib/analysis comes after lib/model."],
  ["lib/model/new.ts", "../../server/cli/main", "lib imports only from lib."],
  ["server/cli/new.ts", "@/e2e/support/builders/manifests", "server imports only from lib and server."],
  ["lib/extras/new.ts", "@/lib/model/ref", "lib/extras has no place in the order"],
  ["lib/model/ref.ts", "./unit", "This closes a circle: lib/model/ref → lib/model/unit → lib/model/ref."],
  ["lib/analysis/needs/new.ts", "../analyze", "This closes a circle: lib/analysis/needs → lib/analysis/analyze"],
  ["lib/analysis/new.ts", "@/lib/controllers/flux/controller", "This is Flux's own."],
  ["lib/controllers/flux/new.ts", "../argocd/controller", "This is Argo CD's own."],
])("%s may not import %s", (file, path, fault) => {
  expect(faultsOf(file, path)).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ["lib/analysis/new.ts", "@/lib/controllers/controllers"],
  ["server/sources/render/renderers/flux/new.ts", "@/lib/controllers/flux/controller"],
])("%s may import %s", (file, path) => {
  expect(faultsOf(file, path)).toEqual([]);
});
