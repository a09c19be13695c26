/**
 * Go's values. A number is a float64, as all numbers from JSON are, and a bigint is an int. `null` is a nil that a map
 * or a list holds, and `undefined` is no value at all.
 */
import type { Fields } from "@/lib/model/kube";
import { fail } from "./template-error";

/** What Sprig's arithmetic gives. A function that takes an int refuses it. */
export class Int64 {
  readonly #value: bigint;

  constructor(value: bigint) {
    this.#value = BigInt.asIntN(64, value);
  }

  valueOf(): bigint {
    return this.#value;
  }
}

/** An empty list that JSON writes as null. */
export const NIL_LIST: unknown[] = [];

const MAX_VALUE_SIZE = 1_000_000;
const stringMaps = new WeakSet<object>();

/** Marks a `map[string]string`. Its zero value is the empty string, and Sprig's functions for maps refuse it. */
export function stringMap<Map extends object>(map: Map): Map {
  stringMaps.add(map);
  return map;
}

export const isStringMap = (value: unknown) => isMap(value) && stringMaps.has(value);
export const isNil = (value: unknown) => value === undefined || value === null;

export function isMap(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Int64);
}

export function integerOf(value: unknown): bigint | undefined {
  return typeof value === "bigint" || value instanceof Int64 ? value.valueOf() : undefined;
}

export function kindOf(value: unknown): string {
  if (isNil(value)) return "invalid";
  if (typeof value === "object") return value instanceof Int64 ? "int64" : Array.isArray(value) ? "slice" : "map";
  if (typeof value === "number") return "float64";
  return typeof value === "bigint" ? "int" : typeof value === "boolean" ? "bool" : "string";
}

export function checkSize(size: number): number {
  return size > MAX_VALUE_SIZE ? fail(`a value is larger than ${MAX_VALUE_SIZE} characters or items`) : size;
}

/** A value's characters and items, counting a shared part each time. A value that holds itself is refused. */
export function sizeOf(root: unknown): number {
  let size = 0;
  const visit = (value: unknown, depth: number) => {
    checkSize((size += depth > 200 ? Infinity : typeof value === "string" ? value.length + 1 : 1));
    if (typeof value === "object" && value !== null) for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 0);
  return size;
}

export function own(map: unknown, key: string): unknown {
  return isMap(map) && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function put(target: Fields, key: string, value: unknown): Fields {
  const property = { value: value ?? null, writable: true, enumerable: true, configurable: true };
  return Object.defineProperty(target, key, property);
}

export function sortedEntries(map: Fields): [string, unknown][] {
  return Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
}

export function isTrue(value: unknown): boolean {
  return isMap(value) || Array.isArray(value) ? Object.keys(value).length > 0 : Boolean(integerOf(value) ?? value);
}

/** A deep copy, with each scalar changed by `scalar`. */
export function copyOf<T>(value: T, scalar = (leaf: unknown) => leaf): T {
  if (Array.isArray(value)) return value === NIL_LIST ? value : (value.map((item) => copyOf(item, scalar)) as T);
  if (!isMap(value)) return scalar(value) as T;
  const copy = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item, scalar)]));
  return (isStringMap(value) ? stringMap(copy) : copy) as T;
}

/** Changes `target` and the maps in it, as mergo does. Without `overwrites`, only what is empty there is filled. */
export function mergeInto(target: Fields, source: Fields, overwrites: boolean): Fields {
  for (const [key, value] of Object.entries(source)) {
    const earlier = own(target, key);
    if (isMap(earlier) && isMap(value)) mergeInto(earlier, value, overwrites);
    else if (overwrites || (!isNil(value) && !isTrue(earlier))) put(target, key, value);
  }
  return target;
}

function printedFloat(value: number): string {
  const [digits, exponent] = value.toExponential().split("e");
  const power = Number(exponent);
  if (power >= -4 && power < 6) return String(value);
  return `${digits}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

/** A value as Go's `%v` writes it. */
export function printed(value: unknown): string {
  if (isNil(value)) return "<nil>";
  if (typeof value === "number") return printedFloat(value);
  if (Array.isArray(value)) return `[${value.map(printed).join(" ")}]`;
  if (!isMap(value)) return String(integerOf(value) ?? value);
  const pairs = sortedEntries(value).map(([key, item]) => `${key}:${printed(item)}`);
  return `map[${pairs.join(" ")}]`;
}

/** JSON with sorted keys. With a `margin`, each item is on a line of its own. */
export function jsonOf(value: unknown, margin?: string): string {
  if (isNil(value) || value === NIL_LIST) return "null";
  if (!isMap(value) && !Array.isArray(value)) return integerOf(value)?.toString() ?? JSON.stringify(value);
  const inner = margin && `${margin}  `;
  const items = Array.isArray(value)
    ? value.map((item) => jsonOf(item, inner))
    : sortedEntries(value).map(([key, item]) => `${JSON.stringify(key)}:${margin ? " " : ""}${jsonOf(item, inner)}`);
  const body = inner && items.length > 0 ? inner + items.join(`,${inner}`) + margin : items.join();
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}
