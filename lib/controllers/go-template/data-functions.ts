/** Sprig's functions for numbers, lists, maps and JSON, and the `toYaml` that each controller adds to them. */
import { dumpYaml } from "@/lib/base/yaml/schema";
import type { Fields } from "@/lib/model/kube";
import { anything, bool, dict, int, list, takes, takesMore, text, withMust, type TemplateFunctions } from "./signature";
import { fail, unsupported } from "./template-error";
import { textsOf } from "./text-functions";
import {
  checkSize,
  copyOf,
  Int64,
  integerOf,
  isMap,
  isNil,
  isStringMap,
  isTrue,
  jsonOf,
  kindOf,
  mergeInto,
  NIL_LIST,
  own,
  printed,
  put,
} from "./values";

/** Any value as a whole number, as Sprig casts it: what is no number is 0. */
function whole(value: unknown): bigint {
  if (typeof value === "number") return BigInt(Math.trunc(value));
  if (typeof value !== "string") return integerOf(value) ?? BigInt(value === true);
  if (/^-?(0|[1-9]\d{0,17})$/.test(value)) return BigInt(value);
  return /^[-+]?[\d.]/.test(value) ? unsupported("this way to write a number") : 0n;
}

function float(value: unknown): number {
  if (typeof value === "string" && /^-?\d{1,15}\.\d+$/.test(value)) return Number(value);
  return typeof value === "number" ? value : Number(whole(value));
}

function steps(start: number, end: number, step: number): bigint[] {
  const length = step === 0 ? 0 : checkSize(Math.ceil((end - start) / step));
  return Array.from({ length }, (_, position) => BigInt(start + position * step));
}

/** Equal for values that Go's `reflect.DeepEqual` holds equal, but for the types of lists and maps. */
const identityOf = (value: unknown) => jsonOf(copyOf(value, (leaf) => `${kindOf(leaf)} ${printed(leaf)}`));

function comparedBy(value: unknown): string {
  return isMap(value) || Array.isArray(value) ? unsupported("whether two lists or maps are equal") : identityOf(value);
}

function slice(values: unknown[], [from = 0n, to = BigInt(values.length)]: bigint[]): unknown {
  if (values.length === 0) return null;
  // Go reads past a list's end as far as its capacity.
  if (to > values.length) unsupported("a slice past the end");
  return from < 0 || from > to ? fail("the range is outside the list") : values.slice(Number(from), Number(to));
}

function dig(...args: unknown[]): unknown {
  const [fallback, root] = args.splice(-2);
  if (args.length === 0) fail("it takes at least 3 arguments");
  let value = root;
  for (const key of args.map(text)) if ((value = own(dict(value ?? null), key)) === undefined) return fallback;
  return value;
}

function dictOf(...pairs: unknown[]): Fields {
  const made = {};
  for (let at = 0; at < pairs.length; at += 2)
    put(made, printed(pairs[at]), at + 1 < pairs.length ? pairs[at + 1] : "");
  return made;
}

const holdsStringMap = (value: unknown): boolean =>
  isStringMap(value) || (isMap(value) && Object.values(value).some(holdsStringMap));

const merge = (overwrites: boolean) =>
  takesMore([dict], dict, (target, sources) =>
    sources.reduce((into, source) => {
      const isMixed = Object.keys(source).some((key) => isMap(source[key]) && holdsStringMap(own(into, key)));
      return isMixed ? unsupported("a merge into a map[string]string") : mergeInto(into, source, overwrites);
    }, target),
  );

const picked = (keeps: boolean) =>
  takesMore([dict], text, (from, keys) =>
    Object.fromEntries(Object.entries(from).filter(([key]) => keys.includes(key) === keeps)),
  );

const escaped = (json: string, signs = /[<>&\u2028\u2029]/g) =>
  json.replace(signs, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);

function parsedJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const orNil = (values: unknown[], from: unknown[]) => (from.length > 0 ? values : NIL_LIST);
const divisor = (value: unknown) => whole(value) || fail("it divides by zero");

