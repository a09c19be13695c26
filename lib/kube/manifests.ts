import type { KnownCluster } from "@/lib/model/config";
import { isFields, type Fields, type KubeObject } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import type { Manifest, RenderFailure } from "@/lib/model/rendering";
import {
  contentLine,
  parseDocument,
  parseWithLines,
  splitDocuments,
  YamlError,
  type DocumentText,
} from "@/lib/base/yaml/documents";
import { registeredCluster, withoutValues } from "./secrets";

export interface Parsed {
  manifests: Manifest[];
  failures: RenderFailure[];
  /** The destinations that cluster Secrets among the objects register. */
  clusters?: KnownCluster[];
  /** Where a map first has one key twice, which kubectl takes and Kustomize refuses. */
  repeatedKey?: Source;
}

/** The most failures reported for one file. More would tell nothing new. */
const MOST_FAILURES = 100;

function addFailure(into: Parsed, message: string, source: Source | undefined): void {
  if (into.failures.length < MOST_FAILURES) into.failures.push({ message, source });
}

function isObject(value: Fields): boolean {
  return typeof value.kind === "string" && value.kind !== "" && typeof value.apiVersion === "string";
}

/** Kubernetes reads null as the empty string here, and refuses every other type. */
function stringMapFault(metadata: Fields, field: string): string | undefined {
  const map = metadata[field];
  if (map === undefined) return undefined;
  if (map === null) return void (metadata[field] = undefined);
  if (!isFields(map)) return `metadata.${field} must be a map`;
  for (const key in map) {
    map[key] ??= "";
    if (typeof map[key] !== "string") return `the value of ${key} in metadata.${field} must be a string: quote it`;
  }
  return undefined;
}

function metadataFault(metadata: unknown): string | undefined {
  if (!isFields(metadata)) return "metadata must be a map";
  metadata.name ??= "";
  if (metadata.namespace === null) metadata.namespace = undefined;
  for (const field of ["name", "generateName", "namespace"])
    if (typeof (metadata[field] ?? "") !== "string") return `metadata.${field} must be a string: quote it`;
  return stringMapFault(metadata, "labels") ?? stringMapFault(metadata, "annotations");
}

function itemsOf(value: Fields): unknown[] | undefined {
  if (Array.isArray(value.items)) return value.items;
  return value.items === null && !("spec" in value) && !("status" in value) ? [] : undefined;
}

function addObject(into: Parsed, value: unknown, source: Source | undefined): void {
  if (!isFields(value) || !isObject(value)) {
    addFailure(into, "This is not a Kubernetes object: it needs an apiVersion and a kind.", source);
    return;
  }
  const fault = metadataFault((value.metadata ??= {}));
  const whole = value as KubeObject;
  if (fault) {
    const name = typeof whole.metadata.name === "string" ? ` ${whole.metadata.name}` : "";
    addFailure(into, `${whole.kind}${name}: ${fault}.`, source);
    return;
  }
  const isSecret = whole.kind === "Secret" && !whole.apiVersion.includes("/");
  into.manifests.push({ object: isSecret ? withoutValues(whole) : whole, source });
  const cluster = isSecret ? registeredCluster(whole) : undefined;
  if (cluster) (into.clusters ??= []).push(cluster);
}

/** Checks objects that came from somewhere other than YAML text, and opens Lists. It may fill in their metadata. */
export function manifestsOf(values: readonly unknown[], source?: Source): Parsed {
  const parsed: Parsed = { manifests: [], failures: [] };
  for (const value of values)
    for (const item of (isFields(value) && itemsOf(value)) || [value]) addObject(parsed, item, source);
  return parsed;
}

function addList(into: Parsed, document: DocumentText, at: (line: number) => Source): void {
  const { value, lines } = parseWithLines(document);
  for (const item of (isFields(value) && itemsOf(value)) || [])
    addObject(into, item, at((isFields(item) && lines.get(item)) || contentLine(document)));
}

function addYamlError(into: Parsed, error: unknown, at: (line: number) => Source): void {
  if (!(error instanceof YamlError)) throw error;
  addFailure(into, `Invalid YAML: ${error.message}.`, at(error.line));
}

function addDocument(into: Parsed, document: DocumentText, at: (line: number) => Source): void {
  try {
    const value = parseDocument(document, { onRepeatedKey: (line) => (into.repeatedKey ??= at(line)) });
    if (value === undefined || value === null) return;
    if (isFields(value) && itemsOf(value)) addList(into, document, at);
    else addObject(into, value, at(contentLine(document)));
  } catch (error) {
    addYamlError(into, error, at);
  }
}

/** The objects in one document, for a stream that the caller has split. */
export function manifestsIn(document: DocumentText, source: Source): Parsed {
  const parsed: Parsed = { manifests: [], failures: [] };
  addDocument(parsed, document, (line) => ({ ...source, line }));
  return parsed;
}

/** The objects in a YAML or JSON stream, each with its line and without a Secret's values. Never throws. */
export function parseManifests(text: string, file: Source): Parsed {
  const parsed: Parsed = { manifests: [], failures: [] };
  // Spreading is slow enough to show on a large repository.
  const isBare = Object.keys(file).length === 1;
  const at = (line: number): Source => (isBare ? { file: file.file, line } : { ...file, line });
  try {
    for (const document of splitDocuments(text)) addDocument(parsed, document, at);
  } catch (error) {
    addYamlError(parsed, error, at);
  }
  return parsed;
}
