import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { dataHeldBy } from "@/lib/kube/catalog/data-kinds";
import type { ChangePlan, PlannedResource, PlannedUnit, PlannedWave } from "@/lib/model/change-plan";
import type { RemovalPlace } from "@/lib/model/lifecycle";
import { kindKey, refKey } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import { waveId, type Resource, type Unit } from "@/lib/model/unit";
import { chainOf, isDeparture, reservationOf, turnsOnRace } from "./change";
import type { Change, Edit, Orphan, Removal, UnitChange } from "./change";

interface Entry {
  unit: Unit;
  place: RemovalPlace;
  /** A wave of the new revision, and not one of deletions. */
  isApply?: boolean;
  planned: PlannedResource;
}

const otherUnit = (resource: Resource | undefined, unit: Unit) =>
  resource && resource.unit.id !== unit.id && !resource.implicit ? resource.unit.ref : undefined;

function editEntry({ resource, old, action, replacedBy }: Edit, { removals }: Change): Entry {
  const { ref, unit, wave, source, kind, hook } = resource;
  const holdsData = action === "replace" && removals.has(refKey(ref)) && dataHeldBy(kind, old?.object) !== undefined;
  const why = hook ? "it is a hook" : replacedBy;
  // What its old unit deletes is made anew.
  const isLost = action === "update" && removals.has(refKey(ref));
  const planned = {
    ref,
    action: isLost ? "create" : action,
    why,
    movesFrom: otherUnit(old, unit),
    holdsData: holdsData || undefined,
    source,
  };
  return { unit, place: wave, isApply: true, planned };
}

/** What a Namespace, a CRD or an owner takes along is listed beside it. */
function removalEntries(removal: Removal): Entry[] {
  const { ref, object, wanted, triggers } = removal;
  const { by, from } = triggers[0].sweep;
  const [lead] = chainOf(removal).findLast(({ triggers: [{ sweep }] }) => sweep.by !== "holder")?.triggers ?? triggers;
  const actor = lead.sweep.by;
  if (typeof actor === "string" || (by === actor && !isDeparture(by))) return [];
  const unit = isDeparture(actor) ? actor.unit : actor.resource.unit;
  const { heldBy, doubt } = reservationOf(removal);
  const planned: PlannedResource = {
    ref,
    action: isDeparture(by) && by.cause === "prune" ? "prune" : "delete",
    why: heldBy ? `it waits for a person: ${heldBy}` : doubt,
    with: by === "holder" ? from?.ref : undefined,
    movesTo: otherUnit(wanted, removal.resource?.unit ?? unit),
    holdsData: dataHeldBy(kindKey(ref), object) !== undefined || undefined,
    uncertain: (heldBy ?? doubt) !== undefined || turnsOnRace(removal) || undefined,
  };
  return [{ unit, place: lead.place, planned }];
}

const isLeftBehind = ({ inferred, implicit, ref }: Resource, { after }: Change) =>
  !inferred && !(implicit && after.holding(ref).length > 0);

function orphanEntry({ resource, place, keptBy, departure: { unit } }: Orphan, { after }: Change): Entry {
  const movesTo = otherUnit(after.holding(resource.ref)[0], unit);
  return { unit, place, planned: { ref: resource.ref, action: "orphan", why: keptBy, movesTo } };
}

/** After an uninstall everything is applied again, changed or not. */
function reinstalledEntries({ unit, reinstall }: UnitChange, { edits, removals }: Change): Entry[] {
  if (!reinstall) return [];
  return unit.waves.flatMap((wave) =>
    wave.resources
      .filter((resource) => !resource.inferred && !edits.has(resource) && removals.has(refKey(resource.ref)))
      .map(({ ref, source }): Entry => ({
        unit,
        place: wave,
        isApply: true,
        planned: { ref, action: "create", source },
      })),
  );
}

