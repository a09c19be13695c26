import { posix } from "node:path";
import { isSyncWorkload } from "@/lib/controllers/argocd/settings/workloads";
import type { KnownCluster } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, isFields, itemsAt, textAt, textsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import type { Manifest, Rendering, UnreadPart } from "@/lib/model/rendering";
import { SETTINGS_CONFIG_MAPS } from "@/lib/kube/redact/argo-settings";
import { unlessBroken } from "@/server/base/source-errors";
import { parentPath, pathInside } from "@/server/base/files/tree";
import { KUSTOMIZATION_FILES, listOf } from "../../parse/kustomization";
import { readDocuments, readFields } from "../../parse/read-fields";
import type { Scan } from "../../parse/scan";

const MENTIONS_SETTINGS = /argocd-cm|kind["']?\s*:\s*["']?ArgoCD|application-controller/;
const MENTIONS_CHART_SETTINGS = /^[ \t]*(configs|server):/m;

function isSetting(object: KubeObject): boolean {
  const kind = kindKeyOf(object);
  if (kind === KIND.configMap) return SETTINGS_CONFIG_MAPS.includes(object.metadata.name);
  return kind === KIND.argoCd || isSyncWorkload(object);
}

function pairsOf(lines: readonly string[]): [string, string][] {
  return lines.flatMap((line) => {
    const [, key, value = ""] = /^([^=#]+)=(.*)$/s.exec(line) ?? [];
    return key ? [[key, value.replace(/^"(.*)"$/s, "$1")]] : [];
  });
}

/** What a kustomization puts into one ConfigMap. Its base, Argo CD's install manifest, is usually remote. */
function dataFor(name: string, kustomization: Fields, read: (path: string) => string): Fields {
  const generated = itemsAt(kustomization, "configMapGenerator")
    .filter((generator) => generator.name === name)
    .flatMap((generator) => [
      ...pairsOf([
        ...textsAt(generator, "literals"),
        ...textsAt(generator, "envs").flatMap((path) => read(path).split(/\r?\n/)),
      ]),
      ...textsAt(generator, "files").map((entry) => [
        posix.basename(entry.split("=")[0] ?? ""),
        read(entry.slice(entry.indexOf("=") + 1)),
      ]),
    ]);
  const patched = [...itemsAt(kustomization, "patches"), ...itemsAt(kustomization, "patchesJson6902")].flatMap(
    (entry): [string, unknown][] => {
      const inline = textAt(entry, "patch");
      const [patch] = readDocuments(inline ?? read(textAt(entry, "path") ?? ""));
      if ((textAt(entry, "target", "name") ?? textAt(patch, "metadata", "name")) !== name) return [];
      // A patch file that names the ConfigMap is found by itself, with its line.
      if (isFields(patch))
        return inline || textAt(patch, "metadata", "name") !== name
          ? Object.entries(fieldsAt(patch, "data") ?? {})
          : [];
      return listOf(patch)
        .filter(isFields)
        .flatMap(({ path, value }): [string, unknown][] => {
          if (path === "/data" && isFields(value)) return Object.entries(value);
          return String(path).startsWith("/data/") && value !== undefined ? [[String(path).slice(6), value]] : [];
        });
    },
  );
  return Object.fromEntries([...generated, ...patched]) as Fields;
}

function settingsInKustomization(scan: Scan, file: string): Manifest[] {
  const kustomization = readFields(scan.tree, file);
  const read = (path: string) => scan.text(pathInside(parentPath(file), path));
  return SETTINGS_CONFIG_MAPS.flatMap((name) => {
    const data = dataFor(name, kustomization, read);
    const object = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name, namespace: textAt(kustomization, "namespace") },
      data,
    };
    return Object.keys(data).length > 0 ? [{ object, source: { file, generated: true } }] : [];
  });
}

function settingsInValues(scan: Scan, file: string): UnreadPart[] {
  const written = readFields(scan.tree, file);
  const holdsSettings = (values: unknown): values is Fields =>
    Boolean(fieldsAt(values, "configs", "cm") ?? fieldsAt(values, "configs", "params")) ||
    Object.keys(fieldsAt(values, "server", "config") ?? {}).some((key) => key.startsWith("resource."));
  const releases = itemsAt(written, "helmCharts").map((chart) => chart.valuesInline);
  return [written, ...Object.values(written), ...releases].filter(holdsSettings).map((values) => ({
    type: "chart",
    name: "argo-cd",
    values,
    reason: "No unit reads these values.",
    source: { file },
  }));
}

/** Argo CD's settings in the files that are not passed over. */
export function findSettings(
  scan: Scan,
  isPassedOver: (file: string) => boolean,
): Pick<Rendering, "settings" | "settingCharts"> {
  const settings: Manifest[] = [];
  const settingCharts: UnreadPart[] = [];
  for (const file of scan.files) {
    if (isPassedOver(file)) continue;
    const text = scan.text(file);
    const inObjects = MENTIONS_SETTINGS.test(text);
    const inValues = MENTIONS_CHART_SETTINGS.test(text);
    if (inValues) settingCharts.push(...(unlessBroken(() => settingsInValues(scan, file)) ?? []));
    if (!inObjects) continue;
    if (KUSTOMIZATION_FILES.includes(posix.basename(file)))
      settings.push(...(unlessBroken(() => settingsInKustomization(scan, file)) ?? []));
    else settings.push(...scan.parsed(file).manifests.filter(({ object }) => isSetting(object)));
  }
  return { settings, settingCharts };
}

/** The destinations that plain cluster Secrets register, wherever they are. */
export function findClusters(scan: Scan): KnownCluster[] {
  return scan.files
    .filter((file) => scan.text(file).includes("argoproj.io/secret-type"))
    .flatMap((file) => scan.parsed(file).clusters ?? [])
    .filter(({ name, server = "" }) => !/\{\{|\$/.test(name + server));
}
