import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { isFields } from "@/lib/model/kube";
import { Unpatchable } from "../unpatchable";
import {
  indentBy,
  insertLines,
  lineEnd,
  lineStart,
  parseDocuments,
  type Path,
  valueAtPath,
  valueOfDocument,
  withLineEndsOf,
  yamlLike,
} from "./yaml-file";

/** Where a node stands: the column of the key or dash that holds it, and whether that is inside brackets. */
interface Setting {
  column: number;
  inFlow: boolean;
  /** Text whose indentation and quotes new lines follow. */
  style: string;
}

const rangeOf = (node: unknown) => (isNode(node) && node.range) || ([0, 0, 0] as const);

const unsafeEdit = () =>
  new Unpatchable("its YAML is written in a way that cannot be edited safely, such as with an anchor");

/**
 * Sets one value and changes no other character. An index past the end of a list appends. A path that goes on through
 * a string edits the YAML inside that string.
 */
export function setValue(text: string, documentIndex: number, path: Path, value: unknown, style = text): string {
  const document = parseDocuments(text)[documentIndex];
  const before = document ? valueOfDocument(document) : null;
  if (before === undefined) throw new Unpatchable("it is not valid YAML");
  for (let depth = 1; depth < path.length; depth++) {
    const inner = valueAtPath(before, path.slice(0, depth));
    if (typeof inner === "string")
      return setValue(text, documentIndex, path.slice(0, depth), setValue(inner, 0, path.slice(depth), value), style);
  }
  const edited =
    before === null
      ? insertLines(text, text.length, yamlLike(style, withValue(null, path, value)))
      : splice(text, document?.contents, path, value, { column: 0, inFlow: false, style });
  // Anchors, merge keys and odd layouts can make an edit mean more or less than it says.
  const after = valueOfDocument(parseDocuments(edited)[documentIndex]);
  if (fingerprint(after) !== fingerprint(withValue(before, path, value))) throw unsafeEdit();
  return edited;
}

function fingerprint(value: unknown): string {
  return JSON.stringify(value, (_, field: unknown) => (typeof field === "string" ? field.trimEnd() : field));
}

export function withValue(root: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValue(valueAtPath(root, [step]), rest, value);
  if (typeof step === "string") return { ...(isFields(root) ? root : {}), [step]: child };
  return (Array.isArray(root) ? root : []).toSpliced(step, 1, child);
}

function isVacant(node: unknown): boolean {
  return isScalar(node) ? node.value === null : isCollection(node) && node.items.length === 0;
}

function splice(text: string, node: unknown, path: Path, value: unknown, setting: Setting): string {
  const [step, ...rest] = path;
  if (isNode(node) && (step === undefined || isVacant(node)))
    return replace(text, node, withValue(null, path, value), setting);
  if (step === undefined || !(isMap(node) || isSeq(node))) throw unsafeEdit();
  const [start] = rangeOf(node);
  const column = text.slice(lineStart(text, start), start).replace("\uFEFF", "").length;
  const child = isMap(node) ? node.items.find(({ key }) => String(key) === step)?.value : node.items[Number(step)];
  if (child) return splice(text, child, rest, value, { column, inFlow: node.flow === true, style: setting.style });
  const addition = withValue(null, path, value);
  if (node.flow) return addToFlow(text, node, addition);
  return insertLines(text, lineEnd(text, contentEnd(node)), indentBy(column, yamlLike(setting.style, addition)));
}

/** The end of a node's last value, before any comment that follows it. */
function contentEnd(node: unknown): number {
  if (isPair(node)) return contentEnd(isScalar(node.value) && node.value.source === "" ? node.key : node.value);
  return isCollection(node) && !node.flow ? contentEnd(node.items.at(-1)) : rangeOf(node)[1];
}

function addToFlow(text: string, node: YAMLMap | YAMLSeq, addition: unknown): string {
  const last = node.items.at(-1);
  const [start] = rangeOf(isPair(last) ? last.key : last);
  const margin = text.slice(lineStart(text, start), start);
  const gap = margin.trim() === "" ? withLineEndsOf(text, `\n${margin}`) : " ";
  const entry = JSON.stringify(addition, null, 1)
    .slice(1, -1)
    .replace(/(?<!\s)\s*\n\s*/g, " ")
    .trim();
  return `${text.slice(0, contentEnd(last))},${gap}${entry}${text.slice(contentEnd(last))}`;
}

function replace(text: string, node: Node, value: unknown, { column, inFlow, style }: Setting): string {
  const [start, end] = rangeOf(node);
  if (isScalar(node) && node.type === "BLOCK_LITERAL" && typeof value === "string")
    return replaceBlock(text, node, value, column);
  if (inFlow) return text.slice(0, start) + JSON.stringify(value) + text.slice(end);
  const [head = "", ...body] = yamlLike(style, { key: value }).slice("key:".length).split("\n");
  const lineTail = text.slice(end, lineEnd(text, end));
  const first =
    text.slice(0, start).replace(/(?<! ) *$/, "") + quotedAs(node, head, value) + lineTail.replace(/^#/, " #");
  const rest = text.slice(lineEnd(text, end));
  return body.join("") === ""
    ? first + rest
    : insertLines(first + rest, first.length, indentBy(column, body.join("\n")));
}

function quotedAs(node: Node, written: string, value: unknown): string {
  if (!isScalar(node) || typeof value !== "string" || !/^[\w=,+-]*$/.test(value)) return written;
  return node.type === "QUOTE_SINGLE" ? ` '${value}'` : node.type === "QUOTE_DOUBLE" ? ` "${value}"` : written;
}

function replaceBlock(text: string, node: Scalar, value: string, column: number): string {
  const [start, end] = rangeOf(node);
  const bodyStart = lineEnd(text, start + 1);
  const body = text.slice(bodyStart, end);
  const indent = /^ +(?=\S)/m.exec(body)?.[0].length ?? column + 2;
  const bodyEnd = lineEnd(text, bodyStart + body.trimEnd().length);
  return insertLines(
    text.slice(0, bodyStart) + text.slice(bodyEnd),
    bodyStart,
    indentBy(indent, `${value.trimEnd()}\n`),
  );
}
