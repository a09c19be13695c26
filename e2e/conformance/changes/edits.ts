/* What a commit does to a generated estate. */
import type { ControllerName } from "@/lib/model/unit";
import type { Dice } from "../estates/dice";
import { ROOT, type MergePart, type Revision } from "./merge";

/** It alters a copy of the revision, and does nothing where it does not apply. */
type Edit = (revision: Revision, dice: Dice) => void;

const anyOf = <Item>(items: readonly Item[], dice: Dice): Item | undefined => dice.pick(items[0], ...items.slice(1));
const childrenOf = ({ units }: Revision) => units.filter(({ parent }) => parent);
const withRole = ({ parts }: Revision, ...roles: MergePart["role"][]) =>
  parts.filter(({ role }) => roles.includes(role));

function drop(revision: Revision, dropped: readonly (MergePart | undefined)[]): void {
  revision.parts = revision.parts.filter((part) => !dropped.includes(part));
}

const removePart: Edit = (revision, dice) => drop(revision, [anyOf(revision.parts, dice)]);

const removeOperator: Edit = (revision, dice) =>
  drop(revision, withRole(revision, "widget", "operator", "permissions", dice.pick("crd", "widget")));

const removeTeam: Edit = (revision) =>
  drop(revision, [...withRole(revision, "namespace"), ...revision.parts.filter(({ inTeam }) => inTeam)]);

const removeUnit: Edit = (revision, dice) => {
  const unit = anyOf(childrenOf(revision), dice);
  revision.units = revision.units.filter((each) => each !== unit);
  revision.parts = revision.parts.filter(({ folder }) => folder !== unit?.folder);
  for (const each of revision.units) if (unit && each.dependsOn?.includes(unit.name)) each.dependsOn = undefined;
};

const renameUnit: Edit = (revision, dice) => {
  const unit = anyOf(childrenOf(revision), dice);
  if (!unit) return;
  const name = `${unit.folder}-renamed`;
  for (const each of revision.units) if (each.dependsOn?.includes(unit.name)) each.dependsOn = [name];
  unit.name = name;
};

const renameRelease: Edit = (revision, dice) => {
  const releases = revision.units.filter(({ release }) => release);
  const unit = anyOf(releases, dice);
  if (unit) unit.releaseName = `${unit.folder}-release`;
};

const renameClaim: Edit = (revision, dice) => {
  const claim = anyOf(withRole(revision, "claim"), dice);
  if (claim) claim.name += "-renamed";
};

const movePart: Edit = (revision, dice) => {
  const part = anyOf(withRole(revision, "claim", "config"), dice);
  const others = revision.units.filter(({ folder }) => folder !== part?.folder && !(part?.inTeam && folder === ROOT));
  const unit = anyOf(others, dice);
  if (part && unit) part.folder = unit.folder;
};

/** The root is applied by hand, so no commit changes its policy. */
const switchPruningAndRemove: Edit = (revision, dice) => {
  const plain = childrenOf(revision).filter(({ set, release }) => !set && !release);
  const unit = anyOf(plain, dice);
  if (!unit) return;
  unit.prunes = !unit.prunes || undefined;
  drop(revision, [revision.parts.find(({ folder }) => folder === unit.folder)]);
};

const editConfig: Edit = (revision) => {
  for (const config of withRole(revision, "config")) config.edited = true;
};

const editSelector: Edit = (revision, dice) => {
  for (const workload of withRole(revision, "workload"))
    Object.assign(workload, { edited: true, forced: dice.flag(0.5) });
};

const EDITS: [Edit, ...Edit[]] = [
  removePart,
  removePart,
  removeOperator,
  removeOperator,
  removeTeam,
  removeUnit,
  removeUnit,
  renameUnit,
  renameUnit,
  renameClaim,
  movePart,
  switchPruningAndRemove,
  editConfig,
  editSelector,
];

/** One or two edits that each change something. */
export function editAtRandom(before: Revision, controller: ControllerName, dice: Dice): Revision {
  const after = structuredClone(before);
  for (let wanted = dice.pick(1, 1, 2), tries = 0; wanted > 0 && tries < 100; tries++) {
    const was = JSON.stringify(after);
    dice.pick(...EDITS, ...(controller === "flux" ? [renameRelease, renameRelease] : []))(after, dice);
    if (JSON.stringify(after) !== was) wanted--;
  }
  return after;
}
