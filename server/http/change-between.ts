import type { ChangeEvent, EstateView } from "@/lib/view/views";
import { isSameData, isSameList } from "@/lib/base/same-data";

/** A change that changes nothing, and applies to no version: who holds another version fetches again. */
export function greetingOf(estate: EstateView): ChangeEvent {
  const head: ChangeEvent["head"] & Partial<EstateView> = { ...estate };
  delete head.units;
  delete head.stories;
  delete head.unresolved;
  return { version: estate.version, head, units: [], removedUnits: [], stories: [] };
}

function listChange<Item extends { id: string }>(before: Item[], after: Item[], touched?: ReadonlySet<string>) {
  const old = new Map(before.map((item) => [item.id, item]));
  const changed = after.filter((item) => touched?.has(item.id) || !isSameData(item, old.get(item.id)));
  const keepsOrder = before.length === after.length && before.every(({ id }, index) => id === after[index]?.id);
  for (const { id } of after) old.delete(id);
  return { changed, removed: [...old.keys()], order: keepsOrder ? undefined : after.map(({ id }) => id) };
}

/** Where the changed items now stand, if that tells the whole order. */
function placesOf<Item extends { id: string }>(before: Item[], after: Item[], changed: Item[], removed: string[]) {
  const moving = new Set([...removed, ...changed.map(({ id }) => id)]);
  const staying = (items: Item[]) => items.filter(({ id }) => !moving.has(id)).map(({ id }) => id);
  if (!isSameList(staying(before), staying(after))) return undefined;
  return after.flatMap(({ id }, index) => (moving.has(id) ? index : []));
}

/** `after` still has the version of `before`. `touched` are units whose detail changed. */
export function changeBetween(before: EstateView, after: EstateView, touched: ReadonlySet<string>) {
  const units = listChange(before.units, after.units, touched);
  const stories = listChange(before.stories, after.stories);
  const unresolved = isSameData(before.unresolved, after.unresolved) ? undefined : after.unresolved;
  const change: ChangeEvent = {
    ...greetingOf({ ...after, version: before.version + 1 }),
    after: before.version,
    units: units.changed,
    removedUnits: units.removed,
    order: units.order,
    places: units.order && placesOf(before.units, after.units, units.changed, units.removed),
    stories: stories.changed,
    storyOrder: stories.order,
    unresolved,
  };
  const isEmpty =
    [units, stories].every(({ changed, order }) => !changed.length && !order) &&
    !unresolved &&
    isSameData(greetingOf(before).head, greetingOf({ ...after, now: before.now }).head);
  return { change, isEmpty };
}
