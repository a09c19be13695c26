import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { estateOf, release } from "@/e2e/support/builders/flux";
import { object } from "@/e2e/support/builders/manifests";

const crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", {
  spec: { group: "example.com", scope: "Namespaced", names: { kind: "Widget", plural: "widgets" } },
});
const templated = { object: crd, source: { file: "templates/crd.yaml", generated: true } };

test.each([
  ["in crds/", crd, {}, []],
  ["in crds/, with disableWait", crd, { install: { disableWait: true } }, ["note leaky-gate"]],
  ["among the templates", templated, {}, ["error dry-run-blocked"]],
])("a chart with a resource, and its CRD %s", (_, definition, spec, expected) => {
  const { findings } = analyze(
    estateOf([[release("a/shop", spec), definition, object("example.com/v1", "Widget", "a/one")]]),
  );
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
});
