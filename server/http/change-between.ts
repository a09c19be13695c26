import type { ChangeEvent, EstateView } from "@/lib/view/views";
import { isSameData, isSameList } from "@/lib/base/same-data";

/** The greeting changes nothing and applies to no version, so a client that holds another version fetches again. */
export function greetingOf(estate: EstateView): ChangeEvent {
  const head: ChangeEvent["head"] & Partial<EstateView> = { ...estate };
  delete head.units;
  delete head.stories;
  delete head.unresolved;
  return { version: estate.version, head, units: [], removedUnits: [], stories: [] };
}

function listChange<Item extends { id: string }>(before: Item[], after: Item[], touched?: ReadonlySet<string>) {
  // An unchanged item keeps its identity, so one that is also in its old place needs no closer look.
  const differing = (items: Item[], others: Item[]) =>
    items.filter((item, index) => item !== others[index] || touched?.has(item.id));
  const [oldItems, newItems] = [differing(before, after), differing(after, before)];
  const old = new Map(oldItems.map((item) => [item.id, item]));
  const changed = newItems.filter((item) => touched?.has(item.id) || !isSameData(item, old.get(item.id)));
  const keepsOrder = before.length === after.length && oldItems.every(({ id }, index) => id === newItems[index]?.id);
  for (const { id } of newItems) old.delete(id);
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
