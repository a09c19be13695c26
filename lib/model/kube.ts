/** Kubernetes objects, and readers that tolerate any shape: specs and statuses come from users and operators. */

export interface OwnerReference {
  apiVersion?: string;
  kind: string;
  name: string;
  uid?: string;
}

export interface ObjectMeta {
  /** Empty for a hook that has only `generateName`. */
  name: string;
  generateName?: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  uid?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  ownerReferences?: OwnerReference[];
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  [field: string]: unknown;
}

export type Fields = Record<string, unknown>;

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
  changedAt?: number;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, ...path: string[]): unknown {
  let value = root;
  for (const key of path) {
    if (!isFields(value)) return undefined;
    value = value[key];
  }
  return value;
}

export function textAt(root: unknown, ...path: string[]): string | undefined {
  const value = valueAt(root, ...path);
  return typeof value === "string" ? value : undefined;
}

export function numberAt(root: unknown, ...path: string[]): number | undefined {
  const value = valueAt(root, ...path);
  return typeof value === "number" ? value : undefined;
}

export function flagAt(root: unknown, ...path: string[]): boolean | undefined {
  const value = valueAt(root, ...path);
  return typeof value === "boolean" ? value : undefined;
}

export function fieldsAt(root: unknown, ...path: string[]): Fields | undefined {
  const value = valueAt(root, ...path);
  return isFields(value) ? value : undefined;
}

const NOTHING: readonly never[] = [];

/** The maps in the list at a path; other items are skipped. */
export function itemsAt(root: unknown, ...path: string[]): readonly Fields[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value.filter(isFields) : NOTHING;
}

/** The strings in the list at a path; other items are skipped. */
export function textsAt(root: unknown, ...path: string[]): readonly string[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : NOTHING;
}

/** A timestamp as milliseconds since the epoch, the unit of every time in the model. */
/** Go's zero time, and the 1970 that a CRD gives a default condition, both mean that it has not happened. */
export function timeAt(root: unknown, ...path: string[]): number | undefined {
  const time = Date.parse(textAt(root, ...path) ?? "");
  return time > 0 ? time : undefined;
}

export function conditionsOf(object: KubeObject): Condition[] {
  return itemsAt(object, "status", "conditions").map((entry) => ({
    type: textAt(entry, "type") ?? "",
    status: textAt(entry, "status") ?? "",
    reason: textAt(entry, "reason"),
    message: textAt(entry, "message"),
    observedGeneration: numberAt(entry, "observedGeneration"),
    changedAt: timeAt(entry, "lastTransitionTime"),
  }));
}

export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type === type);
}

export function groupOf(apiVersion: string): string {
  const slash = apiVersion.indexOf("/");
  return slash < 0 ? "" : apiVersion.slice(0, slash);
}

export function apiVersionOf(group: string, version: string): string {
  return group ? `${group}/${version}` : version;
}

export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf("/") + 1);
}

/** Whether labels satisfy a LabelSelector. An absent or empty selector matches everything. */
export function matchesSelector(selector: unknown, labels: Readonly<Record<string, string>> = {}): boolean {
  const wanted = Object.entries(fieldsAt(selector, "matchLabels") ?? {});
  if (wanted.some(([key, value]) => labels[key] !== value)) return false;
  return itemsAt(selector, "matchExpressions").every((expression) => {
    const value = labels[textAt(expression, "key") ?? ""];
    const listed = value !== undefined && textsAt(expression, "values").includes(value);
    const operator = textAt(expression, "operator");
    if (operator === "Exists") return value !== undefined;
    if (operator === "DoesNotExist") return value === undefined;
    return operator === "NotIn" ? !listed : listed;
  });
}
