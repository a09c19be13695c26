import type { LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, groupOf, isFields, itemsAt, textAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { argoSettings, SETTINGS_CONFIG_MAPS } from "./argo-settings";
import { clean, referencesIn } from "./clean";
import { isComparedToOlderSpec } from "./compared-spec";
import { mapFields, mapItems, pick, unlessEmpty } from "./fields";
import { trimMetadata } from "./metadata";
import { narrowPodStatus } from "./pods";

type Trim = (object: KubeObject) => Fields;

const fields =
  (...keys: string[]): Trim =>
  (object) =>
    mapFields(pick(object, keys), (value) => clean(value));

/** Health checks tell no status from an empty one, and an empty one from any other. */
function statusOf({ status }: KubeObject): Fields | undefined {
  if (!isFields(status)) return undefined;
  const kept = clean(status);
  return { status: unlessEmpty(status) && !(isFields(kept) && unlessEmpty(kept)) ? { trimmed: true } : kept };
}

const wholeSpec: Trim = (object) => ({ ...fields("spec")(object), ...statusOf(object) });

const anyKind: Trim = (object) => ({
  ...(object.spec ? { spec: referencesIn(object.spec) } : undefined),
  ...statusOf(object),
});

/** Of a schema only the default status stays: it is what a controller's health check sees first. */
function trimCrd(crd: KubeObject): Fields {
  const trimmed = wholeSpec(crd);
  const kept = itemsAt(trimmed, "spec", "versions");
  itemsAt(crd, "spec", "versions").forEach((version, at) => {
    const initial = fieldsAt(version, "schema", "openAPIV3Schema", "properties", "status", "default");
    const schema = initial && { openAPIV3Schema: { properties: { status: { default: clean(initial) } } } };
    if (schema) Object.assign(kept[at] ?? {}, { schema });
  });
  return trimmed;
}

/** The flux-instance chart's values say which Git path the whole cluster syncs. */
function trimHelmRelease(release: KubeObject): Fields {
  const trimmed = wholeSpec(release);
  const sync = unlessEmpty(
    pick(valueAt(release, "spec", "values", "instance", "sync"), ["name", "kind", "url", "ref", "path"]),
  );
  const values = fieldsAt(trimmed, "spec", "values");
  if (values && sync) values.instance = { ...fieldsAt(values, "instance"), sync: clean(sync) };
  return trimmed;
}

const ARGO_CD_CODE = ["resourceHealthChecks", "resourceCustomizations", "resourceExclusions", "resourceInclusions"];
const ARGO_CD_PLAIN =
  "version image resourceTrackingMethod applicationInstanceLabelKey installationID sourceNamespaces kustomizeBuildOptions";
const PROGRESSIVE_SYNCS = /progressive.syncs/i;

function trimArgoCd(object: KubeObject): Fields {
  const { spec } = object;
  const applicationSet = mapFields(pick(valueAt(spec, "applicationSet"), ["env", "extraCommandArgs"]), (items) =>
    mapItems(items, (item) => (PROGRESSIVE_SYNCS.test(textAt(item, "name") ?? String(item)) ? clean(item) : undefined)),
  );
  return {
    spec: {
      ...pick(spec, ARGO_CD_CODE),
      ...mapFields(pick(spec, ARGO_CD_PLAIN.split(" ")), (value) => clean(value)),
      extraConfig: argoSettings(valueAt(spec, "extraConfig")),
      cmdParams: argoSettings(valueAt(spec, "cmdParams")),
      applicationSet,
    },
    ...statusOf(object),
  };
}

/** An Application's history repeats the whole source ten times. */
function trimApplication(object: KubeObject): Fields {
  const status = mapFields(object.status, (value, key) => {
    if (key !== "history") return key === "summary" ? undefined : value;
    return mapItems(value, (entry) => pick(entry, ["id", "revision", "revisions", "deployStartedAt", "deployedAt"]));
  });
  if (isComparedToOlderSpec(object)) status.comparedToOlderSpec = true;
  return fields("spec", "operation", "status")({ ...object, status: object.status && status });
}

const event = fields(
  ..."involvedObject regarding reason message note type count series eventTime firstTimestamp lastTimestamp".split(" "),
);

const SERVICE_FIELDS = ["type", "selector", "ports", "clusterIP", "externalName", "publishNotReadyAddresses"];

const PROJECT_BOUNDS = [
  ...["destinations", "sourceNamespaces", "clusterResourceWhitelist", "clusterResourceBlacklist"],
  ...["namespaceResourceWhitelist", "namespaceResourceBlacklist"],
];

function trimProject(project: KubeObject): Fields {
  const trimmed = anyKind(project);
  const bounds = mapFields(pick(project.spec, PROJECT_BOUNDS), (value) => clean(value));
  return project.spec ? { ...trimmed, spec: { ...fieldsAt(trimmed, "spec"), ...bounds } } : trimmed;
}

/** How to trim an object, by its kind or by `<group>/*`. */
const TRIMS: Record<string, Trim> = {
  [KIND.crd]: trimCrd,
  [KIND.helmRelease]: trimHelmRelease,
  "fluxcd.controlplane.io/FluxInstance": wholeSpec,
  [KIND.application]: trimApplication,
  [KIND.applicationSet]: wholeSpec,
  [KIND.appProject]: trimProject,
  [KIND.argoCd]: trimArgoCd,
  [KIND.configMap]: ({ metadata, data }) =>
    SETTINGS_CONFIG_MAPS.includes(metadata.name) ? { data: argoSettings(data) } : {},
  [KIND.pod]: (pod) => anyKind({ ...pod, status: pod.status && narrowPodStatus(pod.status) }),
  [KIND.service]: (service) => wholeSpec({ ...service, spec: pick(service.spec, SERVICE_FIELDS) }),
  [KIND.endpointSlice]: ({ endpoints }) => ({
    endpoints: clean(mapItems(endpoints, (endpoint) => pick(endpoint, ["conditions", "targetRef"])) ?? []),
  }),
  [KIND.event]: event,
  "events.k8s.io/Event": event,
  [KIND.claim]: wholeSpec,
  [KIND.storageClass]: fields("provisioner", "volumeBindingMode"),
  [KIND.xrd]: wholeSpec,
  "apiextensions.crossplane.io/ManagedResourceDefinition": wholeSpec,
  "apiextensions.crossplane.io/ManagedResourceActivationPolicy": wholeSpec,
  "admissionregistration.k8s.io/*": fields("webhooks"),
  "apiregistration.k8s.io/*": wholeSpec,
  "rbac.authorization.k8s.io/*": fields("rules", "aggregationRule", "roleRef", "subjects"),
  "operators.coreos.com/*": wholeSpec,
  "olm.operatorframework.io/*": wholeSpec,
  "pkg.crossplane.io/*": wholeSpec,
  "kustomize.toolkit.fluxcd.io/*": wholeSpec,
  "source.toolkit.fluxcd.io/*": wholeSpec,
};

/** The part of a live object that Wavegate keeps. It is applied on arrival, before any store, log or page. */
export function trimLive(object: KubeObject): LiveObject {
  const { apiVersion, kind } = object;
  const key = kindKeyOf(object);
  const name = textAt(object.metadata, "name") ?? "";
  if (key === KIND.secret) return { apiVersion, kind, metadata: { ...pick(object.metadata, ["namespace"]), name } };
  const trim = (Object.hasOwn(TRIMS, key) ? TRIMS[key] : TRIMS[`${groupOf(apiVersion)}/*`]) ?? anyKind;
  return { apiVersion, kind, metadata: { name, ...trimMetadata(object.metadata) }, ...trim(object) };
}
