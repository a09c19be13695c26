import { describe, expect, test } from "vitest";
import { analyze } from "../analyze";
import { estateOf as fluxEstate, kustomization } from "@/e2e/support/builders/flux";
import { alarmsOf, app, lineOf, linesOf, STRICT } from "@/e2e/support/builders/estates";
import { chart, deployment, inWave, object, object as fluxObject, script } from "@/e2e/support/builders/manifests";

const GATEWAY_API = "gateway.networking.k8s.io/v1";
const database = object("postgresql.cnpg.io/v1", "Cluster", "db", { spec: {} });
const config = { providers: [{ apiGroups: ["postgresql.cnpg.io", "gateway.networking.k8s.io"] }] };
const ahead = (consumer, later = database, options = {}) =>
  linesOf(app("shop", [consumer, inWave(1, later)]), { config, ...options });

describe("a route", () => {
  const route = (backend, spec = {}) =>
    object(GATEWAY_API, "HTTPRoute", "web", { spec: { rules: [{ backendRefs: [backend] }], ...spec } });

  test("holds its wave until its backend exists, where Argo CD checks routes", () => {
    expect(ahead(route({ name: "db-rw" }))).toEqual(["error deadlock Cluster/db > HTTPRoute/web"]);
    expect(ahead(route({ name: "api" }), object("v1", "Service", "api"))).toEqual([
      "error deadlock Service/api > HTTPRoute/web",
    ]);
    expect(ahead(route({ name: "db-rw" }), database, { version: "3.0" })).toEqual([
      "note unordered Cluster/db > HTTPRoute/web",
    ]);
  });

  test("does not need a namesake of its backend", () => {
    expect(ahead(route({ name: "db-rw", namespace: "other" }))).toEqual([]);
    expect(ahead(route({ name: "db-rw", kind: "Backend", group: "example.com" }))).toEqual([]);
  });

  test("waits for one of its Gateways", () => {
    const under = (...names) => route({ name: "api" }, { parentRefs: names.map((name) => ({ name })) });
    const gateway = object(GATEWAY_API, "Gateway", "edge");
    expect(ahead(under("edge"), gateway)).toEqual(["error deadlock Gateway/edge > HTTPRoute/web"]);
    expect(ahead(under("edge", "platform"), gateway)).toEqual([]);
  });

  test("an Ingress gets its address without its backend", () => {
    const spec = { defaultBackend: { service: { name: "db-rw" } } };
    expect(ahead(object("networking.k8s.io/v1", "Ingress", "web", { spec }))).toEqual([
      "note unordered Cluster/db > Ingress/web",
    ]);
  });
});

describe("a Pod", () => {
  const env = [{ name: "HOST", value: "db-rw.shop.svc" }];

  test("that only names a Service may come up without it", () => {
    expect(ahead(deployment("web", {}, { env }))).toEqual(["note unordered Cluster/db > Deployment/web"]);
  });

  test("that loops until a Service answers probably does not", () => {
    const initContainers = [{ env, command: ["sh", "-c", "until pg_isready -h $HOST; do sleep 1; done"] }];
    expect(ahead(deployment("web", { initContainers }))).toEqual(["warning deadlock Cluster/db > Deployment/web"]);
    expect(ahead(script("seed", "while ! nc -z db-rw 5432; do sleep 1; done"))).toEqual([
      "warning deadlock Cluster/db > Job/seed",
    ]);
    expect(ahead(script("seed", "until false; do echo db-rw; done"))).toEqual([]);
  });
});

describe("the Pod network", () => {
  const edge = { server: "https://edge.example.com" };
  const root = ({ destination, pod, values } = {}) =>
    app("root", [
      app("web", [deployment("web", pod)], { destination }),
      app("cilium", [], { wave: 1, destination, unread: [chart("cilium", values)] }),
    ]);
  const alarms = (estate, options = {}) => alarmsOf(root(estate), { checks: STRICT, ...options });
  const controller = (pod) => ({ bootstrap: [deployment("argocd-application-controller", pod)] });
  const DEADLOCK = "deadlock Application/cilium > Deployment/web";

  test("cannot come after a Pod, which is certain only if the controller runs without it", () => {
    expect(alarms({ destination: edge }, controller())).toEqual([`warning ${DEADLOCK}`]);
    expect(alarms()).toEqual([`warning ${DEADLOCK}`]);
    expect(alarms({}, controller({ hostNetwork: true }))).toEqual([`error ${DEADLOCK}`]);
  });

  test.each([
    ["the controller needs it too", {}, controller()],
    ["the Pod is on the host's network", { pod: { hostNetwork: true } }, {}],
    ["it is chained behind another", { values: { cni: { chainingMode: "aws-cni" } } }, {}],
    ["it is installed first", {}, { config: { providers: [{ apiGroups: ["cilium.io"] }] } }],
  ])("is no need if %s", (_, estate, options) => {
    expect(alarms(estate, options)).toEqual([]);
  });
});

test("a unit needs the ArtifactGenerator that makes its source", () => {
  const spec = { artifacts: [{ name: "base" }] };
  const generator = fluxObject("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system/split", {
    spec,
  });
  const base = kustomization("base", { sourceRef: { kind: "ExternalArtifact", name: "base" } });
  const alarms = (more) => {
    const sources = kustomization("sources", more);
    const { findings } = analyze(
      fluxEstate([[kustomization("flux-system"), base, sources], [base], [sources, generator]]),
    );
    return findings.filter(({ severity }) => severity !== "note").map(lineOf);
  };
  expect(alarms({ dependsOn: [{ name: "base" }] })).toEqual([
    "error deadlock ArtifactGenerator/split > Kustomization/base",
  ]);
  expect(alarms({})).toEqual([]);
});