export const DATA_FUNCTIONS: TemplateFunctions = {
  default: takesMore([anything], anything, (fallback, [value]) => (isTrue(value) ? value : fallback)),
  empty: takes([anything], (value) => !isTrue(value)),
  coalesce: (...values) => values.find(isTrue),
  all: (...values) => values.every(isTrue),
  any: (...values) => values.some(isTrue),
  ternary: takes([anything, anything, bool], (yes, no, condition) => (condition ? yes : no)),
  fail: () => fail("the template stops here"),
  kindOf: takes([anything], kindOf),
  kindIs: takes([text, anything], (kind, value) => kindOf(value) === kind),
  deepEqual: takes([comparedBy, comparedBy], (a, b) => a === b),

  int: takes([whole], (value) => value),
  int64: takes([whole], (value) => new Int64(value)),
  atoi: takes([text], (value) => (/^[-+]?\d+$/.test(value) ? BigInt(value) : 0n)),
  float64: takes([float], (value) => value),
  add: takesMore([], whole, (values) => new Int64(values.reduce((a, b) => a + b, 0n))),
  add1: takes([whole], (value) => new Int64(value + 1n)),
  sub: takes([whole, whole], (a, b) => new Int64(a - b)),
  mul: takesMore([whole], whole, (first, more) => new Int64(more.reduce((a, b) => BigInt.asIntN(64, a * b), first))),
  div: takes([whole, divisor], (a, b) => new Int64(a / b)),
  mod: takes([whole, divisor], (a, b) => new Int64(a % b)),
  max: takesMore([whole], whole, (first, more) => new Int64(more.reduce((a, b) => (a > b ? a : b), first))),
  min: takesMore([whole], whole, (first, more) => new Int64(more.reduce((a, b) => (a < b ? a : b), first))),
  until: takes([int], (end) => steps(0, end, Math.sign(end))),
  untilStep: takes([int, int, int], steps),

  list: takesMore([], anything, (values) => values),
  concat: takesMore([], list, (lists) => orNil(lists.flat(), lists.flat())),
  sortAlpha: takes([anything], (values) => (Array.isArray(values) ? textsOf(values).sort() : [printed(values)])),
  dict: dictOf,
  get: takes([dict, text], (from, key) => (Object.hasOwn(from, key) ? from[key] : "")),
  set: takes([(into) => dict(into ?? null), text, anything], put),
  unset: takes([dict, text], (from, key) => Reflect.deleteProperty(from, key) && from),
  hasKey: takes([dict, text], Object.hasOwn),
  keys: takesMore([], dict, (maps) => maps.flatMap(Object.keys)),
  values: takes([dict], Object.values),
  pick: picked(true),
  omit: picked(false),
  pluck: takesMore([text], dict, (key, maps) =>
    maps.filter((from) => Object.hasOwn(from, key)).map((from) => from[key]),
  ),
  dig,
  fromJson: takes([text], parsedJson),
  mustFromJson: takes([text], (json) => (parsedJson(json) === undefined ? fail("it is not JSON") : parsedJson(json))),

  ...withMust({
    first: takes([list], (values) => values[0]),
    last: takes([list], (values) => values.at(-1)),
    rest: takes([list], (values) => orNil(values.slice(1), values)),
    initial: takes([list], (values) => orNil(values.slice(0, -1), values)),
    append: takes([list, anything], (values, value) => [...values, value]),
    prepend: takes([list, anything], (values, value) => [value, ...values]),
    reverse: takes([list], (values) => values.toReversed()),
    slice: takesMore([list], whole, slice),
    compact: takes([list], (values) => values.filter(isTrue)),
    uniq: takes([list], (values) => [...new Map(values.map((value) => [identityOf(value), value])).values()]),
    without: takesMore([list], comparedBy, (values, out) => values.filter((one) => !out.includes(identityOf(one)))),
    has: takes([comparedBy, anything], (wanted, values) =>
      list(values ?? [])
        .map(identityOf)
        .includes(wanted),
    ),
    deepCopy: takes([anything], (value) => (isNil(value) ? fail("the value is missing") : copyOf(value))),
    merge: merge(false),
    mergeOverwrite: merge(true),
    toJson: takes([anything], (value) => escaped(jsonOf(value))),
    toRawJson: takes([anything], (value) => escaped(jsonOf(value), /[\u2028\u2029]/g)),
    toPrettyJson: takes([anything], (value) => escaped(jsonOf(value, "\n"))),
    toYaml: takes([anything], (value) => dumpYaml(JSON.parse(jsonOf(value))).replace(/\n$/, "")),
  }),
};
