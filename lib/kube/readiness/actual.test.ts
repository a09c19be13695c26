import fc from "fast-check";
import { expect, test } from "vitest";
import { KIND } from "@/lib/model/kinds";
import type { Fields } from "@/lib/model/kube";
import { Live } from "@/lib/model/live";
import { refOf } from "@/lib/model/ref";
import { demoObjects } from "@/server/features/demo/script";
import { condition, crd, deployment, object, pod, START, withMetadata, withSpec } from "@/e2e/support/cluster/objects";
import { actualOf } from "./actual";
import { clustersOf, inWords, judged, liveOf } from "@/e2e/support/readiness";

const one = { name: "one", namespace: "shop", at: START };
const made = (apiVersion: string, kind: string, status?: Fields, spec: Fields = {}) =>
  object(apiVersion, kind, one, { spec, status });
const is = (type: string, holds = true, reason = "", message?: string) =>
  condition(type, holds, reason, START, message);
const having = (...conditions: Fields[]) => ({ conditions });

test("a missing object is absent only where that is known", () => {
  const ref = refOf(made("example.com/v1", "Widget"));
  const definition = crd("example.com/v1", "Widget", "widgets", START);
  expect(actualOf(ref, liveOf([])).state).toBe("absent");
  expect(actualOf(ref, liveOf([definition])).state).toBe("unknown");
  expect(actualOf(ref, liveOf([definition], { coverage: { "example.com/Widget": "listed" } })).state).toBe("absent");
  expect(actualOf(refOf(made("v1", "Secret")), liveOf([])).state).toBe("unknown");
  expect(inWords(actualOf({ ...ref, cluster: "edge" }, liveOf([]))).summary).toContain("not connected");
});

const EC2 = "ec2.aws.upbound.io/v1beta1";
const FLUX = "source.toolkit.fluxcd.io/v1";

test.each([
  ["ready", made("v1", "ConfigMap")],
  ["ready", made("aws.upbound.io/v1beta1", "ProviderConfig")],
  ["failed", withMetadata(made("v1", "ConfigMap"), { deletionTimestamp: new Date(START).toISOString() })],
  ["unknown", made("v1", "Service", {}, { type: "LoadBalancer" })],
  ["unknown", made("example.com/v1", "Widget")],
  ["unknown", made("example.com/v1", "Widget", { phase: "Humming" })],
  ["ready", made("example.com/v1", "Widget", { phase: "Running" })],
  ["ready", made("example.com/v1", "Widget", having(is("Available")))],
  ["progressing", made("example.com/v1", "Widget", having(is("Ready", false, "Waiting")))],
  ["failed", made("example.com/v1", "Widget", having(is("Ready", false), is("Stalled")))],
  ["progressing", made("example.com/v1", "Widget", { observedGeneration: 0, ...having(is("Ready")) })],
  [
    "progressing",
    withMetadata(made("cert-manager.io/v1", "Issuer", having({ ...is("Ready"), observedGeneration: 1 })), {
      generation: 2,
    }),
  ],
  ["progressing", made("cert-manager.io/v1", "Issuer")],
  ["failed", made("external-secrets.io/v1", "ExternalSecret", having(is("Ready", false, "SecretSyncedError")))],
  [
    "progressing",
    made("gateway.networking.k8s.io/v1", "HTTPRoute", {
      parents: [having(is("Accepted")), having(is("Accepted", false))],
    }),
  ],
  ["progressing", made(EC2, "VPC")],
  ["ready", made(EC2, "VPC", having(is("Ready"), is("Synced")))],
  ["failed", made(EC2, "VPC", having(is("Ready"), is("Synced", false, "ReconcileError")))],
  ["progressing", made(EC2, "Subnet", having(is("Synced", false, "ReconcileError", "cannot resolve references")))],
  ["progressing", made("pkg.crossplane.io/v1", "Provider", having(is("Installed")))],
  ["ready", made("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", having(is("Established")))],
  [
    "progressing",
    made("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", having(is("Established")), {
      claimNames: { kind: "A" },
    }),
  ],
  ["ready", made(FLUX, "HelmRepository", undefined, { type: "oci" })],
  [
    "failed",
    made(FLUX, "GitRepository", { observedGeneration: -1, ...having(is("Ready", false, "GitOperationFailed")) }),
  ],
  [
    "ready",
    made(FLUX, "GitRepository", { artifact: { revision: "main" }, ...having(is("Ready", false, "Progressing")) }),
  ],
])("case %#: %s", (state, subject) => {
  expect(judged(subject).state).toBe(state);
});

test("a kind whose CRD has no status is configuration", () => {
  const definition = crd("example.com/v1", "Widget", "widgets", START);
  const widget = made("example.com/v1", "Widget");
  expect(judged(widget, [definition]).state).toBe("unknown");
  expect(judged(widget, [withSpec(definition, { versions: [{ name: "v1", served: true }] })]).state).toBe("ready");
});

test("a Crossplane package is followed to the Pod of its revision", () => {
  const [name, version] = ["aws-8c1f", "pkg.crossplane.io/v1"];
  const provider = made(version, "Provider", {
    currentRevision: name,
    ...having(is("Installed"), is("Healthy", false)),
  });
  const revision = object(
    version,
    "ProviderRevision",
    { name, at: START },
    { status: having(is("RuntimeHealthy", false)) },
  );
  const runtime = { ...one, name, labels: { "pkg.crossplane.io/revision": name } };
  expect(judged(provider, [revision, deployment(runtime), pod(runtime, "CrashLoopBackOff")]).chain).toEqual([
    "Provider",
    "ProviderRevision",
    "Pod",
  ]);
});

test("a composite is followed to its parts, even if it names itself", () => {
  const status = having(is("Ready", false), is("Synced", true, "ReconcileSuccess"));
  const resourceRefs = [
    { apiVersion: "example.com/v1", kind: "Network", name: "one" },
    { apiVersion: EC2, kind: "VPC", name: "one" },
  ];
  const vpc = made(EC2, "VPC", having(is("Synced", false, "ReconcileError", "connect failed")));
  const actual = judged(made("example.com/v1", "Network", status, { crossplane: { resourceRefs } }), [vpc]);
  expect([actual.chain.at(-1), actual.advice]).toEqual(["VPC", expect.stringContaining("ProviderConfig")]);
});

test("a healthy object reads nothing but itself", () => {
  const web = deployment({ ...one, readyAt: START });
  const reads = new Set();
  const log = {
    objects: (_, kind, _namespace, name) => reads.add(`${kind} ${name}`),
    deadline: () => reads.add("time"),
  };
  actualOf(refOf(web), new Live(clustersOf([web, pod(one)]), START, log));
  expect([...reads]).toEqual([`${KIND.deployment} ${web.metadata.name}`]);
});

test("no status, however odd, throws", () => {
  const objects = demoObjects(START, 0);
  const field = fc.constantFrom(
    "conditions",
    "phase",
    "reason",
    "message",
    "installedCSV",
    "containerStatuses",
    "replicas",
  );
  const odd = fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue()));
  const property = fc.property(odd, fc.integer({ min: 1, max: 5 }), (status, every) => {
    const live = liveOf(objects.map((each, index) => (index % every ? each : { ...each, status })));
    return objects.every((each) => actualOf(refOf(each), live).evidence.length > 0);
  });
  fc.assert(property, { numRuns: 40, seed: 1 });
});
