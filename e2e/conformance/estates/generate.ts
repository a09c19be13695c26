import type { ControllerName } from "@/lib/model/unit";
import { generateContents, layersOf, type Contents, type Item } from "./contents";
import { Dice } from "./dice";
import type { Part, Plan, PlannedUnit } from "./plan";

type Layout = Pick<Plan, "units" | "parts" | "applicationCheck">;

const ROOT = "root";

function argoLayout({ items, apis }: Contents, dice: Dice): Layout {
  const shape = dice.pick("single", "single", "single", "children", "children", "children", "nested", "roots");
  const layers = shape === "single" ? [] : layersOf(items);
  const waveFor = (right: number) => (dice.careful() ? right : dice.pick(0, 1, 2, 3));
  const application = (name: string, parent?: string, wave?: number): PlannedUnit => ({
    name,
    parent,
    wave,
    retries: dice.pick(0, 1, 1, -1),
    skipsDryRun: dice.flag(0.15),
  });
  const parentOf = (name: string) => (shape === "nested" && name !== "apps" ? "platform" : ROOT);
  const units =
    shape === "roots"
      ? layers.map((name) => application(name))
      : [
          application(ROOT),
          ...(shape === "nested" ? [application("platform", ROOT, waveFor(0))] : []),
          ...layers.map((name, index) => application(name, parentOf(name), waveFor(index))),
        ];
  const isMadeLate = ({ api }: Item) =>
    apis.some(({ name, install }) => name === api && install !== "manifests" && install !== "crd-only");
  const parts = items.map((item): Part => {
    const part = { ...item, unit: shape === "single" ? ROOT : item.unit, wave: waveFor(item.wave) };
    if (item.role === "wait-job") return { ...part, wave: item.wave, hook: "Sync" };
    if (item.role !== "resource" && !(item.role === "operator" && item.api === "gadget")) return part;
    // An Application with nothing but hooks is never synced.
    const hasCompany = shape === "single" || items.some(({ unit, role }) => unit === item.unit && role !== "resource");
    const hook =
      item.role === "resource" && hasCompany && dice.chance(0.2) ? dice.pick("PreSync", "PostSync") : undefined;
    return { ...part, hook, skipsDryRun: (isMadeLate(item) && dice.careful()) || dice.flag(0.1) };
  });
  if (dice.chance(0.2))
    parts.push({ role: "migration", unit: parts[0]?.unit ?? ROOT, hook: dice.pick("PreSync", "Sync", "PostSync") });
  if (shape === "single" || shape === "roots") return { units, parts };
  return { units, parts, applicationCheck: dice.careful() ? "strict" : dice.pick("health", undefined, undefined) };
}

function fluxLayout({ items }: Contents, dice: Dice): Layout {
  const parts = items.map(({ role, api, unit }): Part => ({ role, api, unit }));
  const tidy = layersOf(items);
  if (dice.chance(0.25)) for (const part of parts) if (part.unit === "apps") part.unit = tidy.at(-2) ?? "apps";
  const layers = tidy.filter((name) => parts.some(({ unit }) => unit === name));
  if (dice.chance(0.12)) layers.reverse();
  const units: PlannedUnit[] = [{ name: ROOT, waits: dice.chance(0.2) ? "all" : undefined }];
  for (const [index, name] of layers.entries()) {
    const dependsOn = index > 0 && dice.careful() ? layers.slice(index - 1, index) : undefined;
    units.push({
      name,
      parent: ROOT,
      dependsOn,
      waits: dice.careful() ? dice.pick("all", "all", "listed") : undefined,
    });
    if (!dice.chance(0.3)) continue;
    const inner = `${name}-inner`;
    const release = dice.pick("crds", "crds", "templates", undefined);
    const retries = release && dice.pick(0, -1);
    units.push({ name: inner, parent: name, release, retries, waits: dice.careful() ? "all" : undefined });
    const keepsResources = name !== "apps" && dice.chance(0.6);
    for (const part of parts)
      if (part.unit === name && !(keepsResources && part.role === "resource")) part.unit = inner;
  }
  return { units, parts };
}

/** A well-ordered estate, with as many mistakes as the seed's author makes. */
export function generatePlan(controller: ControllerName, seed: number): Plan {
  const id = `${controller.charAt(0)}${seed}`;
  const dice = new Dice(id);
  const contents = generateContents(dice);
  const layout = controller === "argocd" ? argoLayout(contents, dice) : fluxLayout(contents, dice);
  return { id, controller, apis: contents.apis, ...layout };
}
