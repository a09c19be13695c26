import { isSameData } from "@/lib/base/same-data";
import type { ListChange, UnitEvent, UnitView, VersionedUnitView } from "./views";

/** Undefined when the list is the same. `keyOf` only helps to find an item that has moved; it need not be unique. */
function listChange<Item>(before: Item[], after: Item[], keyOf: (item: Item) => string): ListChange<Item> | undefined {
  const parts: ListChange<Item> = [];
  let places: Map<string, number> | undefined;
  let expected = 0;
  for (const item of after) {
    const neighbour = before[expected];
    let place: number | undefined = expected;
    if (neighbour !== item && (neighbour === undefined || keyOf(neighbour) !== keyOf(item))) {
      places ??= new Map(before.map((old, index) => [keyOf(old), index]));
      place = places.get(keyOf(item));
    }
    const last = parts.at(-1);
    if (place === undefined || !isSameData(before[place], item)) parts.push({ item });
    else if (last && "end" in last && last.end === place) last.end++;
    else parts.push({ start: place, end: place + 1 });
    if (place !== undefined) expected = place + 1;
  }
  const isSame = parts.length === 0 ? before.length === 0 : isSameData(parts, [{ start: 0, end: before.length }]);
  return isSame ? undefined : parts;
}

const idOf = ({ id }: { id: string }) => id;

export function unitChange(before: UnitView, after: UnitView): Omit<UnitEvent, "version" | "after"> {
  return {
    unit: after.unit,
    nodes: listChange(before.nodes, after.nodes, idOf),
    outside: listChange(before.outside, after.outside, idOf),
    needs: listChange(before.needs, after.needs, (need) => `${need.provider} ${need.consumer} ${need.type}`),
    findings: listChange(before.findings, after.findings, idOf),
    stories: listChange(before.stories, after.stories, idOf),
    unresolved: listChange(before.unresolved, after.unresolved, ({ reason }) => reason),
  };
}

function changed<Item>(items: Item[], change: ListChange<Item> | undefined): Item[] {
  return change?.flatMap((part) => ("item" in part ? [part.item] : items.slice(part.start, part.end))) ?? items;
}

/** The unit after an event, or undefined when it must be fetched again. Unchanged items keep their identity. */
export function applyUnitEvent(held: VersionedUnitView, event: UnitEvent): VersionedUnitView | undefined {
  if (held.version !== undefined && event.version <= held.version) return held;
  if (event.after !== held.version) return undefined;
  return {
    version: event.version,
    unit: event.unit,
    nodes: changed(held.nodes, event.nodes),
    outside: changed(held.outside, event.outside),
    needs: changed(held.needs, event.needs),
    findings: changed(held.findings, event.findings),
    stories: changed(held.stories, event.stories),
    unresolved: changed(held.unresolved, event.unresolved),
  };
}
