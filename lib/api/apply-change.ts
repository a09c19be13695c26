import type { ChangeEvent, EstateView } from "./views";

/** The estate after a change, or undefined when the change is for another version and it must be fetched again. */
export function applyChange(estate: EstateView, change: ChangeEvent): EstateView | undefined {
  if (change.head.server.id !== estate.server.id) return undefined;
  if (change.version <= estate.version) return estate;
  if (change.after !== estate.version) return undefined;
  const units = new Map([...estate.units, ...change.units].map((unit) => [unit.id, unit]));
  const order = change.order ?? estate.units.map((unit) => unit.id);
  return {
    ...change.head,
    units: order.flatMap((id) => units.get(id) ?? []),
    stories: change.stories ?? estate.stories,
  };
}
