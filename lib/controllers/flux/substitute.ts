import { isFields, type KubeObject } from "@/lib/model/kube";
import { matchesPattern } from "@/lib/model/selector";

/** The variables of one Kustomization's `postBuild`. */
export interface Variables {
  /** A variable that is set, but to a value that cannot be read, maps to undefined. */
  values: ReadonlyMap<string, string | undefined>;
  /** An input could not be read at all, so any other variable may be set too. */
  open: boolean;
}

export interface Substituted {
  object: KubeObject;
  /** Variables that are not set and have no default. */
  missing: string[];
  /** How many characters the variables came to. */
  characters: number;
}

/** Variables that multiply each other would exhaust memory, and a pattern tried on a long value, time. */
export class TooMuchText extends Error {}

const MOST_CHARACTERS = 4 * 2 ** 20;
const LONGEST_TRIMMED = 4096;

const DEFAULTING = /^:?[-=+?]/;

function trim(value: string, pattern: string, side: "start" | "end", longest: boolean): string {
  if (Math.max(value.length, pattern.length) > LONGEST_TRIMMED) throw new TooMuchText();
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => (longest ? value.length - length : length));
  const cut = (length: number) => (side === "start" ? value.slice(0, length) : value.slice(value.length - length));
  const length = lengths.find((candidate) => matchesPattern(pattern, cut(candidate))) ?? 0;
  return side === "start" ? value.slice(length) : value.slice(0, value.length - length);
}

function replace(value: string, operation: string): string {
  const [, mode, rest = ""] = /^\/([/#%]?)(.*)$/s.exec(operation) ?? [];
  const [from = "", to = ""] = rest.split(/(?<!\\)\//).map((part) => part.replaceAll("\\/", "/"));
  if (mode === "#") return value.startsWith(from) ? to + value.slice(from.length) : value;
  if (mode === "%") return value.endsWith(from) ? value.slice(0, value.length - from.length) + to : value;
  if (mode !== "/") return value.replace(from, () => to);
  const between = value.split(from);
  if (between.length * to.length > MOST_CHARACTERS) throw new TooMuchText();
  return between.join(to);
}

/** `operation` is what follows the name inside the braces. Flux takes `:+` and `:?` for defaults too. */
function operate(value: string, operation: string): string {
  if (DEFAULTING.test(operation)) return value || operation.replace(DEFAULTING, "");
  const [sign = "", second] = operation;
  const doubled = second === sign;
  if (sign === "/") return replace(value, operation);
  if (sign === "#" || sign === "%")
    return trim(value, operation.slice(doubled ? 2 : 1), sign === "#" ? "start" : "end", doubled);
  if (sign === "^" || sign === ",") {
    const head = doubled ? value : value.slice(0, 1);
    return (sign === "^" ? head.toUpperCase() : head.toLowerCase()) + value.slice(head.length);
  }
  if (sign !== ":") return value;
  const [start = 0, length] = operation.slice(1).split(":").map(Number);
  return value.slice(start).slice(0, length);
}

function closingBrace(text: string, open: number): number {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if (text.startsWith("${", at)) depth++;
    else if (text[at] === "}" && --depth === 0) return at;
  }
  return -1;
}

const DEEPEST_NESTING = 20;

interface Tally {
  missing: Set<string>;
  characters: number;
}

function expand(text: string, variables: Variables, tally: Tally, depth = 0): string {
  let result = "";
  let position = 0;
  for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", position)) {
    result += text.slice(position, at);
    const end = text[at + 1] === "{" ? closingBrace(text, at) : at;
    if (end < 0 || depth > DEEPEST_NESTING) return result + text.slice(at);
    position = end + (text[at + 1] === "$" ? 2 : 1);
    const written = text.slice(at, end + 1);
    const [, length, name, operation = ""] = /^\$\{(#?)(\w+)(.*)\}$/s.exec(written) ?? [];
    const value = name && variables.values.get(name);
    if (!name || (value === undefined && (variables.open || variables.values.has(name)))) {
      result += written;
      continue;
    }
    if (value === undefined && !DEFAULTING.test(operation)) tally.missing.add(name);
    const known = value ?? "";
    const put = length ? String(known.length) : operate(known, expand(operation, variables, tally, depth + 1));
    if ((tally.characters += Math.max(put.length, known.length)) > MOST_CHARACTERS) throw new TooMuchText();
    result += put;
  }
  return result + text.slice(position);
}

/** Flux substitutes in YAML text, where kustomize has dropped the quotes, so `replicas: ${n}` becomes a number. */
function retyped(text: string): unknown {
  if (text === "") return null;
  if (text === "true" || text === "false") return text === "true";
  if (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(text)) return Number(text);
  return /^"([^"\\]*)"$/.exec(text)?.[1] ?? text;
}

/** A variable that cannot be read stays as it is written. Throws TooMuchText. */
export function substitute(object: KubeObject, variables: Variables): Substituted {
  const { labels, annotations } = object.metadata;
  const optOut = "kustomize.toolkit.fluxcd.io/substitute";
  if (labels?.[optOut] === "disabled" || annotations?.[optOut] === "disabled")
    return { object, missing: [], characters: 0 };
  const tally: Tally = { missing: new Set(), characters: 0 };
  const inText = (text: string) => expand(text, variables, tally);
  const inFields = (fields: object, each: (value: unknown) => unknown) =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [inText(key), each(value)]));
  const walk = (value: unknown, isText = false): unknown => {
    if (Array.isArray(value)) return value.map((item) => walk(item, isText));
    if (isFields(value)) return inFields(value, (field) => walk(field, isText));
    if (typeof value !== "string") return value;
    return value.startsWith("${") && !isText ? retyped(inText(value)) : inText(value);
  };
  const { apiVersion, kind, metadata, ...rest } = object;
  const head = { apiVersion: inText(apiVersion), kind: inText(kind) };
  const named = { ...inFields(metadata, (field) => walk(field, true)), name: inText(metadata.name) };
  const body = inFields(rest, (field) => walk(field, kind === "ConfigMap"));
  return { object: { ...head, metadata: named, ...body }, missing: [...tally.missing], characters: tally.characters };
}

/** Whether a text still holds a variable that could not be read. */
export function holdsVariable(text: string | undefined): boolean {
  return text?.includes("${") ?? false;
}
