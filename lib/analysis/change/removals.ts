import { CONTROLLERS } from "@/lib/controllers/controllers";
import { switchOf } from "@/lib/kube/catalog/contents";
import { entryById } from "@/lib/kube/catalog/operators";
import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import type { Departure, Disposal, RemovalPlace } from "@/lib/model/lifecycle";
import { kindKey, refKey } from "@/lib/model/ref";
import { NO_CHECK } from "@/lib/model/health";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { holdersOf } from "@/lib/model/unit-tree";
import { isOpaque } from "../order/unread-units";
import { chainOf, isDeparture, reservationOf } from "./change";
import type { Orphan, Removal, Removals, Revisions, Sweep, Trigger, UnitChange } from "./change";
import { isAbsent } from "./compare-units";
import { DEFINITION_KINDS, heldAs, heldObjectsFinder, type Held } from "./held-objects";

const AT_ONCE: RemovalPlace = { phase: "Delete", wave: 0, label: "Delete", step: 0 };

/** Whether a unit reconciles a revision only after another one has. */
function waitsFor(unit: Unit, other: Unit): boolean {
  const awaited = new Set([unit]);
  for (const { dependsOn } of awaited)
    for (const { unit: dependency, passesOldRevision, check } of dependsOn)
      if (dependency && !passesOldRevision && !check) awaited.add(dependency);
  return unit !== other && awaited.has(other);
}

/** Whether the new owner of an object is sure to have applied it by the time that `pruner` gets to `place`. */
function takesOverFirst(wanted: Resource, pruner: Unit, place: RemovalPlace, { before }: Revisions): boolean {
  const { appliesBeforePruning } = CONTROLLERS[pruner.controller].lifecycle;
  if (waitsFor(pruner, wanted.unit)) return true;
  const holders = holdersOf(wanted);
  const depth = holders.findIndex(({ unit }) => unit === pruner);
  const gate = holders[depth];
  if (!gate) return false;
  if (appliesBeforePruning) return depth === 0;
  const isAwaited = ({ check, child }: Resource) => check.proves === "readiness" && !before.byId.has(child?.id ?? "");
  return gate.wave.wave < place.wave && holders.slice(1, depth + 1).every(isAwaited);
}

/** Of most charts, the catalog knows that they hold CRDs, but not whether they mark them to be kept. */
function inferredDisposal(disposal: Disposal): Disposal {
  const { inferred, kind } = disposal.resource;
  const entry = inferred && entryById(inferred.operator);
  if (!inferred || !entry || kind !== KIND.crd || disposal.keptBy) return disposal;
  const { from } = inferred;
  const { location, keptUnless } = (from.type === "chart" && entry.chartCrds) || {};
  if (location === "crds") return { ...disposal, keptBy: "Helm never deletes what is in a chart's crds folder" };
  const isKept = switchOf(entry, from, keptUnless);
  if (isKept === false) return disposal;
  if (keptUnless && (isKept || !from.valuesIncomplete)) return { ...disposal, keptBy: keptUnless };
  return { ...disposal, doubt: `${from.name} was not read, and may mark its CRDs to be kept` };
}

/** Stands for whatever an unread source holds, to ask the controller whether that would be deleted. */
function anythingIn(unit: Unit): Resource {
  const wave = { phase: "Sync", wave: 0, label: "", step: 0, resources: [] };
  return { ref: { group: "", kind: "", name: "" }, kind: "", version: "", unit, wave, rank: 0, check: NO_CHECK };
}

const weightOf = ({ heldBy, doubt, sweep }: Trigger) => {
  const inherited = reservationOf(sweep.from);
  return (heldBy ?? doubt ?? inherited.heldBy ?? inherited.doubt) ? 1 : 0;
};

/** Follows each deletion to all that it takes along. */
class Sweeper implements Removals {
  readonly removals = new Map<string, Removal>();
  readonly orphans: Orphan[] = [];
  readonly unreadSweeps: (Sweep & { by: Departure })[] = [];
  readonly #heldBy: (holder: Held) => Held[];

  constructor(
    private readonly revisions: Revisions,
    clusters: Estate["clusters"],
  ) {
    this.#heldBy = heldObjectsFinder(revisions, clusters);
  }

  remove(held: Held, trigger: Trigger): void {
    const { before, after } = this.revisions;
    if (!held.resource?.inferred && isAbsent(held.ref, this.revisions)) return;
    const known = this.removals.get(refKey(held.ref));
    if (!known) {
      const resource = held.resource ?? before.holding(held.ref)[0];
      const [wanted] = after.holding(held.ref);
      this.removals.set(refKey(held.ref), { ...held, resource, triggers: [trigger], wanted });
      return;
    }
    const { from } = trigger.sweep;
    if ((from && chainOf(from).includes(known)) || known.triggers.some(({ sweep }) => sweep === trigger.sweep)) return;
    if (weightOf(trigger) < weightOf(known.triggers[0])) known.triggers.unshift(trigger);
    else known.triggers.push(trigger);
  }

