import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import {
  fieldsAt,
  groupOf,
  isFields,
  matchesSelector,
  textAt,
  versionOf,
  type Fields,
  type KubeObject,
} from "@/lib/model/kube";
import { unlessBroken } from "@/server/base/source-errors";
import { readDocuments } from "@/server/sources/render/parse/read-fields";

const IDENTITY: Record<string, (object: KubeObject) => string> = {
  group: ({ apiVersion }) => groupOf(apiVersion),
  version: ({ apiVersion }) => versionOf(apiVersion),
  kind: ({ kind }) => kind,
  name: ({ metadata }) => metadata.name,
};

type Test = (object: KubeObject) => boolean;

/** One requirement: `key=value`, `key!=value`, `key in (a, b)` or `key notin (a, b)`. */
function labelTest(selector: string): Test | undefined {
  const [, key, sign, value, word, list] =
    /^([\w./-]+)(?: ?(==?|!=) ?([\w.-]+)| (in|notin) ?\(([\w., -]+)\))$/.exec(selector) ?? [];
  if (!key) return undefined;
  const operator = sign === "!=" || word === "notin" ? "NotIn" : "In";
  const values = (value ?? list ?? "").split(",").map((one) => one.trim());
  return ({ metadata }) => matchesSelector({ matchExpressions: [{ key, operator, values }] }, metadata.labels);
}

/** Kustomize takes each name for a regular expression. Only those that are plain text are tested here. */
function testOf([field, wanted]: [string, unknown]): Test | undefined {
  if (typeof wanted !== "string") return undefined;
  if (field === "labelSelector") return labelTest(wanted);
  const read = Object.hasOwn(IDENTITY, field) && /^[\w.-]+$/.test(wanted) ? IDENTITY[field] : undefined;
  return read && ((object) => read(object) === wanted);
}

/** A null deletes, in the patch and in its target alike, and a key such as `$patch` is a directive. */
function isPlain(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlain);
  return isFields(value) ? Object.entries(value).every(([key, one]) => key[0] !== "$" && isPlain(one)) : value !== null;
}

/** Without a schema, maps are merged and lists are replaced. Undefined where the two differ in shape. */
function merged(target: unknown, patch: unknown): unknown {
  if (target === undefined) return patch;
  if (isFields(target) !== isFields(patch) || Array.isArray(target) !== Array.isArray(patch)) return undefined;
  if (!isFields(target) || !isFields(patch)) return patch;
  const own = (key: string) => (Object.hasOwn(target, key) ? target[key] : undefined);
  const changed = Object.entries(patch).map(([key, value]) => [key, merged(own(key), value)] as const);
  return changed.some(([, value]) => value === undefined) ? undefined : { ...target, ...Object.fromEntries(changed) };
}

/** The fields that a patch sets. Kustomize keeps each target's own kind and name. */
function changesIn(text: string): Fields | undefined {
  const [patch, ...more] = unlessBroken(() => readDocuments(text)) ?? [];
  if (!isFields(patch) || more.length > 0 || !isPlain(patch)) return undefined;
  const { apiVersion, kind, metadata, ...changes } = patch;
  const onlyNames = Object.keys(fieldsAt(metadata) ?? {}).join() === "name" && textAt(metadata, "name");
  return apiVersion && kind && onlyNames ? changes : undefined;
}

/**
 * An entry of `patches` as a function, if it is an inline merge patch with a target. The function gives undefined
 * for an object that only kustomize can patch, as one of a built-in kind, whose lists merge by their schema.
 */
export function mergePatch(entry: unknown): ((object: KubeObject) => KubeObject | undefined) | undefined {
  const { patch, target, ...rest } = fieldsAt(entry) ?? {};
  if (typeof patch !== "string" || !isFields(target) || Object.keys(rest).length > 0) return undefined;
  const tests = Object.entries(target).map(testOf);
  const changes = changesIn(patch);
  // A Namespace is also matched by the names that it had before.
  if (target.name && (target.kind ?? "Namespace") === "Namespace") return undefined;
  if (!changes || !tests.every((test) => test !== undefined)) return undefined;
  return (object) => {
    if (!tests.every((test) => test(object))) return object;
    const isSimple = !isKubernetesGroup(groupOf(object.apiVersion)) && isPlain(object);
    return isSimple ? (merged(object, changes) as KubeObject | undefined) : undefined;
  };
}
