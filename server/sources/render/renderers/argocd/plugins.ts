import type { Config } from "@/lib/model/config";
import { fieldsAt, isFields, textAt, textsAt } from "@/lib/model/kube";
import { unlessBroken } from "@/server/base/source-errors";
import { readDocuments } from "../../parse/read-fields";
import type { Scan } from "../../parse/scan";

const ONLY_KUSTOMIZE = /^((\/bin\/)?(ba)?sh -c )?kustomize build( (\.|--enable-helm|--load-restrictor[= ]\w+))*$/;

function isOnlyKustomize(spec: unknown): boolean {
  const command = [...textsAt(spec, "generate", "command"), ...textsAt(spec, "generate", "args")].join(" ");
  return !fieldsAt(spec, "init") && ONLY_KUSTOMIZE.test(command.trim().replace(/\s+/g, " "));
}

/** Plugins by name: a ConfigManagementPlugin, one inside a ConfigMap, or those in the argo-cd chart's values. */
function pluginsIn(document: unknown): [name: string, spec: unknown][] {
  if (!isFields(document)) return [];
  if (document.kind === "ConfigManagementPlugin") {
    const version = textAt(document, "spec", "version");
    return [[[textAt(document, "metadata", "name"), version].filter(Boolean).join("-"), document.spec]];
  }
  const embedded = Object.values(fieldsAt(document, "data") ?? {})
    .map(String)
    .filter((text) => text.includes("ConfigManagementPlugin"))
    .flatMap((text) => readDocuments(text).flatMap(pluginsIn));
  const values = [document, ...Object.values(document)];
  return [
    ...embedded,
    ...values.flatMap((entry) => Object.entries(fieldsAt(entry, "configs", "cmp", "plugins") ?? {})),
  ];
}

/** The plugins that the repository itself defines as nothing but `kustomize build`. */
export function findPlugins(scan: Scan): Config["plugins"] {
  const defined = scan.files
    .filter((file) => scan.text(file).includes("generate:") && scan.text(file).includes("kustomize"))
    .flatMap((file) => unlessBroken(() => readDocuments(scan.text(file)).flatMap(pluginsIn)) ?? []);
  const others = new Set(defined.filter(([, spec]) => !isOnlyKustomize(spec)).map(([name]) => name));
  return Object.fromEntries(defined.filter(([name]) => !others.has(name)).map(([name]) => [name, "kustomize"]));
}
