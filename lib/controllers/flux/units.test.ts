import { describe, expect, it } from "vitest";
import { resourcesOf } from "@/lib/model/unit";
import { flux } from "./controller";
import { estateOf, kustomization, release, resourceSet } from "@/e2e/support/builders/flux";
import { object } from "@/e2e/support/builders/manifests";

const unitsOf = (...args: Parameters<typeof estateOf>) => flux.units(estateOf(...args));
const wavesOf = (unit) =>
  unit.waves.map((wave) => [wave.label, wave.step, ...wave.resources.map(({ ref }) => ref.name)]);
const proofs = (unit) => Object.fromEntries(resourcesOf(unit).map(({ ref, check }) => [ref.name, check.proves]));
const deployment = (id, containers = []) =>
  object("apps/v1", "Deployment", id, { spec: { template: { spec: { containers } } } });
const crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com");
const annotated = (base, annotations) => ({ ...base, metadata: { ...base.metadata, annotations } });

it("has no units without Flux", () => {
  expect(unitsOf([], [deployment("a/web")])).toEqual([]);
});

describe("waves", () => {
  const contents = [
    object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "hook"),
    object("example.com/v1", "Widget", "a/widget"),
    deployment("a/web"),
    object("gateway.networking.k8s.io/v1", "GatewayClass", "class"),
    object("rbac.authorization.k8s.io/v1", "ClusterRole", "role"),
    crd,
  ];

  it("follow the apply stages, whatever the order of the files", () => {
    expect(wavesOf(unitsOf([[kustomization("a"), ...contents]])[0])).toEqual([
      ["CRDs and Namespaces", 0, "widgets.example.com", "role"],
      ["Classes", 1, "class"],
      ["Main stage", 2, "web", "widget", "hook"],
    ]);
  });

  it("follow the controller's version and flags", () => {
    const controller = deployment("flux-system/kustomize-controller", [
      { image: "ghcr.io/fluxcd/kustomize-controller:v1.6.1", args: ["--custom-apply-stage-kinds=example.com/Widget"] },
    ]);
    expect(wavesOf(unitsOf([[kustomization("a"), ...contents]], [controller])[0]).slice(2)).toEqual([
      ["Custom stage", 2, "widget"],
      ["Main stage", 3, "role", "web", "hook"],
    ]);
  });

  it("leave out what Flux skips", () => {
    const skipped = annotated(deployment("a/skipped"), { "kustomize.toolkit.fluxcd.io/ssa": "Ignore" });
    expect(wavesOf(unitsOf([[kustomization("a"), skipped, deployment("a/web")]])[0])).toEqual([
      ["Main stage", 0, "web"],
    ]);
  });

  it("show dependsOn depth across namespaces, in one step, and survive a cycle", () => {
    const children = [
      kustomization("apps/c", { dependsOn: [{ name: "b", namespace: "flux-system" }] }),
      kustomization("b", { dependsOn: [{ name: "a" }] }),
      kustomization("a"),
      kustomization("loop", { dependsOn: [{ name: "loop" }] }),
    ];
    const [root] = unitsOf([[kustomization("root"), ...children], ...children.map((child) => [child])]);
    expect(wavesOf(root)).toEqual([
      ["Step 1", 0, "a", "loop"],
      ["Step 2", 0, "b"],
      ["Step 3", 0, "c"],
    ]);
  });

  it("follow Helm's phases and hook weights", () => {
    const hook = (name, events, weight) =>
      annotated(object("batch/v1", "Job", name), { "helm.sh/hook": events, "helm.sh/hook-weight": weight });
    const hooks = [
      hook("late", "post-install", "0"),
      hook("b", "pre-install", "5"),
      hook("a", "pre-install,pre-upgrade", "-1"),
    ];
    const definition = release("apps/shop", { targetNamespace: "shop", install: { createNamespace: true } });
    const [unit] = unitsOf([[definition, ...hooks, hook("test", "test", "0"), deployment("web"), crd]]);
    expect(unit.waves.map((wave) => wave.resources.map(({ ref }) => ref.name))).toEqual([
      ["shop", "widgets.example.com"],
      ["a"],
      ["b"],
      ["web"],
      ["late"],
    ]);
    expect(unit.waves[3].resources[0].ref.namespace).toBe("shop");
  });

  it("leave out hooks, and the wait for Jobs, where the release switches them off", () => {
    const jobs = [
      annotated(object("batch/v1", "Job", "hook"), { "helm.sh/hook": "pre-install" }),
      object("batch/v1", "Job", "plain"),
    ];
    const proved = (install) => proofs(unitsOf([[release("apps/shop", { install }), ...jobs]])[0]);
    expect(proved({ disableHooks: true })).toEqual({ plain: "readiness" });
    expect(proved({ disableWaitForJobs: true })).toEqual({ hook: "readiness", plain: "nothing" });
  });

  it("wait for every step of a ResourceSet but the last", () => {
    const steps = [{ name: "first" }, { name: "second" }];
    const [unit] = unitsOf([
      [resourceSet("a", { steps }), { object: deployment("a/one"), step: 0 }, { object: deployment("a/two"), step: 1 }],
    ]);
    expect(wavesOf(unit)).toEqual([
      ["Step first", 0, "one"],
      ["Step second", 1, "two"],
    ]);
    expect(proofs(unit)).toEqual({ one: "readiness", two: "nothing" });
  });
});

