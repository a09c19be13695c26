import { isFields, type Fields } from "@/lib/model/kube";

/** This is deeper than any real object, and bounds recursion on hostile ones. */
export const MAX_DEPTH = 64;

/** A copy of a map with each value replaced. `undefined` drops the field. */
export function mapFields(fields: unknown, replace: (value: unknown, key: string) => unknown): Fields {
  const copy: Fields = {};
  if (!isFields(fields)) return copy;
  for (const key in fields) {
    const value = key === "__proto__" ? undefined : replace(fields[key], key);
    if (value !== undefined) copy[key] = value;
  }
  return copy;
}

export function pick(fields: unknown, keys: readonly string[]): Fields {
  const copy: Fields = {};
  if (isFields(fields)) for (const key of keys) if (fields[key] != null) copy[key] = fields[key];
  return copy;
}

/** A copy of a list with each item replaced. `undefined` drops the item. */
export function mapItems(items: unknown, replace: (item: unknown) => unknown): unknown[] | undefined {
  if (!Array.isArray(items)) return undefined;
  const copy = items.map((item) => replace(item));
  // A filtered list keeps room to grow, and live objects hold lists by the hundred thousand.
  return copy.includes(undefined) ? copy.filter((item) => item !== undefined) : copy;
}

export function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined;
}
