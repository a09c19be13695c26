import { YamlError } from "@/lib/base/yaml/documents";
import { isFields, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { isNamedObject } from "./format";
import type { DumpDocument } from "./split-dump";

/** One object of a dump. A watch also tells of those that went. */
export interface Dumped {
  object: KubeObject;
  isDeleted?: boolean;
}

const isList = (value: Fields) => "items" in value && (!value.kind || textAt(value, "kind")?.endsWith("List"));

/** The API server's refusal, or a line such as `context: prod` that only looks like YAML. */
const isRemark = (value: Fields) =>
  value.kind === "Status" ||
  (!value.kind && !value.apiVersion && Object.values(value).every((field) => typeof field !== "object"));

function* objectsIn(value: unknown, line: number, place: string): Generator<Dumped> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* objectsIn(item, line, `item ${index + 1} of this list`);
  } else if (isFields(value) && isList(value)) {
    // kubectl writes a List's kind after its items. A query such as `jq {items}` leaves out the apiVersion too.
    if (!value.kind && value.apiVersion)
      throw new YamlError("this list is cut short: its items are not followed by `kind: List`", line);
    // The items of a raw API list, such as a PodList, take their kind from it.
    const inherited = { apiVersion: value.apiVersion, kind: textAt(value, "kind")?.replace(/List$/, "") };
    const items: unknown[] = Array.isArray(value.items) ? value.items : [];
    const whole = items.map((item) => (isFields(item) && !item.kind ? { ...item, ...inherited } : item));
    yield* objectsIn(whole, line, place);
  } else if (isNamedObject(value)) yield { object: value };
  else if (isFields(value) && isNamedObject(value.object))
    yield { object: value.object, isDeleted: value.type === "DELETED" };
  // Skipping it would make a present object count as absent.
  else throw new YamlError(`${place} is not a Kubernetes object; it needs an apiVersion, a kind and a name`, line);
}

/** Throws a YamlError. */
export function objectsOf(documents: readonly DumpDocument[]): Dumped[] {
  return documents.flatMap(({ value, line }) =>
    isFields(value) && !isList(value) && isRemark(value) ? [] : [...objectsIn(value, line, "what begins here")],
  );
}

const versionOf = ({ object }: Dumped) => Number(textAt(object.metadata, "resourceVersion"));

/** Of an object that was saved twice, the later state, in whatever order the files come. */
export function latestOf(dumped: readonly Dumped[]): KubeObject[] {
  const latest = new Map<string, Dumped>();
  for (const entry of dumped) {
    const { namespace = "", name } = entry.object.metadata;
    const key = `${kindKeyOf(entry.object)}/${namespace}/${name}`;
    const known = latest.get(key);
    if (!known || !(versionOf(known) > versionOf(entry))) latest.set(key, entry);
  }
  return [...latest.values()].flatMap(({ object, isDeleted }) => (isDeleted ? [] : object));
}

/** The fields that say when something happened. Others, such as a certificate's `notAfter`, lie in the future. */
const PAST_TIME =
  /^(?:creationTimestamp|last[A-Z]\w*|(?:first|event|start|completion|refresh|renew)?[tT]ime(?:stamp)?|(?:started|finished|reconciled|deployed|observed)At)$/;
const RFC_3339 = /^\d{4}-\d\d-\d\d[T ]/;
const MOST_DEPTH = 8;

function newestIn(value: unknown, key: string, depth: number): number {
  if (typeof value === "string") return RFC_3339.test(value) && PAST_TIME.test(key) ? Date.parse(value) || 0 : 0;
  if (typeof value !== "object" || value === null || depth > MOST_DEPTH) return 0;
  let newest = 0;
  for (const [name, inner] of Object.entries(value))
    if (name !== "spec" && name !== "data" && name !== "annotations")
      newest = Math.max(newest, newestIn(inner, name, depth + 1));
  return newest;
}

/** The latest moment that the objects tell of. */
export function newestTimeOf(objects: readonly KubeObject[]): number | undefined {
  const newest = objects.reduce((most, object) => Math.max(most, newestIn(object, "", 0)), 0);
  return newest > 0 ? newest : undefined;
}