describe("what Ready proves", () => {
  const contents = [
    deployment("a/web"),
    release("a/chart"),
    object("operators.coreos.com/v1alpha1", "Subscription", "a/olm"),
    object("cert-manager.io/v1", "Issuer", "a/issuer"),
  ];
  const listed = (kind, name, apiVersion?) => ({ healthChecks: [{ apiVersion, kind, name, namespace: "a" }] });

  it.each([
    [{}, []],
    [{ wait: true }, ["web", "chart"]],
    [listed("Deployment", "web"), ["web"]],
    [listed("Subscription", "olm", "operators.coreos.com/v1alpha1"), []],
    [listed("Deployment", "made-by-the-chart"), ["chart"]],
  ])("with %j", (spec, proven) => {
    const [unit] = unitsOf([[kustomization("a", spec), ...contents], [contents[1]]]);
    expect(Object.keys(proofs(unit)).filter((name) => proofs(unit)[name] === "readiness")).toEqual(proven);
  });

  it("waits for listed objects that are not its own, but never for itself", () => {
    const itself = {
      apiVersion: "kustomize.toolkit.fluxcd.io/v1",
      kind: "Kustomization",
      name: "a",
      namespace: "flux-system",
    };
    const healthChecks = [itself, ...listed("Deployment", "other").healthChecks];
    expect(unitsOf([[kustomization("a", { healthChecks })]])[0].waitsFor.map(({ name }) => name)).toEqual(["other"]);
  });

  it("follows Helm's own waiting", () => {
    const [waits, hurries] = unitsOf([[release("a/one")], [release("a/two", { install: { disableWait: true } })]]);
    expect([waits.unreadCheck.proves, hurries.unreadCheck.proves]).toEqual(["readiness", "nothing"]);
    expect(wavesOf(waits)).toEqual([["Install", 0]]);
  });
});

describe("gates", () => {
  it("compare revisions only between Kustomizations of one source", () => {
    const elsewhere = kustomization("b", { sourceRef: { kind: "OCIRepository", name: "other" } });
    const [unit] = unitsOf([
      [kustomization("c", { dependsOn: [{ name: "a" }, { name: "b" }] })],
      [kustomization("a")],
      [elsewhere],
    ]);
    expect(unit.dependsOn.map((entry) => Boolean(entry.passesOldRevision))).toEqual([false, true]);
  });

  it("need a source and substitutions, but no decryption key, nor what the root was bootstrapped with", () => {
    const substituteFrom = [
      { kind: "Secret", name: "vars" },
      { kind: "ConfigMap", name: "extra", optional: true },
    ];
    const child = kustomization("a", {
      postBuild: { substituteFrom },
      decryption: { secretRef: { name: "sops-age" } },
    });
    const units = unitsOf([[kustomization("root"), child], [child], [release("a/chart")]]);
    expect(units.map((unit) => unit.inputs.map(({ name }) => name))).toEqual([[], ["vars"], ["charts"]]);
  });

  it("send a kubeConfig's objects to its cluster", () => {
    const [unit] = unitsOf([
      [kustomization("a", { kubeConfig: { secretRef: { name: "edge-kubeconfig" } } }), deployment("a/web")],
    ]);
    expect([unit.ref.cluster, resourcesOf(unit)[0].ref.cluster]).toEqual([undefined, "edge"]);
  });
});

