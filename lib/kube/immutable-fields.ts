import { isSameData } from "@/lib/base/same-data";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, flagAt, isFields, itemsAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";

interface ImmutableField {
  path: string;
  /** What the API server puts there if the manifest does not. */
  byDefault?: unknown;
  /** The cluster chooses a value, so a manifest that starts or stops naming one may change nothing. */
  isChosen?: boolean;
  /** It may be set where it is absent. */
  isSetOnce?: boolean;
  /** The value as the API server compares it. */
  canonical?(value: unknown): unknown;
}

export interface FieldChange {
  path: string;
  /** It is refused unless the cluster happens to hold the new value already. */
  isUncertain?: boolean;
  /** It may change, but only upwards. */
  onlyGrows?: boolean;
}

const SUFFIXES = ["K", "M", "G", "T", "P", "E"];

function bytesOf(quantity: unknown): number | undefined {
  const [, amount, suffix = "", binary] = /^([\d.]+)(?:([kKMGTPE])(i)?)?$/.exec(String(quantity)) ?? [];
  return amount ? Number(amount) * (binary ? 1024 : 1000) ** (SUFFIXES.indexOf(suffix.toUpperCase()) + 1) : undefined;
}

/** The API server tells no null or empty field from an absent one. */
function withoutEmpties(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withoutEmpties) : undefined;
  if (!isFields(value)) return value ?? undefined;
  const kept = Object.entries(value).flatMap(([key, field]) => {
    const inner = withoutEmpties(field);
    return inner === undefined ? [] : [[key, inner] as const];
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

const claimTemplates = (templates: unknown) =>
  itemsAt({ templates }, "templates").map(({ metadata, spec }) => ({
    metadata,
    spec: {
      volumeMode: "Filesystem",
      ...(isFields(spec) ? spec : {}),
      resources: bytesOf(valueAt(spec, "resources", "requests", "storage")),
    },
  }));

const pinnedInContainers = (containers: unknown) =>
  itemsAt({ containers }, "containers").map(({ name, command, args, env, envFrom }) => [
    name,
    command,
    args,
    env,
    envFrom,
  ]);

const fields = (...paths: string[]) => paths.map((path): ImmutableField => ({ path }));
const chosen = (...paths: string[]) => paths.map((path): ImmutableField => ({ path, isChosen: true }));

const SELECTOR = fields("spec.selector");
const ROLE_REF = fields("roleRef.kind", "roleRef.name");

const IMMUTABLE: Partial<Record<KindKey, ImmutableField[]>> = {
  [KIND.deployment]: SELECTOR,
  [KIND.daemonSet]: SELECTOR,
  [KIND.replicaSet]: SELECTOR,
  [KIND.statefulSet]: [
    ...SELECTOR,
    { path: "spec.serviceName", byDefault: "" },
    { path: "spec.podManagementPolicy", byDefault: "OrderedReady" },
    { path: "spec.volumeClaimTemplates", canonical: claimTemplates },
  ],
  [KIND.job]: [
    ...fields("spec.template", "spec.podFailurePolicy"),
    ...chosen("spec.selector"),
    { path: "spec.completionMode", byDefault: "NonIndexed" },
  ],
  [KIND.claim]: [
    ...fields("spec.accessModes", "spec.selector"),
    ...chosen("spec.storageClassName", "spec.volumeName", "spec.dataSource", "spec.dataSourceRef"),
    { path: "spec.volumeMode", byDefault: "Filesystem" },
  ],
  PersistentVolume: [
    ...fields("spec.nfs", "spec.hostPath", "spec.local", "spec.iscsi", "spec.csi.driver", "spec.csi.volumeHandle"),
    ...fields("spec.csi.volumeAttributes"),
    { path: "spec.nodeAffinity", isSetOnce: true },
    { path: "spec.volumeMode", byDefault: "Filesystem" },
  ],
  [KIND.service]: chosen("spec.clusterIP", "spec.loadBalancerClass"),
  [KIND.pod]: [
    ...fields("spec.volumes", "spec.securityContext"),
    { path: "spec.containers", canonical: pinnedInContainers },
    { path: "spec.restartPolicy", byDefault: "Always" },
  ],
  [KIND.secret]: [{ path: "type", byDefault: "Opaque" }],
  [KIND.roleBinding]: ROLE_REF,
  [KIND.clusterRoleBinding]: ROLE_REF,
  [KIND.storageClass]: [
    ...fields("provisioner", "parameters"),
    { path: "reclaimPolicy", byDefault: "Delete" },
    { path: "volumeBindingMode", byDefault: "Immediate" },
  ],
  [KIND.crd]: fields("spec.scope", "spec.names.kind"),
  "scheduling.k8s.io/PriorityClass": [
    ...fields("value"),
    { path: "preemptionPolicy", byDefault: "PreemptLowerPriority" },
  ],
  "networking.k8s.io/IngressClass": fields("spec.controller"),
  "node.k8s.io/RuntimeClass": fields("handler"),
  "gateway.networking.k8s.io/GatewayClass": fields("spec.controllerName"),
  "storage.k8s.io/CSIDriver": [
    { path: "spec.attachRequired", byDefault: true },
    { path: "spec.volumeLifecycleModes", byDefault: ["Persistent"] },
  ],
};

/** The fields that a CRD's schema pins with the rule `self == oldSelf`. Such a rule lets a field be set or unset. */
function pinnedIn(schema: unknown, path: string[] = []): string[] {
  const rules = itemsAt(schema, "x-kubernetes-validations").map((entry) => textAt(entry, "rule")?.replace(/\s/g, ""));
  if (rules.includes("self==oldSelf") || rules.includes("oldSelf==self")) return [path.join(".")];
  const properties = Object.entries(fieldsAt(schema, "properties") ?? {});
  return properties.flatMap(([name, inner]) => pinnedIn(inner, [...path, name]));
}

interface Update {
  kind: KindKey;
  old: KubeObject;
  fresh: KubeObject;
  /** The object on the cluster, which tells what the cluster chose. */
  live?: KubeObject;
  /** The schema of a custom resource. */
  schema?: unknown;
}

const at = (object: KubeObject | undefined, path: string) => withoutEmpties(valueAt(object, ...path.split(".")));

function changeOf(
  { path, byDefault, isChosen, isSetOnce, canonical }: ImmutableField,
  { old, fresh, live }: Update,
): FieldChange[] {
  const valueIn = (object: KubeObject | undefined) => {
    const value = at(object, path) ?? byDefault;
    return canonical ? canonical(value) : value;
  };
  const [before, after] = [valueIn(old), valueIn(fresh)];
  if (isSameData(before, after) || (isSetOnce && before === undefined)) return [];
  if (live && at(live, path) !== undefined && isSameData(valueIn(live), after)) return [];
  if (!isChosen || (before !== undefined && after !== undefined)) return [{ path }];
  // No cluster chooses to make a Service headless.
  const isKnown = after === "None" || (after !== undefined && at(live, path) !== undefined);
  return [{ path, isUncertain: !isKnown }];
}

/** The API server moves a Secret's stringData into its data. Only the keys are known here. */
const asStored = (secret: KubeObject): KubeObject => ({
  ...secret,
  data: { ...fieldsAt(secret, "data"), ...fieldsAt(secret, "stringData") },
});

/** The fields of an update that the API server does not let change. */
export function immutableChanges(update: Update): FieldChange[] {
  const { kind, old, fresh, schema } = update;
  const [oldType, newType] = [old, fresh].map((one) => textAt(one, "spec", "type"));
  // An ExternalName has no address, and only a LoadBalancer has a class.
  const isReset = (path: string) =>
    kind === KIND.service &&
    oldType !== newType &&
    (path !== "spec.clusterIP" || [oldType, newType].includes("ExternalName"));
  const isSealed = (kind === KIND.configMap || kind === KIND.secret) && flagAt(old, "immutable");
  const pinned = pinnedIn(schema).filter((path) => at(old, path) !== undefined && at(fresh, path) !== undefined);
  const all = [
    ...(IMMUTABLE[kind] ?? []).filter(({ path }) => !isReset(path)),
    ...fields(...pinned, ...(isSealed ? ["data", "binaryData", "immutable"] : [])),
  ];
  const [size = 0, newSize = size] = [old, fresh].map((one) => bytesOf(at(one, "spec.resources.requests.storage")));
  // The claim may have been expanded by hand, or be there already at the new size.
  const inForce = newSize === size ? size : (bytesOf(at(update.live, "spec.resources.requests.storage")) ?? size);
  const shrinks =
    kind === KIND.claim && newSize < inForce ? [{ path: "spec.resources.requests.storage", onlyGrows: true }] : [];
  const stored =
    kind === KIND.secret ? { ...update, old: asStored(old), fresh: asStored(fresh), live: undefined } : update;
  return [...all.flatMap((field) => changeOf(field, stored)), ...shrinks];
}
