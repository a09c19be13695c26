import { expect, test } from "vitest";
import { STRICT, app, linesOf, reportOf } from "@/e2e/support/builders/estates";
import { configMap, deployment, widgetCrd, widgetOperator, widgetWebhook } from "@/e2e/support/builders/manifests";

const rootOf = (provider, consumer) => app("root", [app("mesh", provider, { wave: -1 }), consumer]);

test("a chart that probes for an API omits resources unless the CRD is sure to be first", () => {
  const root = rootOf([widgetCrd()], app("shop", [configMap("a")], { probedApis: ["widgets.example.com/v1"] }));
  expect(reportOf(root).findings).toMatchObject([{ rule: "silent-omission", severity: "note", reason: "api-probe" }]);
  expect(linesOf(root, { checks: STRICT })).toEqual([]);
});

test("Pods can be admitted before their injector is up", () => {
  const rules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
  const injector = widgetWebhook("mesh", { rules, failurePolicy: "Ignore" }, "MutatingWebhookConfiguration");
  const root = rootOf([widgetOperator("mesh"), injector], app("shop", [deployment("web")]));
  expect(linesOf(root)).toEqual(["note silent-omission Deployment/widget-operator > Deployment/web"]);
  expect(linesOf(root, { checks: STRICT })).toEqual([]);
});
