import { isAbsolute } from "node:path";
import type { RootConfig } from "@/lib/model/config";
import { isFields, valueAt, type Fields } from "@/lib/model/kube";
import type { WantedValues } from "@/lib/model/rendering";
import { unlessBroken } from "@/server/base/source-errors";
import { childPath } from "@/server/base/files/tree";
import { applySet, mergeValues } from "../parse/helm-values";
import { readDocuments } from "../parse/read-fields";
import { readValues } from "../renderers/tools/root-values";
import type { Scan } from "../parse/scan";

const ACTION = /\{\{-?\s*([^{}]*)\}\}/g;
const REFERENCE = /\.Values((?:\.\w+)+)/g;
/** An action that copes with an empty value. */
const GUARD = /^(else )?(if|with|range)\b(?!.*\b(eq|ne)\b)|\b(default|coalesce|toYaml|toJson|hasKey|dig)\b|^\/\*/s;
/** A chart that hands all its values on does not show which its children need. */
const ALL_VALUES = /to(Yaml|Json) +\$?\.Values[^.\w]|\.Values *\| *to(Yaml|Json)/;
const VALUES_FILE = /^(values[-._].+|.+[-._]values|(values|envs?|environments|clusters)\/[^/]+(\/values)?)\.ya?ml$/;

const templatesOf = (scan: Scan, chart: string) =>
  scan.tree.filesBelow(childPath(chart, "templates")).map((file) => scan.text(file));

/** The keys that templates use as if they were set, and that are empty. */
function emptyKeys(scan: Scan, chart: string, values: Fields): string[] {
  const [used, guarded] = [new Set<string>(), new Set<string>()];
  for (const text of templatesOf(scan, chart))
    for (const [, action = ""] of text.matchAll(ACTION))
      for (const [, key = ""] of action.matchAll(REFERENCE)) (GUARD.test(action) ? guarded : used).add(key.slice(1));
  const isGuarded = (key: string) => [...guarded].some((guard) => `${key}.`.startsWith(`${guard}.`));
  return [...used].filter((key) => (valueAt(values, ...key.split(".")) ?? "") === "" && !isGuarded(key));
}

function valuesOf(scan: Scan, { path, values = [], set = [] }: RootConfig): Fields {
  const texts = [
    scan.text(childPath(path, "values.yaml")),
    ...values.filter((file) => isAbsolute(file) || scan.text(file)).map((file) => readValues(scan.tree, file).text),
  ];
  const merged = mergeValues(...texts.flatMap((text) => readDocuments(text)).filter(isFields));
  return set.reduce((all, assignments) => applySet(all, assignments), merged);
}

/** What a root lacks, if it is a chart that makes units. `isEmpty`: it made none. */
export function wantedValues(scan: Scan, root: RootConfig, isEmpty = false): WantedValues | undefined {
  const { path } = root;
  if (!unlessBroken(() => scan.tree.typeOf(childPath(path, "Chart.yaml")))) return undefined;
  // Which values switch its units on cannot be told, so a chart that made none asks for a whole file.
  const keys = isEmpty ? [] : (unlessBroken(() => emptyKeys(scan, path, valuesOf(scan, root))) ?? []);
  const handsOnAll =
    !root.values?.length && !root.set?.length && templatesOf(scan, path).some((text) => ALL_VALUES.test(text));
  if (keys.length === 0 && !isEmpty && !handsOnAll) return undefined;
  const start = childPath(path, "");
  const isBeside = (file: string) => file.startsWith(start) && VALUES_FILE.test(file.slice(start.length));
  return { chart: path || ".", keys, files: root.values?.length ? [] : scan.files.filter(isBeside) };
}

/** The flags that would give a root chart its values. */
export function valuesHint({ chart, keys, files: [file] }: WantedValues): string {
  const sets = keys.slice(0, 3).map((key) => `--set ${key}=VALUE`);
  if (file !== undefined) return `--root ${chart} --values FILE, such as ${file}`;
  return `--root ${chart} ${keys.length > 0 && keys.length === sets.length ? sets.join(" ") : "--values FILE"}`;
}
