import fc from "fast-check";
import { expect, it } from "vitest";
import { HEALTH_KEY, LUA, PLANTED } from "@/e2e/support/planted-secrets";
import { trimLive } from "./trim-live";

it.each(Object.entries(PLANTED))("keeps no secret of the %s, and nothing more goes a second time", (_, object) => {
  const before = structuredClone(object);
  const trimmed = trimLive(object);
  expect(JSON.stringify(trimmed)).not.toContain("canary");
  expect(trimLive(trimmed)).toEqual(trimmed);
  expect(object).toEqual(before);
});

it("reduces a Secret to its name", () => {
  expect(trimLive(PLANTED.secret)).toEqual({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "a", namespace: "shop" },
  });
});

it.each([
  [3, 3],
  ["3", 3],
  ["third", undefined],
])("reads the generation %j as %j", (generation, read) => {
  expect(trimLive({ ...PLANTED.custom, metadata: { name: "a", generation } }).metadata.generation).toBe(read);
});

it("keeps the annotations that controllers act on", () => {
  expect(trimLive(PLANTED.job).metadata.annotations).toEqual({
    "argocd.argoproj.io/sync-wave": "2",
    "argocd.argoproj.io/tracking-id": "db-password:/Secret:shop/a",
  });
});

it("keeps health scripts to the letter, wherever they are set", () => {
  expect(trimLive(PLANTED.settings).data).toEqual({ [HEALTH_KEY]: LUA });
  expect(trimLive(PLANTED.argoCd).spec.extraConfig).toEqual({ [HEALTH_KEY]: LUA });
  expect(JSON.parse(trimLive(PLANTED.application).spec.sources[0].helm.values).configs).toEqual({
    cm: { [HEALTH_KEY]: LUA },
  });
});

it("keeps a chart's switches", () => {
  const { helm, repoURL } = trimLive(PLANTED.application).spec.sources[0];
  expect(repoURL).toBe("https://git.example.com/a.git");
  expect(helm.valuesObject).toMatchObject({ crds: { enabled: true }, replicas: 2 });
  expect(helm.parameters).toEqual([{ name: "db.url" }, { name: "installCRDs", value: "true" }]);
});

it("keeps what a Pod needs and waits for", () => {
  expect(trimLive(PLANTED.job).spec.template).toEqual({
    metadata: { labels: { app: "a" } },
    spec: {
      serviceAccountName: "runner",
      containers: [
        {
          name: "main",
          image: "example.com/a:1",
          command: ["sh", "-ec", "kubectl -n ops wait --for=condition=Ready pod/a"],
          env: [{ name: "FROM", valueFrom: { secretKeyRef: { name: "login", key: "password" } } }],
          readinessProbe: {},
        },
      ],
      volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
    },
  });
});

it("keeps the references and switches of any kind", () => {
  expect(trimLive(PLANTED.custom)).toMatchObject({
    spec: { issuerRef: { kind: "Issuer", name: "ca" }, secretName: "tls", paused: true },
    status: { phase: "Ready" },
  });
  expect(trimLive(PLANTED.webhook).webhooks[0].clientConfig.caBundle).toBe("present");
});

it("keeps a CRD's versions and default status, without its schema", () => {
  const status = { default: { observedGeneration: -1 } };
  const schema = {
    openAPIV3Schema: { properties: { spec: { type: "object" }, status: { ...status, type: "object" } } },
  };
  const spec = { versions: [{ name: "v1", served: true, schema }] };
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "a" },
    spec,
  };
  expect(trimLive(crd).spec.versions).toEqual([
    { name: "v1", served: true, schema: { openAPIV3Schema: { properties: { status } } } },
  ]);
});

it.each([
  [undefined, undefined],
  [{}, {}],
  [{ atProvider: {} }, { trimmed: true }],
])("keeps the status %j as absent, empty or filled as it was", (status, kept) => {
  expect(trimLive({ ...PLANTED.custom, status }).status).toEqual(kept);
});

it("takes any shape of spec and status", () => {
  const key = fc.constantFrom("containers", "env", "values", "value", "versions", "history", "labels", "volumes", "a");
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.values(PLANTED)),
      fc.anything({ key }),
      fc.anything({ key }),
      (object, spec, status) => {
        expect(trimLive({ ...object, spec, status }).kind).toBe(object.kind);
      },
    ),
    { numRuns: 500 },
  );
});