function wavesOf(entries: readonly Entry[], next: Unit | undefined, prunesLast: boolean): PlannedWave[] {
  const applied = next?.waves ?? [];
  // A wave of deletions that has a number of the author's goes between the applied ones.
  const positionOf = ({ phase, wave }: RemovalPlace) => {
    const same = applied.findIndex((one) => one.phase === phase && one.wave === wave);
    if (same >= 0) return same;
    if (prunesLast) return Infinity;
    if (!applied.some((one) => one.phase === phase)) return -1;
    return (
      applied.findLastIndex((one, index) =>
        one.phase === phase ? one.wave < wave : applied.slice(index).some((later) => later.phase === phase),
      ) + 0.5
    );
  };
  return [...groupBy(entries, ({ place }) => waveId(place)).values()]
    .sort(([{ place: a }], [{ place: b }]) => positionOf(a) - positionOf(b) || a.step - b.step)
    .map((ofWave) => {
      const { phase, wave, label } = ofWave[0].place;
      const inOrder = ofWave.toSorted((a, b) => Number(a.isApply ?? false) - Number(b.isApply ?? false));
      return { phase, wave, label, resources: inOrder.map(({ planned }) => planned) };
    });
}

function actionOf({ unit, old, reinstall, unread }: UnitChange, waves: PlannedWave[]): PlannedUnit["action"] {
  if (unit.failures.length > 0) return "blocked";
  if (!old) return "create";
  if (reinstall) return "reinstall";
  const acts = waves.some(({ resources }) => resources.some(({ action }) => action !== "orphan"));
  return acts || unread ? "sync" : "idle";
}

const isInRepository = ({ type, repository, dataOnly, stale }: UnreadPart) =>
  !dataOnly &&
  !stale &&
  (type === "plugin" || type === "path" || type === "generator" || (type === "chart" && !repository));

const mayHideAChange = ({ unread, failures }: Unit) => failures.length > 0 || unread.some(isInRepository);

export function planOf(change: Change): ChangePlan {
  const { before, after, changed, removals, orphans, unreadSweeps, when } = change;
  const entries = groupBy(
    [
      ...[...removals.values()].filter(({ resource }) => !resource?.inferred).flatMap(removalEntries),
      ...orphans.filter(({ resource }) => isLeftBehind(resource, change)).map((orphan) => orphanEntry(orphan, change)),
      ...changed.flatMap((one) => [
        ...one.edits.filter(({ resource }) => !resource.inferred).map((edit) => editEntry(edit, change)),
        ...reinstalledEntries(one, change),
      ]),
    ],
    ({ unit }) => unit.id,
  );
  const unreadUnits = new Set(unreadSweeps.map(({ by }) => by.unit.id));
  const guessedUnits = new Set(
    [...removals.values()].flatMap(({ resource }) => (resource?.inferred ? resource.unit.id : [])),
  );
  const unreadOf = (unit: Unit) =>
    unreadUnits.has(unit.id) || (guessedUnits.has(unit.id) && !change.inventoried(unit))
      ? "what it deletes was not read"
      : undefined;
  const parentOf = ({ self }: Unit) => (self?.unit.assumed ? undefined : self?.unit.ref);
  const synced = changed.map((one): PlannedUnit => {
    const { unit } = one;
    const prunesLast = CONTROLLERS[unit.controller].lifecycle.appliesBeforePruning && !one.reinstall;
    const waves = wavesOf(entries.get(unit.id) ?? [], unit, prunesLast);
    const action = actionOf(one, waves);
    return {
      ref: unit.ref,
      parent: parentOf(unit),
      action,
      manual: !unit.automated || undefined,
      unread: one.unread ?? unreadOf(unit),
      waves,
    };
  });
  const syncs = new Set(changed.map(({ unit }) => unit.id));
  const others = before.units.flatMap((unit): PlannedUnit | [] => {
    const isDeleted = removals.has(refKey(unit.ref));
    if (unit.assumed || syncs.has(unit.id) || (!isDeleted && after.byId.has(unit.id))) return [];
    const waves = wavesOf(entries.get(unit.id) ?? [], undefined, false);
    return {
      ref: unit.ref,
      parent: parentOf(unit),
      action: isDeleted ? "delete" : "orphan",
      unread: unreadOf(unit),
      waves,
    };
  });
  const unread = after.units.filter((unit) => !syncs.has(unit.id) && mayHideAChange(unit)).length;
  return {
    when,
    units: [...synced.filter((_, index) => !changed[index]?.unit.assumed), ...others],
    unread: unread + (after.estate.rendering?.unread.filter(isInRepository).length ?? 0),
  };
}
