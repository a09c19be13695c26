import { type Document, isAlias, isCollection, isMap, isNode, isScalar, isSeq } from "yaml";
import { isFields, type KubeObject, textAt } from "@/lib/model/kube";
import { redactManifest } from "@/lib/kube/redact/redact-manifest";
import { scrub } from "@/lib/kube/redact/scrub";
import { MASK } from "@/lib/kube/redact/secret-names";
import { lineEnd, lineStart, parseDocuments, valueAtPath, valueOfDocument } from "./yaml-file";

type Span = readonly [start: number, end: number];

/** A document as the inspector would show it. One that is no Kubernetes object is taken for a chart's values. */
function redacted(value: unknown): unknown {
  if (!isFields(value)) return MASK;
  if (Array.isArray(value.items)) return { ...value, items: value.items.map(redacted) };
  const object: KubeObject = {
    apiVersion: "",
    kind: "",
    ...value,
    metadata: { name: textAt(value, "metadata", "name") ?? "" },
  };
  if (typeof value.kind !== "string" && !Array.isArray(value.resources))
    return redactManifest({ apiVersion: "", kind: "", metadata: { name: "" }, values: value }).values;
  return redactManifest({
    ...object,
    metadata: { ...object.metadata, ...(isFields(value.metadata) ? value.metadata : {}) },
  });
}

function hiddenSpans(node: unknown, shown: unknown, document: Document.Parsed): Span[] {
  if (!isNode(node) || !node.range) return [];
  const whole: Span[] = [[node.range[0], node.range[1]]];
  if (isAlias(node)) {
    // The value stands at the anchor, where it may look harmless.
    const anchored = node.resolve(document);
    return anchored?.range && JSON.stringify(shown ?? MASK).includes(MASK)
      ? [[anchored.range[0], anchored.range[1]]]
      : [];
  }
  if (isScalar(node)) return node.value === null || shown === node.value || shown === "[omitted]" ? [] : whole;
  if (isCollection(node) && typeof shown === "string") return shown === MASK ? whole : [];
  if (isSeq(node)) return node.items.flatMap((item, index) => hiddenSpans(item, valueAtPath(shown, [index]), document));
  return isMap(node)
    ? node.items.flatMap(({ key, value }) => hiddenSpans(value, valueAtPath(shown, [String(key)]), document))
    : [];
}

/** The numbers, from 1, of the lines that hold something that lib/kube/redact would hide. */
export function hiddenLines(text: string): Set<number> {
  const mask = new Uint8Array(text.length);
  const hide = ([start, end]: Span) => mask.fill(1, lineStart(text, start), lineEnd(text, end));
  for (const document of parseDocuments(text)) {
    const value = valueOfDocument(document);
    if (value === undefined) hide([document.range[0], document.range[2]]);
    else hiddenSpans(document.contents, redacted(value), document).forEach(hide);
  }
  // In a file with a Secret, a comment may be a value that was switched off.
  const hasSecret = /\bkind"?:\s*["']?Secret\b/.test(text);
  const hidden = new Set<number>();
  let offset = 0;
  text.split("\n").forEach((line, index) => {
    if (mask[offset] || scrub(line) !== line || (hasSecret && /(^|\s)#/.test(line))) hidden.add(index + 1);
    offset += line.length + 1;
  });
  return hidden;
}