it.each([
  [kustomization("a", { interval: "1h" }), Infinity, "a whole interval (1h)"],
  [kustomization("a", { retryInterval: "2m" }), Infinity, "one retryInterval (2m)"],
  [release("a/b"), 0, "stalled for good"],
  [release("a/b", { install: { remediation: { retries: 3 } } }), 3, "After 4 failed installs"],
  [release("a/b", { install: { strategy: { name: "RetryOnFailure" } } }), Infinity, "one retryInterval (5m)"],
])("says what a lost race costs (%#)", (definition, limit, cost) => {
  expect(unitsOf([[definition]])[0].retry).toMatchObject({ limit, cost: expect.stringContaining(cost) });
});

describe("settings that do nothing", () => {
  const healthCheckExprs = [{ apiVersion: "ceph.rook.io/v1", kind: "CephCluster", current: "true" }];
  const healthChecks = [{ apiVersion: "ceph.rook.io/v1", kind: "CephCluster", name: "ceph", namespace: "a" }];
  const secret = { apiVersion: "v1", kind: "Secret", name: "s", readyExpr: "true" };

  it.each([
    [kustomization("a", { healthCheckExprs }), ["expressions-never-run"]],
    [kustomization("a", { healthCheckExprs, healthChecks }), []],
    [kustomization("a", { wait: true, healthChecks }), ["health-checks-ignored"]],
    [
      kustomization("a", { wait: true, healthChecks: [{ kind: "Deployment", name: "web", namespace: "a" }] }),
      ["health-checks-redundant"],
    ],
    [kustomization("a", { validation: "none" }), ["validation"]],
    [release("a/b", { install: { skipCRDs: true } }), ["skip-crds"]],
    [resourceSet("a", { dependsOn: [secret] }), ["ready-expr-without-ready"]],
  ])("case %#", (definition, reasons) => {
    expect(unitsOf([[definition, deployment("a/web")]])[0].inertSettings.map(({ reason }) => reason)).toEqual(reasons);
  });
});

describe("live units", () => {
  const entries = [
    { id: "_system__view_rbac.authorization.k8s.io_ClusterRole", v: "v1" },
    { id: "a_web_apps_Deployment", v: "v1" },
  ];
  const live = kustomization("a", {}, { inventory: { entries } });

  it("are read from their inventory", () => {
    const [unit] = unitsOf([], [live]);
    expect([unit.contents, ...resourcesOf(unit).map(({ ref }) => ref.name)]).toEqual([
      "inventory",
      "system:view",
      "web",
    ]);
  });

  it("are one with their definition in Git", () => {
    const units = unitsOf([[kustomization("a"), deployment("a/new")]], [live]);
    expect(units.map(wavesOf)).toEqual([[["Main stage", 0, "new"]]]);
  });

  it("take a name that holds an unread variable from the inventory", () => {
    const [unit] = unitsOf([[kustomization("a"), deployment("a/${name}"), crd]], [live]);
    expect(resourcesOf(unit).map(({ ref }) => ref.name)).toEqual(["widgets.example.com", "web"]);
  });

  it("trust the inventory over a chart that was rendered without its valuesFrom", () => {
    const definition = release("a/shop", { valuesFrom: [{ kind: "Secret", name: "values" }] });
    const running = { ...definition, status: { inventory: { entries: entries.slice(1) } } };
    const [unit] = unitsOf([[definition, deployment("a/switched-off")]], [running]);
    expect(wavesOf(unit)).toEqual([["Install", 0, "web"]]);
  });

  it("are read from owner labels where a HelmRelease keeps no inventory", () => {
    const labels = { "helm.toolkit.fluxcd.io/name": "shop", "helm.toolkit.fluxcd.io/namespace": "a" };
    const owned = { ...deployment("a/web"), metadata: { name: "web", namespace: "a", labels } };
    const [unit] = unitsOf(
      [],
      [release("a/shop", {}, { conditions: [{ type: "Ready", status: "True" }] }), owned, deployment("a/other")],
    );
    expect([unit.contents, wavesOf(unit)]).toEqual(["inventory", [["Install", 0, "web"]]]);
  });
});
