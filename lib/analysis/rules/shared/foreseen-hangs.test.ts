import { expect, test } from "vitest";
import { CASCADE, changeOf, finalized, pruning, teardownOf, withOptions } from "@/e2e/support/builders/changes";
import { estateOf as flux, kustomization } from "@/e2e/support/builders/flux";
import {
  annotated,
  chart,
  configMap,
  deployment,
  inWave,
  namespace,
  object,
  subscription,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
  WIDGETS,
} from "@/e2e/support/builders/manifests";

const hangsIn = ({ findings }) =>
  findings.filter(({ rule }) => rule === "stuck-deletion").map(({ severity, reason }) => `${severity} ${reason}`);
const first = finalized(widget(), "example.com/cleanup");
const [role, binding, service, operator] = widgetOperator("shop");
const install = [widgetCrd(), role, binding, service, operator];

test.each([
  ["in one wave", [install, first], ["warning operator-goes-first"]],
  ["after its operator", [install, inWave(1, first)], []],
  ["before its operator", [install, inWave(-1, first)], ["error operator-goes-first"]],
  ["with no finalizer", [install, widget()], []],
  [
    "before the operator's binding",
    [widgetCrd(), role, service, operator, inWave(2, binding), inWave(1, first)],
    ["error permissions-goes-first"],
  ],
  ["that is kept", [install, withOptions("Delete=false", first)], ["note left-without-operator"]],
])("a teardown, with a resource %s", (_, contents, wanted) => {
  expect(hangsIn(teardownOf(pruning("shop", contents)))).toEqual(wanted);
});

test("a parent waits only for a child that has the finalizer", () => {
  const root = (users) => pruning("root", [pruning("widgets", install, { wave: -1 }), users]);
  expect(hangsIn(teardownOf(root(pruning("users", [first]))))).toEqual([]);
  expect(hangsIn(teardownOf(root(pruning("users", [first], { finalizers: [] }))))).toEqual([
    "note left-without-operator",
  ]);
});

test("the operator goes with its Namespace, whatever its own wave", () => {
  const elsewhere = finalized(widget("other/first"), "example.com/cleanup");
  const root = pruning("root", [
    pruning("widgets", install, { wave: -1 }),
    pruning("users", [elsewhere]),
    pruning("spaces", [namespace("shop")], { wave: 1 }),
  ]);
  expect(hangsIn(teardownOf(root))).toEqual(["error operator-goes-first"]);
});

test("a webhook that outlives its server refuses the clearing", () => {
  const rules = [{ apiGroups: [WIDGETS], operations: ["UPDATE"], resources: ["widgets"] }];
  const server = [
    object("v1", "Service", "hook", { spec: { selector: { app: "hook" } } }),
    inWave(2, deployment("hook")),
  ];
  const webhook = widgetWebhook("shop", { rules, clientConfig: { service: { name: "hook", namespace: "shop" } } });
  const inWaveOf = (wave) =>
    hangsIn(teardownOf(pruning("shop", [install, server, inWave(1, first), inWave(wave, webhook)])));
  expect(inWaveOf(0)).toEqual(["error webhook-goes-first"]);
  expect(inWaveOf(2)).toEqual([]);
});

test("an Application needs its project, unless the project waits for it", () => {
  const project = object("argoproj.io/v1alpha1", "AppProject", "argocd/team");
  const root = (held) => pruning("root", [held, pruning("shop", [configMap("c")], { project: "team" })]);
  expect(hangsIn(teardownOf(root(project)))).toEqual(["warning project-goes-first"]);
  expect(hangsIn(teardownOf(root(finalized(project, CASCADE))))).toEqual([]);
});

test("a prune runs its waves in reverse, unless PruneLast joins them", () => {
  const pruned = (syncOptions) =>
    hangsIn(
      changeOf(
        ...[[install, inWave(1, first)], []].map((held) =>
          pruning("shop", [configMap("c"), ...held], { syncPolicy: { syncOptions } }),
        ),
      ),
    );
  expect(pruned([])).toEqual([]);
  expect(pruned(["PruneLast=true"])).toEqual(["warning operator-goes-first"]);
});

test("an operator that stays, or is only renamed, clears the finalizer", () => {
  const renamed = [...install.slice(0, -1), deployment("widgets-next")];
  expect(hangsIn(changeOf(pruning("shop", [install, first]), pruning("shop", install)))).toEqual([]);
  expect(hangsIn(changeOf(pruning("shop", [install, first]), pruning("shop", renamed)))).toEqual([]);
});

