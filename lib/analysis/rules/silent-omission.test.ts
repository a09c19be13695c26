import { expect, test } from "vitest";
import { STRICT, app, linesOf, reportOf } from "@/e2e/support/builders/estates";
import { applied, at, liveReport, runningDeployment, syncing } from "@/e2e/support/builders/live-estates";
import {
  configMap,
  crd,
  deployment,
  object,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";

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

test("an operator that started before an API came, and ignores its objects, needs a restart", () => {
  const group = "gateway.networking.k8s.io";
  const gatewayClass = object(`${group}/v1`, "GatewayClass", "main", {
    spec: { controllerName: "traefik.io/gateway" },
  });
  const edge = app("edge", [gatewayClass]);
  const causes = (startedAt) => {
    const pod = applied(object("v1", "Pod", "traefik-1"), "edge", {
      containerStatuses: [{ state: { running: { startedAt } } }],
    });
    const objects = [
      syncing(edge, "Succeeded"),
      applied(crd("GatewayClass", group), "", undefined, 2),
      applied(gatewayClass, "", { conditions: [{ type: "Accepted", status: "Unknown" }] }, 3),
      runningDeployment("traefik", "edge", "ready"),
      { ...pod, metadata: { ...pod.metadata, labels: { app: "traefik" } } },
    ];
    const { findings } = liveReport(edge, objects, { minutes: 30 });
    return findings.filter(({ reason }) => reason === "started-before-api").map(({ cause }) => cause.name);
  };
  expect(causes(at(1))).toEqual(["traefik"]);
  expect(causes(at(4))).toEqual([]);
});
