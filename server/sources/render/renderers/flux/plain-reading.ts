/** Wavegate reads a file as kubectl does. Kustomize has another YAML library, and rules of its own. */
import { byIdentity } from "@/lib/base/collections";
import type { Parsed } from "@/lib/kube/manifests";
import { isFields, itemsAt, type KubeObject } from "@/lib/model/kube";
import { readDocuments } from "@/server/sources/render/parse/read-fields";

/** A bare `yes`, which Kustomize takes for text, or a date, which it rewrites. */
const ODD_SCALAR =
  /(?:^|[:,[{-]|&\S+) *(?:y|n|yes|no|on|off|\d{4}-\d\d?-\d\d?(?:[t ]\d[\d:.z+ -]*)?) *(?:$|[:,\]}#])/im;
/** A key that is no text or that is `items`, as of a list; a tag, a directive, an end mark, a merge key or an endless number. */
const ODD_SYNTAX =
  /(?:^|[{,])[ -]*(?:[+.]?\d[\w.+-]*|true|false|null|~) *:(?: |$)|^["']?items\b|(?:^|[:-] +)!|^%|^\.\.\.|<<|\.(?:inf|nan)\b/im;
/** A template that was left unquoted is a map with a map for its key. */
const DOUBLE_BRACE = /(?:^|[:,[-])\s*\{ *\{/m;
const MAP_AS_KEY = '"[object Object]":';

function hasEmptyItem(value: unknown): boolean {
  if (Array.isArray(value)) return value.some((item) => item === null || hasEmptyItem(item));
  return isFields(value) && Object.values(value).some(hasEmptyItem);
}

/** Kustomize rewrites annotations, acts on some, and refuses a subject whose namespace is blank. */
function isOrdinary(object: KubeObject): boolean {
  const { name, annotations = {} } = object.metadata;
  const isRewritten = ([key, value]: [string, string]) =>
    value === "" || /(config\.kubernetes|config\.k8s)\.io\//.test(key);
  return (
    name !== "" &&
    !object.kind.endsWith("List") &&
    !Object.entries(annotations).some(isRewritten) &&
    !itemsAt(object, "subjects").some(({ namespace }) => namespace === null || namespace === "") &&
    !hasEmptyItem(object)
  );
}

/** Whether Kustomize is known to read the same values from a text that parses, and repeats no key. */
function isPlainYaml(text: string): boolean {
  if (ODD_SCALAR.test(text) || ODD_SYNTAX.test(text)) return false;
  // The text is read again, since a Secret's values are not among the objects.
  return !(DOUBLE_BRACE.test(text) && JSON.stringify(readDocuments(text)).includes(MAP_AS_KEY));
}

const verdicts = byIdentity<Parsed, { isPlain?: boolean }>(() => ({}));

/** Whether Kustomize is known to read the same objects from a file. */
export function readsPlainly(parsed: Parsed, text: string): boolean {
  const { failures, repeatedKey, manifests } = parsed;
  return (verdicts(parsed).isPlain ??=
    failures.length === 0 && !repeatedKey && manifests.every(({ object }) => isOrdinary(object)) && isPlainYaml(text));
}
