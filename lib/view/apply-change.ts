import type { ChangeEvent, EstateView } from "./views";

function patched<Item extends { id: string }>(items: Item[], changed: Item[], order: string[] | undefined): Item[] {
  if (!changed.length && !order) return items;
  const byId = new Map([...items, ...changed].map((item) => [item.id, item]));
  return (order ?? items.map(({ id }) => id)).flatMap((id) => byId.get(id) ?? []);
}

function placed<Item extends { id: string }>(
  items: Item[],
  changed: Item[],
  places: number[],
  removed: string[],
): Item[] {
  const gone = new Set([...removed, ...changed.map(({ id }) => id)]);
  const next = items.filter(({ id }) => !gone.has(id));
  changed.forEach((item, index) => next.splice(places[index] ?? next.length, 0, item));
  return next;
}

/** The estate after a change, or undefined when the change is for another version and it must be fetched again. */
export function applyChange(estate: EstateView, change: ChangeEvent): EstateView | undefined {
  if (change.head.server.id !== estate.server.id) return undefined;
  if (change.version <= estate.version) return estate;
  if (change.after !== estate.version) return undefined;
  return {
    ...change.head,
    units: change.places
      ? placed(estate.units, change.units, change.places, change.removedUnits)
      : patched(estate.units, change.units, change.order),
    stories: patched(estate.stories, change.stories, change.storyOrder),
    unresolved: change.unresolved ?? estate.unresolved,
  };
}
