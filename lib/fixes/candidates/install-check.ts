/* Where a health script goes, in each form that an installation of Argo CD takes. */
import type { ArgoInstance } from "@/lib/argocd/settings/model";
import { isFields, itemsAt, textAt, valueAt } from "@/lib/model/kube";
import { kindKey } from "@/lib/model/ref";
import { loadYaml } from "@/lib/yaml/documents";
import type { Draft, Target } from "../draft";
import { Unpatchable } from "../model";
import { setValue, withValue } from "../text/set-value";
import { type Path, valueAtPath, yamlLike } from "../text/yaml-file";

type Carrier = ArgoInstance["carrier"];

/** `kind` may be `*`. */
export interface CheckEntry {
  group: string;
  kind: string;
  script: string;
}

const BLOCK_KEY = "resource.customizations";
const SETTINGS_PATHS = {
  "argocd-cm": ["data"],
  "chart-values": ["configs", "cm"],
  "argocd-resource": ["spec", "extraConfig"],
};
const FORM_NAMES = {
  "argocd-cm": "argocd-cm",
  "chart-values": "the chart's values",
  "argocd-resource": "the ArgoCD resource",
};

/** A ConfigMap's key cannot hold a `*`, so a wildcard goes into the one block that has YAML inside. */
function settingOf(entry: CheckEntry, settings: unknown): [key: string, value: string] {
  if (entry.kind !== "*") return [`${BLOCK_KEY}.health.${entry.group}_${entry.kind}`, entry.script];
  return [BLOCK_KEY, setValue(textAt(settings, BLOCK_KEY) ?? "", 0, [kindKey(entry), "health.lua"], entry.script)];
}

const listItem = ({ group, kind, script }: CheckEntry) => ({ group, kind, check: script });

export function checkSnippet(carrier: Carrier, entry: CheckEntry): string {
  const form = carrier?.form ?? "argocd-cm";
  if (form === "argocd-resource" && entry.kind !== "*")
    return yamlLike("", { spec: { resourceHealthChecks: [listItem(entry)] } });
  const [key, value] = settingOf(entry, undefined);
  return `# In ${FORM_NAMES[form]}\n${yamlLike("", withValue(null, [...SETTINGS_PATHS[form], key], value))}`;
}

export function installCheck(draft: Draft, carrier: Carrier, entry: CheckEntry): void {
  if (!carrier?.source) throw new Unpatchable("Argo CD's settings were not found in this repository.");
  const target: Target = carrier.form === "chart-values" ? { source: carrier.source } : carrier;
  const written = draft.valueOf(target);
  const { path, settings } =
    carrier.form === "chart-values"
      ? chartSettings(written)
      : { path: SETTINGS_PATHS[carrier.form], settings: valueAtPath(written, SETTINGS_PATHS[carrier.form]) };
  const [key, value] = settingOf(entry, settings);
  // What extraConfig holds wins over the list.
  if (carrier.form !== "argocd-resource" || entry.kind === "*" || valueAt(settings, key))
    return draft.set(target, [...path, key], value);
  const list = ["spec", "resourceHealthChecks"];
  const index = itemsAt(written, ...list).findIndex(({ group, kind }) => group === entry.group && kind === entry.kind);
  if (index < 0) draft.append(target, list, listItem(entry));
  else draft.set(target, [...list, index, "check"], entry.script);
}

/** Where a document holds the chart's values. */
function valuesPath(written: unknown): Path {
  if (textAt(written, "kind") === "HelmRelease") return ["spec", "values"];
  if (textAt(written, "kind") === "Application") {
    const index = itemsAt(written, "spec", "sources").findIndex(({ chart }) => chart === "argo-cd");
    const helm = [...(index < 0 ? ["spec", "source"] : ["spec", "sources", index]), "helm"];
    const usesText = valueAtPath(written, [...helm, "values"]) && !valueAtPath(written, [...helm, "valuesObject"]);
    return [...helm, usesText ? "values" : "valuesObject"];
  }
  const charts = itemsAt(written, "helmCharts");
  if (charts.length > 0) return ["helmCharts", charts.findIndex(({ name }) => name === "argo-cd"), "valuesInline"];
  if (valueAt(written, "apiVersion"))
    throw new Unpatchable("No values file of Argo CD's chart was found in this repository.");
  return [];
}

function chartSettings(written: unknown): { path: Path; settings: unknown } {
  const base = valuesPath(written);
  const held = valueAtPath(written, base);
  const values = typeof held === "string" ? loadYaml(held) : held;
  // An umbrella chart keeps them under the name of its dependency.
  const nested = Object.keys(isFields(values) ? values : {}).find((key) => /^argo-?cd$/.test(key));
  const prefix = nested ? [nested] : [];
  const isOldChart = valueAt(values, ...prefix, "server", "config") && !valueAt(values, ...prefix, "configs", "cm");
  const path = [...prefix, ...(isOldChart ? ["server", "config"] : SETTINGS_PATHS["chart-values"])];
  return { path: [...base, ...path], settings: valueAtPath(values, path) };
}