  depart(departure: Departure, from?: Removal, doubt?: string): void {
    const { before, after, live } = this.revisions;
    const { unit, next, cause, renamed } = departure;
    const { lifecycle } = CONTROLLERS[unit.controller];
    const sweep = { from, by: departure, isAwaited: lifecycle.finalizerOf(unit, live)?.awaitsResources === true };
    const [origin] = from ? chainOf(from)[0].triggers : [];
    const pruner = origin ? (isDeparture(origin.sweep.by) ? origin.sweep.by.next : undefined) : next;
    for (const disposal of lifecycle.dispose(departure, live, before.estate).map(inferredDisposal)) {
      const { resource, place, heldBy, yieldsToNewOwner } = disposal;
      const heirs = after
        .holding(resource.ref)
        .filter(
          (heir) =>
            yieldsToNewOwner && !heir.implicit && heir.unit.id !== unit.id && heir.unit.controller === unit.controller,
        );
      const isTakenOver =
        pruner && heirs.some((heir) => takesOverFirst(heir, pruner, origin?.place ?? place, this.revisions));
      const keptBy = disposal.keptBy ?? (isTakenOver ? "its new unit applies it first" : undefined);
      const isShared = before
        .holding(resource.ref)
        .some((one) => heirs.some((heir) => heir.unit.id === one.unit.id && !one.implicit));
      const shared =
        isShared && !live.get(resource.ref) ? "another unit applies it too, and may be its owner" : undefined;
      const isRace = heirs.length > 0;
      if (keptBy) this.orphans.push({ ...disposal, keptBy, departure });
      else this.remove(heldAs(resource), { sweep, place, heldBy, isRace, doubt: doubt ?? disposal.doubt ?? shared });
    }
    if ((cause === "prune" && !renamed) || !isOpaque(unit) || this.revisions.inventoried(unit)) return;
    const [anything] = lifecycle.dispose({ ...departure, resources: [anythingIn(unit)] }, live, before.estate);
    if (!anything?.keptBy) this.unreadSweeps.push(sweep);
  }

  /** All that a unit holds. The cluster's list stands in for what was not read. */
  contentsOf(unit: Unit): Resource[] {
    const listed = this.revisions.inventoried(unit);
    const read = resourcesOf(unit).filter(({ hook, inferred }) => !hook && !(listed && inferred?.part === "crds"));
    const known = new Set(read.map(({ ref }) => refKey(ref)));
    const others = (listed ? resourcesOf(listed) : []).filter(({ ref, hook }) => !hook && !known.has(refKey(ref)));
    return [...read, ...others.map((resource) => ({ ...resource, unit }))];
  }

  /** A Map goes on to the entries that are added while it is walked. */
  follow(unitsByRef: ReadonlyMap<string, Unit>): void {
    for (const removal of this.removals.values()) {
      const unit = unitsByRef.get(refKey(removal.ref));
      if (unit && !unit.assumed) this.depart({ cause: "cascade", unit, resources: this.contentsOf(unit) }, removal);
      const isAwaited = [KIND.namespace, ...DEFINITION_KINDS].some((kind) => kind === kindKey(removal.ref));
      const sweep: Sweep = { from: removal, by: "holder", isAwaited };
      for (const held of this.#heldBy(removal)) this.remove(held, { sweep, place: AT_ONCE });
    }
  }
}

/** A root that applies itself has nothing else to delete it. */
const appliesItself = (unit: Unit) => resourcesOf(unit).some(({ ref }) => refKey(ref) === refKey(unit.ref));

/** Everything that a change deletes, and what it lets go of without deleting. */
export function removalsOf(
  revisions: Revisions,
  changed: readonly UnitChange[],
  clusters: Estate["clusters"],
): Removals {
  const { before, after, when } = revisions;
  const sweeper = new Sweeper(revisions, clusters);
  const byHand: Sweep = { by: "hand", isAwaited: false };
  for (const unit of before.units) {
    if (unit.assumed || (unit.self && !unit.self.unit.assumed) || after.byId.has(unit.id)) continue;
    if (when === "change" && appliesItself(unit)) continue;
    const doubt =
      when === "change"
        ? "nothing in the repository applies it, so it goes only if something else prunes it"
        : undefined;
    sweeper.remove(
      { ref: unit.ref, resource: unit.self, object: unit.definition },
      { sweep: byHand, place: AT_ONCE, doubt },
    );
  }
  for (const { unit: next, old: unit, left, reinstall, unread } of changed) {
    if (!unit || unit.assumed) continue;
    const renamed = isOpaque(unit) ? CONTROLLERS[unit.controller].lifecycle.renames?.(unit, next) : undefined;
    if (reinstall) {
      const doubt = reinstall.isGuess ? "the name in an unread chart may differ from its address" : undefined;
      sweeper.depart({ cause: "reinstall", unit, next, resources: sweeper.contentsOf(unit) }, undefined, doubt);
    } else if (renamed) {
      const resources = [
        ...left,
        ...sweeper.contentsOf(unit).filter(({ source, inferred, implicit }) => !source && !inferred && !implicit),
      ];
      sweeper.depart(
        { cause: "prune", unit, next, resources, renamed },
        undefined,
        `${renamed}, and its source was not read`,
      );
    } else if (left.length > 0) {
      const doubt = unread && next.unread.length > 0 ? `${unread}, and may still hold it` : undefined;
      sweeper.depart({ cause: "prune", unit, next, resources: left }, undefined, doubt);
    }
  }
  for (const edit of changed.flatMap(({ edits }) => edits))
    if (edit.action === "replace" && edit.old && !edit.resource.hook)
      sweeper.remove(heldAs(edit.old), { sweep: { by: edit, isAwaited: false }, place: edit.resource.wave });
  sweeper.follow(new Map(before.units.map((unit) => [refKey(unit.ref), unit])));
  const { removals, orphans, unreadSweeps } = sweeper;
  return { removals, orphans: orphans.filter(({ resource }) => !removals.has(refKey(resource.ref))), unreadSweeps };
}
