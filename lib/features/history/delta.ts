import { isFields, type Fields } from "@/lib/model/kube";

/** `[value]` replaces, `[]` removes. History stores these, so the shapes must stay. */
export type Delta = [unknown] | [] | { fields: Record<string, Delta> } | { items: Step[] };

/** A run of old items by start and length, one old item with a change, or a new item. */
type Step = [number, number] | { from: number; change: Delta } | { value: unknown };

const own = (fields: Fields, key: string) => (Object.hasOwn(fields, key) ? fields[key] : undefined);

/** A part of a Message, or an id. */
export const isWord = (item: unknown) =>
  typeof item === "string" || (isFields(item) && "ref" in item && "text" in item);

function fieldsDelta(before: Fields, after: Fields): Delta | undefined {
  let changes: [string, Delta][] | undefined;
  for (const key in after) {
    const change = deltaOf(own(before, key), after[key]);
    if (change) (changes ??= []).push([key, change]);
  }
  for (const key in before) if (!Object.hasOwn(after, key)) (changes ??= []).push([key, []]);
  return changes && { fields: Object.fromEntries(changes) };
}

function itemsDelta(before: unknown[], after: unknown[]): Delta | undefined {
  const idOf = (item: unknown) => (isFields(item) ? item.id : undefined);
  let places: Map<unknown, number> | undefined;
  const placeOf = (id: unknown) => (places ??= new Map(before.map((item, index) => [idOf(item), index]))).get(id);
  const items: Step[] = [];
  after.forEach((value, index) => {
    const id = idOf(value);
    const from = id === undefined || id === idOf(before[index]) ? index : placeOf(id);
    if (from === undefined || from >= before.length) return items.push({ value });
    const change = deltaOf(before[from], value);
    const last = items.at(-1);
    if (change) items.push({ from, change });
    else if (Array.isArray(last) && last[0] + last[1] === from) last[1]++;
    else items.push([from, 1]);
  });
  const [first = [0, 0]] = items;
  const isSame = items.length <= 1 && Array.isArray(first) && first[0] === 0 && first[1] === before.length;
  return isSame ? undefined : { items };
}

/** What turns one JSON value into another; undefined if they are equal. Parts that kept their identity cost nothing. */
export function deltaOf(before: unknown, after: unknown): Delta | undefined {
  if (Object.is(before, after)) return undefined;
  if (after === undefined) return [];
  if (isFields(before) && isFields(after) && !isWord(after)) return fieldsDelta(before, after);
  if (isFields(before) && isFields(after)) return fieldsDelta(before, after) && [after];
  if (!Array.isArray(before) || !Array.isArray(after)) return [after];
  const change = itemsDelta(before, after);
  // A credential can span the parts of a Message, which must therefore reach the scrubber whole.
  return change && after.every(isWord) ? [after] : change;
}

/** It leaves `before` as it is. */
export function applyDelta(before: unknown, delta: Delta): unknown {
  if (Array.isArray(delta)) return delta[0];
  if ("fields" in delta) {
    if (!isFields(before)) throw new Error("A change does not fit the value before it.");
    const changed = Object.entries(delta.fields).map(([key, change]) => [key, applyDelta(own(before, key), change)]);
    return { ...before, ...Object.fromEntries(changed) };
  }
  if (!Array.isArray(before)) throw new Error("A change does not fit the list before it.");
  return delta.items.flatMap((step): unknown[] => {
    if (Array.isArray(step)) return before.slice(step[0], step[0] + step[1]);
    return ["change" in step ? applyDelta(before[step.from], step.change) : step.value];
  });
}