test("an operator that is applied again comes too late if that waits for its terminating CRD", () => {
  const placed = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace: "shop" } });
  const renamedWith = (moved, staying) => {
    const estate = (name) => {
      const [unit, apps] = [kustomization(name, { prune: true }), kustomization("apps", { prune: true })];
      return flux([
        [kustomization("root", { prune: true }), unit, apps],
        [unit, ...moved],
        [apps, ...staying],
      ]);
    };
    return hangsIn(changeOf(estate("platform"), estate("operators")));
  };
  const running = [role, binding, placed(operator)];
  expect(renamedWith([widgetCrd(), ...running], [placed(first)])).toEqual(["warning operator-goes-first"]);
  expect(renamedWith([...running, placed(first)], [widgetCrd()])).toEqual([]);
});

test("the cluster's finalizers count, and not those of Git", () => {
  const running = widget("shop/first");
  expect(
    hangsIn(teardownOf(pruning("shop", [install, widget()]), { live: [finalized(running, "example.com/cleanup")] })),
  ).toEqual(["warning operator-goes-first"]);
  expect(hangsIn(teardownOf(pruning("shop", [install, first]), { live: [running] }))).toEqual([]);
});

test("Flux can delete its own controller ahead of its units", () => {
  const apps = kustomization("apps", { prune: true });
  const root = [kustomization("root", { prune: true }), deployment("flux-system/kustomize-controller"), apps];
  expect(hangsIn(teardownOf(flux([root, [apps]])))).toContain("warning operator-goes-first");
});

test("an operator outlives its Subscription, but not its Namespace", () => {
  const keda = subscription("openshift-custom-metrics-autoscaler-operator");
  const scaled = object("keda.sh/v1alpha1", "ScaledObject", "jobs/worker");
  expect(hangsIn(teardownOf(pruning("shop", [keda, scaled])))).toEqual([]);
  expect(hangsIn(teardownOf(pruning("shop", [namespace("shop"), keda, scaled])))).toEqual([
    "warning operator-goes-first",
  ]);
});

test.each([
  ["alb", ["warning operator-goes-first"]],
  ["nginx", []],
])("an Ingress of the class %s beside the load balancer controller", (ingressClassName, wanted) => {
  const ingress = object("networking.k8s.io/v1", "Ingress", "web", { spec: { ingressClassName } });
  expect(hangsIn(teardownOf(pruning("shop", [ingress], { unread: [chart("aws-load-balancer-controller")] })))).toEqual(
    wanted,
  );
});

const hangsOf = (old, fresh, options = {}) =>
  hangsIn(changeOf(...[old, fresh].map((held) => pruning("shop", [configMap("c"), ...held], options))));

test("an unrelated new binding is no successor, and a renamed one is", () => {
  const rest = [widgetCrd(), role, service, operator];
  const renamed = { ...binding, metadata: { name: "next" } };
  expect(hangsOf([install, first], [rest, renamed])).toEqual([]);
  expect(hangsOf([install, first], [rest, { ...renamed, subjects: [] }])).toEqual(["warning permissions-goes-first"]);
});

test("an operator that only its name gives away is a guess", () => {
  const bare = [widgetCrd(), deployment("shop-controller")];
  expect(hangsOf([bare, inWave(-1, first)], [])).toEqual(["warning operator-goes-first"]);
});

test("a topic needs the Kafka whose topic operator clears it", () => {
  const kafka = object("kafka.strimzi.io/v1beta2", "Kafka", "bus");
  const metadata = { name: "orders", labels: { "strimzi.io/cluster": "bus" } };
  const topic = { ...kafka, kind: "KafkaTopic", metadata };
  expect(hangsOf([kafka, topic], [])).toEqual(["warning host-goes-first"]);
  expect(hangsOf([kafka, topic], [kafka])).toEqual([]);
});

test("an Ingress may name its class in an annotation", () => {
  const ingress = annotated(object("networking.k8s.io/v1", "Ingress", "web"), { "kubernetes.io/ingress.class": "alb" });
  const shop = pruning("shop", [ingress], { unread: [chart("aws-load-balancer-controller")] });
  expect(hangsIn(teardownOf(shop))).toEqual(["warning operator-goes-first"]);
});

test("an Application that stays needs its project", () => {
  const project = object("argoproj.io/v1alpha1", "AppProject", "argocd/team");
  const shop = (name) => pruning("store", [configMap("d")], { project: name });
  expect(hangsOf([project, shop("team")], [shop("team")])).toEqual(["warning left-without-project"]);
  expect(hangsOf([project, shop("team")], [shop("default")])).toEqual([]);
});
