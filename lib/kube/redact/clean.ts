/** Two ways to thin a tree: keep all but the places where secrets go, or keep only references and switches. */
import { isFields, type Fields } from "@/lib/model/kube";
import { asksForInjection } from "../injection";
import { mapFields, mapItems, MAX_DEPTH, unlessEmpty } from "./fields";
import { reduceNamedValue, reduceValues, reduceValuesText } from "./helm-values";
import { knownAnnotations } from "./metadata";
import { trimPodSpec } from "./pods";
import { scrub } from "./scrub";
import { namesSecret } from "./secret-names";

/** Free-form payloads, and bulk that nothing reads. */
const PAYLOADS = new Set(
  (
    "data stringData binaryData encryptedData manifest manifests patch patchesStrategicMerge templatePatch jsonnet " +
    "info elements elementsYaml input outputs atProvider connectionDetails args command script headers httpHeaders " +
    "schema icon description specDescriptors statusDescriptors relatedImages additionalPrinterColumns properties " +
    "containerID imageID lastProbeTime"
  ).split(" "),
);
const VALUES = new Set(["values", "valuesObject", "helmValues", "substitute"]);
/** CEL, which scrubbing would break. */
const EXPRESSIONS = new Set(["healthCheckExprs", "readyExpr", "matchConditions"]);
const MAX_TEXT = 8192;

function cleanText(text: string): string {
  const safe = scrub(text);
  return safe.length > MAX_TEXT ? `${safe.slice(0, MAX_TEXT / 2)} … ${safe.slice(4 - MAX_TEXT / 2)}` : safe;
}

function cleanField(parent: Fields, value: unknown, key: string, depth: number): unknown {
  if (value === null || PAYLOADS.has(key)) return undefined;
  if (key === "value") return reduceNamedValue(parent, value);
  if (typeof value === "string") {
    if (key === "caBundle") return value && "present";
    if (VALUES.has(key)) return JSON.stringify(reduceValuesText(value));
    if (EXPRESSIONS.has(key)) return value;
    return namesSecret(key) || key === "string" ? undefined : cleanText(value);
  }
  if (typeof value !== "object") return typeof value === "number" && namesSecret(key) ? undefined : value;
  if (EXPRESSIONS.has(key)) return value;
  if (Array.isArray(value)) return key === "array" ? undefined : clean(value, depth);
  if (VALUES.has(key) || key === "env" || key === "map" || key === "parameters") return reduceValues(value);
  if (key === "labels" || key === "matchLabels" || key === "selector") return value;
  return key === "annotations" || key === "commonAnnotations" ? knownAnnotations(value) : clean(value, depth);
}

function isPodSpec(value: Fields): boolean {
  return Array.isArray(value.containers);
}

/** Keeps all of a status, or of a tree whose shape is known, but the places where secrets go. */
export function clean(value: unknown, depth = 0): unknown {
  if (typeof value === "string") return cleanText(value);
  if (depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) return mapItems(value, (item) => clean(item, depth + 1));
  if (!isFields(value)) return value;
  if (isPodSpec(value)) return trimPodSpec(value);
  return mapFields(value, (field, key) => cleanField(value, field, key, depth + 1));
}

const REFERENCE =
  /(?:Refs?|Names?|Namespace|Class|Policy|Policies)$|^(?:name|namespace|kind|group|apiGroup|apiVersion|type|state|schedule|dependsOn)$/;
const HEALTH_NUMBER = /[rR]eplicas$|^(?:partition|completions|parallelism|backoffLimit|instances)$|DeadlineSeconds$/;

function referenceField(value: unknown, key: string, depth: number): unknown {
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return HEALTH_NUMBER.test(key) ? value : undefined;
  if (typeof value === "string")
    return REFERENCE.test(key) && !/^user_?name$/i.test(key) ? cleanText(value) : undefined;
  if (depth > MAX_DEPTH || PAYLOADS.has(key) || VALUES.has(key) || key === "env") return undefined;
  if (Array.isArray(value)) return unlessEmpty(mapItems(value, (item) => referenceField(item, key, depth + 1)));
  if (key === "annotations")
    return unlessEmpty(mapFields(value, (text, name) => (asksForInjection(name, text) ? "true" : undefined)));
  if (key === "labels" || key === "selector") return isFields(value) ? clean(value, depth) : undefined;
  return unlessEmpty(referencesIn(value, depth + 1));
}

/** Keeps of a spec of any shape what it refers to, its Pod templates, and what pauses or scales it. */
export function referencesIn(spec: unknown, depth = 0): Fields {
  if (isFields(spec) && isPodSpec(spec)) return trimPodSpec(spec);
  return mapFields(spec, (value, key) => referenceField(value, key, depth));
}
