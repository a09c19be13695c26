import { dump } from "js-yaml";
import semver from "semver";
import { isFields, type Fields } from "@/lib/model/kube";
import { loadYaml } from "@/lib/base/yaml/documents";
import { TemplateError } from "./template-error";
import {
  checkSize,
  isSame,
  isTrue,
  list,
  map,
  own,
  printed,
  text,
  whole,
  withSortedKeys,
  type TemplateFunction,
} from "./values";

function fail(message: string): never {
  throw new TemplateError(message);
}

function put(target: Fields, key: unknown, value: unknown): Fields {
  return Object.defineProperty(target, printed(key), { value, writable: true, enumerable: true, configurable: true });
}

function index(container: unknown, ...keys: unknown[]): unknown {
  return keys.reduce((parent, key) => {
    if (isFields(parent)) return own(parent, key) ?? (STRING_MAPS.has(parent) ? "" : undefined);
    return typeof key === "number" && key in list(parent) ? list(parent)[key] : fail("the index is out of range");
  }, container);
}

/** Maps that are `map[string]string` in Argo CD, where `index` gives the empty string for a missing key. */
export const STRING_MAPS = new WeakSet<object>();

/** Changes `target`, as Sprig does. Without `overwrites`, only what is empty there is filled. */
export function mergeInto(target: Fields, source: Fields, overwrites: boolean): Fields {
  for (const [key, value] of Object.entries(source)) {
    const earlier = own(target, key);
    if (isFields(earlier) && isFields(value)) put(target, key, mergeInto({ ...earlier }, value, overwrites));
    else if (overwrites || !isTrue(earlier)) put(target, key, value);
  }
  return target;
}

function order(a: unknown, b: unknown): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return text(a) === text(b) ? 0 : text(a) < text(b) ? -1 : 1;
}

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return "invalid";
  if (typeof value === "object") return Array.isArray(value) ? "slice" : "map";
  return typeof value === "number" ? "float64" : typeof value === "boolean" ? "bool" : "string";
}

function steps(start: number, end: number, step: number): number[] {
  const length = step === 0 ? 0 : checkSize(Math.ceil((end - start) / step));
  return Array.from({ length }, (_, position) => start + position * step);
}

const toJson = (value: unknown, space?: number) => JSON.stringify(withSortedKeys(value), undefined, space);
const keyOf = (value: unknown) => toJson(value);
const picked = (from: unknown, keys: unknown[], keeps: boolean) =>
  Object.fromEntries(Object.entries(map(from)).filter(([key]) => keys.includes(key) === keeps));

