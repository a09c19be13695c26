/* What an estate holds, before it is laid out for a controller. */
import type { Dice } from "./dice";
import type { Api, Part, Role } from "./plan";

/** `wave` is the right one, and `unit` the layer that a tidy author would choose. */
export type Item = Part & { wave: number };

export interface Contents {
  apis: Api[];
  items: Item[];
}

function itemsOf({ name: api, install }: Api, dice: Dice, first: number): Item[] {
  const unit = `${api}s`;
  const items: Item[] = [];
  if (install === "crd-only" || install === "manifests")
    items.push({ role: "crd", api, unit: dice.pick(unit, unit, "base"), wave: first });
  if (install !== "crd-only") items.push({ role: "operator", api, unit, wave: first + 1 });
  if (install === "manifests" && dice.chance(0.6)) items.push({ role: "webhook", api, unit, wave: first + 1 });
  if (install === "olm" && dice.careful() && dice.chance(0.7))
    items.push({ role: "wait-job", api, unit, wave: first + 1 });
  return [...items, { role: "resource", api, unit: "apps", wave: first + 2 }];
}

/** Each of two units holds the CRD that the other one needs. */
function tangled(): Contents {
  return {
    apis: [
      { name: "widget", install: "crd-only" },
      { name: "gadget", install: "crd-only" },
    ],
    items: [
      { role: "crd", api: "widget", unit: "widgets", wave: 0 },
      { role: "resource", api: "gadget", unit: "widgets", wave: 1 },
      { role: "crd", api: "gadget", unit: "gadgets", wave: 0 },
      { role: "resource", api: "widget", unit: "gadgets", wave: 1 },
    ],
  };
}

export function generateContents(dice: Dice): Contents {
  if (dice.chance(0.06)) return tangled();
  const install = dice.pick("crd-only", "manifests", "manifests", "manifests", "run-time", "run-time", "olm", "olm");
  const apis: Api[] = [{ name: "widget", install, checked: install === "crd-only" ? undefined : dice.flag(0.35) }];
  if (dice.chance(0.3))
    apis.push({ name: "gadget", install: install === "crd-only" ? "run-time" : dice.pick("resource", "run-time") });
  const items = apis.flatMap((api, index) => itemsOf(api, dice, index));
  const addPair = (provider: Role, consumer: Role) =>
    items.push({ role: provider, unit: "base", wave: 0 }, { role: consumer, unit: "apps", wave: 2 });
  if (dice.chance(0.2)) addPair("namespace", "tenant");
  if (dice.chance(0.25)) addPair("config", "workload");
  return { apis, items };
}

/** The units that hold something, in their right order. */
export function layersOf(items: readonly Item[]): string[] {
  return ["base", "widgets", "gadgets", "apps"].filter((name) => items.some(({ unit }) => unit === name));
}
