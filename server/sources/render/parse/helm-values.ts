import { isFields, type Fields } from "@/lib/model/kube";
import { Broken } from "@/server/base/source-errors";

/** Each assignment copies what it passes through, and an index fills a list up to itself. */
const MOST_ASSIGNMENTS = 1000;
const MAX_INDEX = 1000;

function define(target: object, key: string | number, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Later layers win. Maps are merged, and everything else is replaced. No layer is changed. */
export function mergeValues(...layers: readonly Fields[]): Fields {
  const merged: Fields = {};
  for (const layer of layers)
    for (const [key, value] of Object.entries(layer)) {
      const earlier = Object.hasOwn(merged, key) ? merged[key] : undefined;
      define(merged, key, isFields(earlier) && isFields(value) ? mergeValues(earlier, value) : value);
    }
  return merged;
}

function splitUnescaped(text: string, separator: string): string[] {
  const pieces = [""];
  let inList = false;
  let previous = "";
  for (const [token] of text.matchAll(/\\.|./gs)) {
    const current = pieces.pop() ?? "";
    if (token === "}" || (token === "{" && previous === "=")) inList = token === "{";
    previous = token;
    if (token === separator && !inList) pieces.push(current, "");
    else pieces.push(current + token);
  }
  return pieces;
}

const unescape = (text: string) => text.replace(/\\(.)/gs, "$1");

function withValue(node: unknown, steps: readonly (string | number)[], value: unknown): unknown {
  const [step, ...rest] = steps;
  if (step === undefined) return value;
  const copy =
    typeof step === "number"
      ? [...(Array.isArray(node) ? (node as unknown[]) : [])]
      : { ...(isFields(node) ? node : {}) };
  define(copy, step, withValue(Object.getOwnPropertyDescriptor(copy, step)?.value, rest, value));
  return copy;
}

/** A copy of `values` with one value set, at a path as `--set` writes it: `a.b[0].c\.d`. */
export function setValue(values: Fields, path: string, value: unknown): Fields {
  const steps = splitUnescaped(path, ".")
    .slice(0, 30)
    .flatMap((piece) => {
      const [name = "", ...indexes] = piece.split(/\[(?=\d+\])/, 30);
      return [unescape(name), ...indexes.map((index) => parseInt(index))];
    });
  if (steps.reduce((sum: number, step) => sum + (typeof step === "number" ? step : 0), 0) > MAX_INDEX)
    throw new Broken(`The name of a Helm parameter has an index over ${MAX_INDEX}.`);
  return withValue(values, steps, value) as Fields;
}

const LARGEST_INT64 = 2n ** 63n - 1n;

function typed(text: string): unknown {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return /^(0|[-+]\d{1,19}|[1-9]\d{0,18})$/.test(text) && BigInt(text) <= LARGEST_INT64 ? Number(text) : text;
}

/** One `path=text` of a `--set`. */
export interface Assignment {
  path: string;
  /** As it is written. */
  text: string;
  /** Undefined where there is no `=`. */
  value: unknown;
  /** Set for a list: `{a,b}`. */
  items?: Pick<Assignment, "text" | "value">[];
}

/** Reads the argument of `--set`, or of `--set-string`. */
export function parseAssignments(assignments: string, asString = false): Assignment[] {
  const read = (text: string) => ({ text, value: asString ? unescape(text) : typed(unescape(text)) });
  const each = splitUnescaped(assignments, ",").filter(Boolean);
  if (each.length > MOST_ASSIGNMENTS) throw new Broken(`A Helm parameter sets over ${MOST_ASSIGNMENTS} values.`);
  return each.map((assignment) => {
    const [path = "", ...rest] = splitUnescaped(assignment, "=");
    const text = assignment.slice(path.length + 1);
    if (rest.length === 0) return { path, text, value: undefined };
    if (!text.startsWith("{") || !text.endsWith("}")) return { path, ...read(text) };
    const items = splitUnescaped(text.slice(1, -1), ",").map(read);
    return { path, text, value: items.map(({ value }) => value), items };
  });
}

export function applySet(values: Fields, assignments: string, asString = false): Fields {
  return parseAssignments(assignments, asString).reduce(
    (result, { path, value }) => (value === undefined ? result : setValue(result, path, value)),
    values,
  );
}
