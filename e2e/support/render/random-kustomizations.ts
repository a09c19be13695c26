/** Folders for Kustomize, most of them sound and some with one slip. `ID` stands where a folder's number goes. */
import fc from "fast-check";
import { stringify } from "yaml";

const oneOf = (...values) => fc.constantFrom(...values);
const rarely = (usual, odd, weight = 25) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: odd, weight: 1 });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

/** Values as they stand in a file. */
const TEXTS = [
  "a",
  '"1"',
  "'true'",
  '"no"',
  "a b",
  "é",
  "${x}",
  '"{{ x }}"',
  "1.2.3",
  "10m",
  "a:b",
  "1:30",
  '"2024-01-02"',
  "=",
];
const OTHERS = (
  "1;-1;1.5;1.0;1e3;0x1f;0o17;017;08;1_000;+1;.5;0b11;12345678901234567890;true;True;null;~;;[];{};[a, b];{a: 1};" +
  '"";[{name: a}];[[1]];&n {a: 1};|\n      a\n      b;>-\n      a\n      b;"a\\tb"'
).split(";");
const ODD = (
  "yes;No;on;y;2024-01-02;2024-01-02T03:04:05Z;2024-01-02 03:04:05;{{ x }};[a, null];[~];{1: a};{true: a};{on: a};" +
  "{a: 1, a: 2};!!str 1;!custom a;!!binary YQ==;.inf;.nan;{<<: {a: 1}, b: 2};{a: 2, <<: {a: 1}};[yes];*none;a: b;\n      - \n      - a"
).split(";");
const value = rarely(oneOf(...TEXTS, ...OTHERS), oneOf(...ODD), 12);
const text = rarely(oneOf(...TEXTS), oneOf('""', ...OTHERS, ...ODD), 12);

const CUSTOM = [
  "example.com/v1 Widget",
  "example.com/v2 Widget",
  "helm.toolkit.fluxcd.io/v2 HelmRelease",
  "gateway.networking.k8s.io/v1 Gateway",
];
const BUILT_IN = [
  ..."ConfigMap Service ServiceAccount Namespace PersistentVolumeClaim PersistentVolume ResourceQuota LimitRange"
    .split(" ")
    .map((kind) => `v1 ${kind}`),
  ..."Role RoleBinding ClusterRole".split(" ").map((kind) => `rbac.authorization.k8s.io/v1 ${kind}`),
  ..."Ingress IngressClass NetworkPolicy".split(" ").map((kind) => `networking.k8s.io/v1 ${kind}`),
  ..."apps/v1 Deployment,apps/v1 StatefulSet,apps/v1 DaemonSet,batch/v1 Job,batch/v1 CronJob".split(","),
  ..."autoscaling/v2 HorizontalPodAutoscaler,policy/v1 PodDisruptionBudget,storage.k8s.io/v1 StorageClass".split(","),
  ..."scheduling.k8s.io/v1 PriorityClass,resource.k8s.io/v1 ResourceClaimTemplate".split(","),
];
const type = rarely(
  oneOf(...CUSTOM, ...CUSTOM, ...CUSTOM, ...CUSTOM, ...BUILT_IN),
  oneOf("example.com/v1 WidgetList", "v1 List"),
);
const name = oneOf("a-ID", "b-ID", "c.d-ID", "c-d-ID");
const namespace = maybe(oneOf("default", "one-ID", "two-ID"));
const stringMap = (...keys) =>
  maybe(
    rarely(
      fc.tuple(oneOf(...keys), text).map(([key, one]) => `\n    ${key}: ${one}`),
      oneOf("{}", ""),
      6,
    ),
  );

const document = fc
  .record({
    type,
    name: rarely(name, oneOf(undefined), 60),
    namespace: rarely(namespace, oneOf('""', "")),
    labels: stringMap("tier", "app"),
    annotations: stringMap("note", "note", "note", "config.kubernetes.io/local-config"),
    values: fc.tuple(value, value),
  })
  .map(({ type, values, ...metadata }) => {
    const [apiVersion, kind] = type.split(" ");
    const lines = Object.entries(metadata).flatMap(([key, one]) => (one === undefined ? [] : `  ${key}: ${one}\n`));
    return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n${lines.join("")}spec:\n  a: ${values[0]}\n  deep:\n    b: ${values[1]}\n`;
  });
const file = fc
  .array(rarely(document, oneOf("", "# none\n", "{}\n", "[]\n", "null\n", "a: 1\n")), { minLength: 1, maxLength: 2 })
  .chain((documents) =>
    rarely(oneOf("---\n"), oneOf("--- # next\n", "...\n---\n", "...\n", "--- \n"), 5).map((by) => documents.join(by)),
  );

const target = fc
  .record(
    {
      group: oneOf("example.com", "helm.toolkit.fluxcd.io", "example"),
      version: oneOf("v1", "v2"),
      kind: oneOf("Widget", "HelmRelease", "Gateway", "Release"),
      name: rarely(name, oneOf("a.*")),
      labelSelector: oneOf("tier=a", "tier!=a", "tier in (a, 1)", "app notin (a)", "tier"),
    },
    { requiredKeys: [] },
  )
  .chain((all) =>
    fc.subarray(Object.entries(all), { maxLength: Math.min(2, Object.keys(all).length) }).map(Object.fromEntries),
  );
const patch = fc.record({
  target,
  patch: fc
    .tuple(oneOf(...CUSTOM, "apps/v1 Deployment"), oneOf("a:", "c:", "deep:\n    b:", "deep:\n    c:"), value)
    .map(
      ([type, key, one]) =>
        `apiVersion: ${type.replace(" ", "\nkind: ")}\nmetadata:\n  name: any\nspec:\n  ${key} ${one}\n`,
    ),
});

const SLIPS = [
  { apiVersion: "v1" },
  { kind: "Other" },
  { stray: [] },
  { metadata: { stray: 1 } },
  { resources: null },
  { resources: ["none.yaml"] },
  { resources: [null] },
  { resources: ["all.yaml", "all.yaml"] },
  { namespace: 1 },
];

const kustomization = (fields) =>
  fc
    .tuple(
      maybe(oneOf("one-ID", "two-ID")),
      maybe(fc.array(patch, { maxLength: 1 })),
      rarely(oneOf({}), oneOf(...SLIPS), 12),
    )
    .map(([namespace, patches, slip]) => stringify({ namespace, patches, ...fields, ...slip }));

/** The files of one folder, by path. */
export const randomFolder = fc.tuple(fc.boolean(), fc.boolean()).chain(([nests, hasComponent]) =>
  fc.record({
    "kustomization.yaml": kustomization({
      resources: ["all.yaml", ...(nests ? ["inner"] : [])],
      ...(hasComponent && { components: ["extra"] }),
    }),
    "all.yaml": file,
    "inner/kustomization.yaml": kustomization({
      apiVersion: "kustomize.config.k8s.io/v1beta1",
      resources: ["all.yaml"],
    }),
    "inner/all.yaml": file,
    "extra/kustomization.yaml": kustomization({ kind: "Component" }),
  }),
);
