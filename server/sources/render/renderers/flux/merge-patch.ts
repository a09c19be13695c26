import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { parseManifests } from "@/lib/kube/manifests";
import {
  fieldsAt,
  groupOf,
  isFields,
  matchesSelector,
  versionOf,
  type Fields,
  type KubeObject,
} from "@/lib/model/kube";
import { readsPlainly } from "./plain-reading";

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

/** Kustomize takes each name for a regular expression. Only those with no other sign than a dot are tested here. */
function testOf([field, wanted]: [string, unknown]): Test | undefined {
  if (typeof wanted !== "string") return undefined;
  if (field === "labelSelector") return labelTest(wanted);
  const read = Object.hasOwn(IDENTITY, field) && /^[\w.-]+$/.test(wanted) ? IDENTITY[field] : undefined;
  const pattern = read && new RegExp(`^${wanted}$`);
  return pattern && ((object) => pattern.test(read(object)));
}

/** A null deletes, in the patch and in its target alike, and a key such as `$patch` is a directive. */
function isPlain(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlain);
  return isFields(value) ? Object.entries(value).every(([key, one]) => key[0] !== "$" && isPlain(one)) : value !== null;
}

/** Without a schema, maps are merged and lists are replaced. Undefined where the two differ in shape. */
function merged(target: unknown, patch: unknown): unknown {
  if (target === undefined) return patch;
  // A value takes on the quotes of the one that it replaces, and with them its type.
  if (typeof target !== typeof patch || Array.isArray(target) !== Array.isArray(patch)) return undefined;
  if (!isFields(target) || !isFields(patch)) return patch;
  const own = (key: string) => (Object.hasOwn(target, key) ? target[key] : undefined);
  const changed = Object.entries(patch).map(([key, value]) => [key, merged(own(key), value)] as const);
  return changed.some(([, value]) => value === undefined) ? undefined : { ...target, ...Object.fromEntries(changed) };
}

/** The fields that a patch sets. Kustomize keeps each target's own kind and name. */
function changesIn(text: string): Fields | undefined {
  const parsed = parseManifests(text, { file: "" });
  const [patch, ...more] = parsed.manifests.map(({ object }) => object);
  // A Secret is parsed without its values.
  if (!patch || patch.kind === "Secret" || more.length > 0) return undefined;
  if (!readsPlainly(parsed, text) || !isPlain(patch)) return undefined;
  // Kustomize trims a patch's text, and with it the last line break of a block.
  if (JSON.stringify(patch).includes('\\n"')) return undefined;
  const { apiVersion, kind, metadata, ...changes } = patch;
  return apiVersion && kind && Object.keys(metadata).join() === "name" ? changes : undefined;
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
