import { isFields, type Fields } from "@/lib/model/kube";
import { TemplateError } from "./template-error";

/** A function of a template. A piped value comes last. */
export type TemplateFunction = (...args: unknown[]) => unknown;

const MAX_VALUE_SIZE = 1_000_000;

export function checkSize(size: number): number {
  if (size > MAX_VALUE_SIZE) throw new TemplateError(`a value is larger than ${MAX_VALUE_SIZE} characters or items`);
  return size;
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

export function own(map: unknown, key: unknown): unknown {
  return isFields(map) && Object.hasOwn(map, String(key)) ? map[String(key)] : undefined;
}

export function sortedEntries(map: Fields): [string, unknown][] {
  return Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
}

export function isTrue(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** A value as Go's `%v` writes it. */
export function printed(value: unknown): string {
  if (value === undefined || value === null) return "<nil>";
  if (Array.isArray(value)) return `[${value.map(printed).join(" ")}]`;
  return isFields(value)
    ? `map[${sortedEntries(value)
        .map(([key, item]) => `${key}:${printed(item)}`)
        .join(" ")}]`
    : String(value);
}

export function text(value: unknown): string {
  if (typeof value === "string") return value;
  throw new TemplateError(
    `a string is expected, but the value is ${value === undefined || value === null ? "missing" : "of another type"}`,
  );
}

export function list(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  throw new TemplateError("a list is expected");
}

export function map(value: unknown): Fields {
  if (isFields(value) || value === undefined || value === null) return value ?? {};
  throw new TemplateError("a map is expected");
}

export function whole(value: unknown): number {
  return Math.trunc(Number(value)) || 0;
}

export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  return isFields(value)
    ? Object.fromEntries(sortedEntries(value).map(([key, item]) => [key, withSortedKeys(item)]))
    : (value ?? null);
}

export function isSame(a: unknown, b: unknown): boolean {
  return typeof a === "object" || a === undefined
    ? JSON.stringify(withSortedKeys(a)) === JSON.stringify(withSortedKeys(b))
    : a === b;
}
