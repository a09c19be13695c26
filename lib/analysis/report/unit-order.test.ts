import { expect, test } from "vitest";
import { analyze } from "../analyze";
import { estateOf, kustomization } from "@/e2e/support/builders/flux";
import { configMap, deployment, widgetCrd, widgetOperator } from "@/e2e/support/builders/manifests";

const checking = (name) => ({
  healthChecks: [{ apiVersion: "apps/v1", kind: "Deployment", name, namespace: "default" }],
});
const OPERATOR = [widgetCrd(), ...widgetOperator("default")];

test.each([
  ["wait", { wait: true }, [deployment("web")], "contents", "holds"],
  ["a health check on its workload", checking("web"), [deployment("web")], "contents", "holds"],
  ["nothing that takes time", {}, [configMap("settings")], "contents", "holds"],
  ["no wait, and a CRD, which Flux always waits for", {}, [widgetCrd(), deployment("web")], "nothing", "leaks"],
  ["no wait", {}, [deployment("web")], "nothing", "leaks"],
  ["a health check that misses its operator", checking("web"), [deployment("web"), ...OPERATOR], "part", "leaks"],
])("a dependency with %s", (_, spec, contents, awaits, verdict) => {
  const base = kustomization("base", { targetNamespace: "default", ...spec });
  const app = kustomization("app", { dependsOn: [{ name: "base" }] });
  const report = analyze(estateOf([[kustomization("root"), base, app], [base, ...contents], [app]]));
  const { nodes, needs } = report.detail("Kustomization/flux-system/root");
  expect(nodes.find(({ ref }) => ref.name === "base").awaits).toBe(awaits);
  expect(needs.map(({ gate }) => gate?.verdict)).toEqual([verdict]);
  expect(report.detail("Kustomization/flux-system/app").unit.dependsOn).toMatchObject([{ gate: { verdict } }]);
});
