import { expect, test } from "vitest";
import { estateOf, kustomization, release } from "@/e2e/support/builders/flux";
import { configMap, deployment } from "@/e2e/support/builders/manifests";
import { diffRevisions } from "./judge-merge";
import { diffSettings } from "./diff-settings";

const on = (...names) => ({ dependsOn: names.map((name) => ({ name })) });
const checking = (name) => ({ healthChecks: [{ kind: "Deployment", namespace: "shop", name }] });

test.each([
  [kustomization, {}, { wait: true }, [["wait", ["false"], ["true"]]]],
  [kustomization, {}, { wait: false, interval: "1h" }, []],
  [kustomization, on("a", "b"), on("c", "a"), [["dependsOn", ["b"], ["c"]]]],
  [kustomization, on("a", "b"), { dependsOn: [{ name: "b", namespace: "flux-system" }, { name: "a" }] }, []],
  [
    kustomization,
    on("a"),
    { dependsOn: [{ name: "a", readyExpr: "true" }] },
    [["dependsOn", ["a"], ["a (readyExpr: true)"]]],
  ],
  [kustomization, checking("web"), {}, [["healthChecks", ["Deployment shop/web"], []]]],
  [release, {}, { install: { disableWait: true } }, [["install.disableWait", ["false"], ["true"]]]],
])("tells what a unit waits for, however that is spelt: %#", (unit, before, after, changes) => {
  const [base, head] = [before, after].map((spec) => estateOf([[unit("flux-system/shop", spec), configMap("one")]]));
  expect(diffSettings(base, head).map(({ setting, removed, added }) => [setting, removed, added])).toEqual(changes);
});

test("a dependency is a gate of its own, whatever the length of the chain before it", () => {
  const gates = (before, after) => {
    const [base, head] = [before, after].map((operatorSpec) => {
      const [first, operator] = [kustomization("first", { wait: true }), kustomization("operator", operatorSpec)];
      const shop = kustomization("shop", on("operator"));
      const contents = [
        [first, configMap("a")],
        [operator, deployment("operator")],
        [shop, configMap("b")],
      ];
      return [estateOf([[kustomization("root"), first, operator, shop], ...contents])];
    });
    return diffRevisions(base, head).gates.map((gate) => [gate.label, gate.before?.verdict, gate.after?.verdict]);
  };
  expect(gates({}, { wait: true })).toEqual([["operator (for shop)", "leaks", "holds"]]);
  expect(gates({}, on("first"))).toEqual([["first (for operator)", undefined, "holds"]]);
});