const FUNCTIONS: Record<string, TemplateFunction> = {
  not: (value) => !isTrue(value),
  eq: (a, ...others) => others.some((b) => isSame(a, b)),
  ne: (a, b) => !isSame(a, b),
  lt: (a, b) => order(a, b) < 0,
  le: (a, b) => order(a, b) <= 0,
  gt: (a, b) => order(a, b) > 0,
  ge: (a, b) => order(a, b) >= 0,
  len: (value) => (typeof value === "string" || Array.isArray(value) ? value.length : Object.keys(map(value)).length),
  index,
  slice: (value, start, end) =>
    (typeof value === "string" ? value : list(value)).slice(whole(start), end === undefined ? end : whole(end)),
  default: (fallback, value) => (isTrue(value) ? value : fallback),
  empty: (value) => !isTrue(value),
  coalesce: (...values) => values.find(isTrue),
  all: (...values) => values.every(isTrue),
  any: (...values) => values.some(isTrue),
  ternary: (yes, no, condition) => (condition === true ? yes : no),
  fail: () => fail("the template stops here"),
  kindOf,
  kindIs: (kind, value) => kindOf(value) === kind,
  deepEqual: isSame,
  deepCopy: withSortedKeys,
  int: whole,
  int64: whole,
  atoi: (value) => whole(text(value)),
  float64: (value) => Number(value) || 0,
  add: (...values) => values.map(whole).reduce((a, b) => a + b, 0),
  add1: (value) => whole(value) + 1,
  sub: (a, b) => whole(a) - whole(b),
  mul: (...values) => values.map(whole).reduce((a, b) => a * b, 1),
  div: (a, b) => Math.trunc(whole(a) / (whole(b) || fail("it divides by zero"))),
  mod: (a, b) => whole(a) % (whole(b) || fail("it divides by zero")),
  max: (...values) => Math.max(...values.map(whole)),
  min: (...values) => Math.min(...values.map(whole)),
  until: (end) => steps(0, whole(end), Math.sign(whole(end))),
  untilStep: (start, end, step) => steps(whole(start), whole(end), whole(step)),
  list: (...values) => values,
  first: (values) => list(values)[0],
  last: (values) => list(values).at(-1),
  rest: (values) => list(values).slice(1),
  initial: (values) => list(values).slice(0, -1),
  append: (values, value) => [...list(values), value],
  prepend: (values, value) => [value, ...list(values)],
  concat: (...lists) => lists.flatMap(list),
  reverse: (values) => list(values).toReversed(),
  uniq: (values) => [...new Map(list(values).map((value) => [keyOf(value), value])).values()],
  without: (values, ...unwanted) => list(values).filter((value) => !unwanted.some((other) => isSame(value, other))),
  has: (wanted, values) =>
    list(values ?? [])
      .map(keyOf)
      .includes(keyOf(wanted)),
  compact: (values) => list(values).filter(isTrue),
  sortAlpha: (values) => list(values).map(printed).sort(),
  dict: (...pairs) =>
    steps(0, pairs.length, 2).reduce(
      (made, at) => put(made, pairs[at], at + 1 < pairs.length ? pairs[at + 1] : ""),
      {},
    ),
  get: (from, key) => own(from, key) ?? "",
  set: (into, key, value) => put(map(into), key, value),
  unset: (from, key) => (Reflect.deleteProperty(map(from), text(key)) ? from : undefined),
  hasKey: (from, key) => Object.hasOwn(map(from), text(key)),
  keys: (...maps) => maps.flatMap((from) => Object.keys(map(from))),
  values: (from) => Object.values(map(from)),
  pick: (from, ...keys) => picked(from, keys, true),
  omit: (from, ...keys) => picked(from, keys, false),
  pluck: (key, ...maps) => maps.map((from) => own(from, key)).filter((value) => value !== undefined),
  dig: (...args) => args.slice(0, -2).reduce(own, args.at(-1)) ?? args.at(-2),
  merge: (target, ...sources) =>
    sources.reduce((into: Fields, source) => mergeInto(into, map(source), false), map(target)),
  mergeOverwrite: (target, ...sources) =>
    sources.reduce((into: Fields, source) => mergeInto(into, map(source), true), map(target)),
  toJson: (value) => toJson(value),
  toRawJson: (value) => toJson(value),
  toPrettyJson: (value) => toJson(value, 2),
  fromJson: (value) => JSON.parse(text(value)) as unknown,
  toYaml: (value) =>
    dump(withSortedKeys(value), { noArrayIndent: true, noRefs: true, lineWidth: -1, quotingType: '"' }).replace(
      /\n$/,
      "",
    ),
  fromYaml: (value) => map(loadYaml(text(value))),
  fromYamlArray: (value) => list(loadYaml(text(value)) ?? []),
  semverCompare: (range, version) =>
    semver.satisfies(
      semver.valid(text(version)) ?? semver.coerce(text(version)) ?? "",
      text(range).replaceAll(",", " "),
    ),
};

/** Sprig's `mustX` differs from `x` only in how it fails. */
export const DATA_FUNCTIONS: Record<string, TemplateFunction> = {
  ...FUNCTIONS,
  ...Object.fromEntries(
    Object.entries(FUNCTIONS).map(([name, run]) => [`must${name.charAt(0).toUpperCase()}${name.slice(1)}`, run]),
  ),
};
