import type { ControllerName } from "@/lib/model/unit";
import { Dice } from "../estates/dice";
import { editAtRandom } from "./edits";
import { PROTECTIONS, ROOT, type Merge, type MergePart, type MergeUnit, type Revision } from "./merge";

const LAYERS = ["base", "platform", "apps"] as const;

/** Each part needs only parts of its own layer or an earlier one, so every estate converges in the end. */
function contents(controller: ControllerName, dice: Dice): MergePart[] {
  const [base, platform, apps] = LAYERS;
  const hasTeam = dice.chance(0.65);
  const inTeam = (probability: number) => (hasTeam ? dice.flag(probability) : undefined);
  const parts: MergePart[] = [
    { role: "claim", name: "data", folder: apps, inTeam: inTeam(0.7), wave: 1 },
    { role: "config", name: "settings", folder: dice.pick(base, apps), inTeam: inTeam(0.5), wave: 0 },
    { role: "workload", name: "shop", folder: apps, inTeam: inTeam(0.5), wave: 2 },
  ];
  if (hasTeam) parts.push({ role: "namespace", name: "team", folder: base, wave: -1 });
  if (dice.chance(0.4)) parts.push({ role: "claim", name: "cache", folder: platform, inTeam: inTeam(0.5), wave: 0 });
  if (dice.chance(0.8)) {
    const operator = { name: "widgets-operator", folder: platform, inTeam: inTeam(0.3) };
    parts.push(
      { role: "crd", name: "widgets", folder: dice.pick(base, platform, platform), wave: -1 },
      { role: "permissions", ...operator, wave: 0 },
      { role: "operator", ...operator, wave: 1 },
      { role: "widget", name: "first", folder: dice.pick(apps, apps, platform), inTeam: inTeam(0.5), wave: 2 },
    );
  }
  return parts.map((part) => ({
    ...part,
    protection: dice.chance(part.role === "claim" ? 0.5 : 0.15) ? dice.pick(...PROTECTIONS[controller]) : undefined,
  }));
}

function argoLayout(parts: MergePart[], folders: string[], dice: Dice): Revision {
  const application = (name: string, parent?: string, wave?: number): MergeUnit => ({
    name,
    folder: name,
    parent,
    wave,
    prunes: dice.flag(0.85),
    cascades: dice.flag(parent ? 0.75 : 0.9),
    allowsEmpty: dice.flag(0.2),
    prunesLast: dice.flag(0.15),
    healsItself: dice.flag(0.5),
  });
  const set = dice.chance(0.25) ? dice.pick("cascading", "cascading", "preserving") : undefined;
  const children = folders.map((name, index): MergeUnit => {
    const wave = dice.careful() ? index : dice.pick(0, 1, 2);
    return set ? { name, folder: name, parent: ROOT, prunes: true, set } : application(name, ROOT, wave);
  });
  const waved = parts.map((part) =>
    part.role === "namespace" || dice.careful() ? part : { ...part, wave: dice.pick(0, 1, 2) },
  );
  if (children.length > 0 && dice.chance(0.3))
    waved.push({ role: "project", name: "project", folder: ROOT, wave: dice.careful() ? -1 : dice.pick(0, 1, 3) });
  return { units: [application(ROOT), ...children], parts: waved };
}

function fluxLayout(parts: MergePart[], folders: string[], dice: Dice): Revision {
  const kustomization = (name: string, parent?: string): MergeUnit => ({
    name,
    folder: name,
    parent,
    prunes: dice.flag(parent ? 0.8 : 0.9),
    deletionPolicy: dice.chance(0.3) ? dice.pick("Delete", "Orphan", "WaitForTermination") : undefined,
  });
  const children: MergeUnit[] = [];
  for (const name of folders) {
    const holds = (role: MergePart["role"]) => parts.some((part) => part.folder === name && part.role === role);
    // Helm cannot install a custom resource together with a template of its CRD.
    const release = dice.chance(0.35) ? (holds("widget") ? "crds" : dice.pick("crds", "templates")) : undefined;
    const unit = release ? { name, folder: name, parent: ROOT, release } : kustomization(name, ROOT);
    const earlier = children.at(-1);
    const canDepend = earlier && Boolean(earlier.release) === Boolean(release);
    children.push({ ...unit, dependsOn: canDepend && dice.careful() ? [earlier.name] : undefined });
  }
  return { units: [kustomization(ROOT), ...children], parts: parts.map((part) => ({ ...part, wave: undefined })) };
}

/** One seed in three is a teardown. */
export function generateMerge(controller: ControllerName, seed: number): Merge {
  const id = `${controller.charAt(0)}${seed}`;
  const dice = new Dice(`merge ${id}`);
  const merged: Partial<Record<string, string>> = dice.pick(
    {},
    {},
    { base: "platform" },
    { apps: "platform" },
    { base: ROOT, platform: ROOT, apps: ROOT },
  );
  const parts = contents(controller, dice).map((part) => ({ ...part, folder: merged[part.folder] ?? part.folder }));
  const folders = LAYERS.filter((name) => parts.some(({ folder }) => folder === name));
  const before = (controller === "argocd" ? argoLayout : fluxLayout)(parts, folders, dice);
  return { id, controller, before, after: seed % 3 === 0 ? undefined : editAtRandom(before, controller, dice) };
}
