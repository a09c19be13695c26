/* Where a health script goes, in each form that an installation of Argo CD takes. */
import { BLOCK_KEY, SETTINGS_PATHS } from "../settings/customizations";
import { itemsAt, textAt, valueAt } from "@/lib/model/kube";
import { kindKey } from "@/lib/model/ref";
import type { EditedTree, EditTarget } from "@/lib/kube/editing/edited-tree";
import { setValue, withValue } from "@/lib/kube/editing/text/set-value";
import { yamlLike } from "@/lib/kube/editing/text/yaml-file";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import { type Carrier, chartSettings } from "./chart-values";

/** `kind` may be `*`. */
export interface CheckEntry {
  group: string;
  kind: string;
  script: string;
}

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

export function installCheck(tree: EditedTree, carrier: Carrier, entry: CheckEntry): void {
  if (!carrier?.source) throw new Unpatchable("Argo CD's settings were not found in this repository.");
  const { target, path, settings } =
    carrier.form === "chart-values" ? chartSettings(tree, carrier.source) : objectSettings(tree, carrier, carrier.form);
  const [key, value] = settingOf(entry, settings);
  // What extraConfig holds wins over the list.
  if (carrier.form !== "argocd-resource" || entry.kind === "*" || valueAt(settings, key))
    return tree.set(target, [...path, key], value);
  const list = ["spec", "resourceHealthChecks"];
  const index = itemsAt(tree.valueOf(target), ...list).findIndex(
    ({ group, kind }) => group === entry.group && kind === entry.kind,
  );
  if (index < 0) tree.append(target, list, listItem(entry));
  else tree.set(target, [...list, index, "check"], entry.script);
}

function objectSettings(tree: EditedTree, target: EditTarget, form: keyof typeof SETTINGS_PATHS) {
  const path = SETTINGS_PATHS[form];
  return { target, path, settings: tree.valueOf(target, ...path) };
}
