import { isSyncWorkload } from "./workloads";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, textsAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf, makeRef, type Ref, type Source } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import type { ArgoInstance, ArgoVersion } from "./model";
import { versionOfImage, versionOfTag } from "./version";

export const SETTINGS_NAME = "argocd-cm";
export const PARAMETERS_NAME = "argocd-cmd-params-cm";
export const USUAL_NAMESPACE = "argocd";

/** An object that holds settings, with those settings as the keys of `argocd-cm`. */
export interface Carrier extends NonNullable<ArgoInstance["carrier"]> {
  data: Fields;
}

/** What one object or chart tells about the Argo CD in its namespace. */
export interface Clue {
  namespace?: string;
  carrier?: Carrier;
  version?: ArgoVersion;
  url?: string;
  progressiveSyncs?: boolean;
  applicationNamespaces?: readonly string[];
}

/** Progressive syncs are turned on by a flag, or by a variable whose value is written out. */
const TURNS_ON_PROGRESSIVE_SYNCS = /--enable-progressive-syncs(?!=false)|ENABLE_PROGRESSIVE_SYNCS","value":"true"/;
const turnsOnProgressiveSyncs = (value: unknown) => TURNS_ON_PROGRESSIVE_SYNCS.test(JSON.stringify(value ?? ""));

function parameterClue(parameters: Fields = {}): Clue {
  return {
    progressiveSyncs: String(parameters["applicationsetcontroller.enable.progressive.syncs"]) === "true",
    applicationNamespaces: textAt(parameters, "application.namespaces")?.match(/[^,\s]+/g) ?? undefined,
  };
}

/** The keys that the operator writes for an ArgoCD resource. `extraConfig` is copied in last, and wins. */
function operatorData(spec: Fields = {}): Fields {
  const data: Fields = {
    "resource.customizations": spec.resourceCustomizations,
    "resource.exclusions": spec.resourceExclusions,
    "resource.inclusions": spec.resourceInclusions,
  };
  for (const entry of itemsAt(spec, "resourceHealthChecks")) {
    const suffix = [textAt(entry, "group"), textAt(entry, "kind")].filter(Boolean).join("_");
    data[`resource.customizations.health.${suffix}`] = entry.check;
  }
  return { ...data, ...fieldsAt(spec, "extraConfig") };
}

function operatorClue(object: KubeObject, ref: Ref, source?: Source): Clue {
  const host = textAt(object, "status", "host");
  return {
    carrier: { ref, form: "argocd-resource", source, data: operatorData(fieldsAt(object, "spec")) },
    version: versionOfTag(textAt(object, "spec", "version")),
    url: host && `https://${host}`,
    progressiveSyncs: turnsOnProgressiveSyncs(valueAt(object, "spec", "applicationSet")),
    applicationNamespaces: textsAt(object, "spec", "sourceNamespaces"),
  };
}

function workloadClue(object: KubeObject): Clue | undefined {
  const containers = itemsAt(object, "spec", "template", "spec", "containers");
  if (object.metadata.name.endsWith("applicationset-controller"))
    return turnsOnProgressiveSyncs(containers) ? { progressiveSyncs: true } : undefined;
  if (!isSyncWorkload(object)) return undefined;
  const versions = containers.map((container) => versionOfImage(textAt(container, "image") ?? ""));
  return { version: versions.find(Boolean) ?? versionOfTag(object.metadata.labels?.["app.kubernetes.io/version"]) };
}

function readObject(object: KubeObject, namespace: string, source?: Source): Clue | undefined {
  const { name, labels } = object.metadata;
  switch (kindKeyOf(object)) {
    case KIND.argoCd:
      return operatorClue(object, makeRef("argoproj.io", object.kind, namespace, name), source);
    case KIND.configMap: {
      const data = fieldsAt(object, "data") ?? {};
      if (name === PARAMETERS_NAME) return parameterClue(data);
      if (name !== SETTINGS_NAME) return undefined;
      return {
        carrier: { ref: makeRef("", object.kind, namespace, name), form: "argocd-cm", source, data },
        version: versionOfTag(labels?.["app.kubernetes.io/version"]),
        url: textAt(data, "url"),
      };
    }
    default:
      return workloadClue(object);
  }
}

const TELLING_KINDS = new Set(["ConfigMap", "ArgoCD", "Deployment", "StatefulSet"]);

export function clueOfObject(object: KubeObject, fallbackNamespace?: string, source?: Source): Clue | undefined {
  if (!TELLING_KINDS.has(object.kind)) return undefined;
  const namespace = object.metadata.namespace ?? fallbackNamespace;
  const clue = readObject(object, namespace ?? USUAL_NAMESPACE, source);
  return clue && { ...clue, namespace };
}

export const isArgoCdChart = (name: string) => /(^|\/)argo-?cd$/.test(name);

/** The values of the argo-cd chart, given to it directly or through a chart that wraps it. */
function chartValuesOf({ type, name, values = {} }: UnreadPart): Fields | undefined {
  const wrapped = Object.keys(values).find((key) => isArgoCdChart(key) && fieldsAt(values, key, "configs"));
  if (wrapped) return fieldsAt(values, wrapped);
  return (type === "chart" && isArgoCdChart(name)) || fieldsAt(values, "configs", "cm") ? values : undefined;
}

/** `owner` is the unit that installs the chart, if one does. */
export function clueOfChart(part: UnreadPart, owner?: Ref, fallbackNamespace?: string): Clue | undefined {
  const values = chartValuesOf(part);
  if (!values) return undefined;
  const namespace = textAt(values, "namespaceOverride") || (part.namespace ?? fallbackNamespace);
  const data = { ...fieldsAt(values, "server", "config"), ...fieldsAt(values, "configs", "cm") };
  const ref = owner ?? makeRef("", "ConfigMap", namespace ?? USUAL_NAMESPACE, SETTINGS_NAME);
  const isElsewhere = data.create === false || (part.valuesIncomplete && Object.keys(data).length === 0);
  const { progressiveSyncs, applicationNamespaces } = parameterClue(fieldsAt(values, "configs", "params"));
  const domain = textAt(values, "global", "domain");
  return {
    namespace,
    carrier: isElsewhere ? undefined : { ref, form: "chart-values", source: part.source, data },
    version: versionOfTag(textAt(values, "global", "image", "tag")),
    url: textAt(data, "url") ?? (domain && `https://${domain}`),
    progressiveSyncs:
      progressiveSyncs || turnsOnProgressiveSyncs(values.applicationSet) || (part.valuesIncomplete ? undefined : false),
    applicationNamespaces,
  };
}
