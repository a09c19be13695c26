import { uniqueBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { actualOf } from "@/lib/kube/readiness/actual";
import { deletedAt } from "@/lib/kube/readiness/deletion";
import type { Actual } from "@/lib/model/health";
import { say, type Message } from "@/lib/model/message";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { consumersPhrase, waveName } from "../wording/phrases";
import type { Cell, Tracker } from "./cells";
import { observe } from "./observation";
import { unlistedDeletionsOf } from "./unlisted-deletions";

/** An object that has been told to go, and is still there. */
export interface Leaving {
  ref: Ref;
  resource?: Resource;
  /** The unit that it defines. */
  unit?: Unit;
  since: number;
  /** Followed down through the units in it, to what holds the deletion. */
  actual: Actual;
}

function unitAt(ref: Ref, resource: Resource | undefined, tracker: Tracker): Unit | undefined {
  if (resource) return resource.child;
  return tracker.structure.byId.get(unitId(ref));
}

/** `around` holds the units on the way here, since a unit may list itself or the one that holds it. */
export function leavingOf(
  ref: Ref,
  resource: Resource | undefined,
  tracker: Tracker,
  around: readonly Unit[] = [],
): Leaving | undefined {
  const since = deletedAt(tracker.live.get(ref));
  if (since === undefined) return undefined;
  const unit = unitAt(ref, resource, tracker);
  if (unit && around.includes(unit)) return undefined;
  const own = actualOf(ref, tracker.live);
  const [inner] = unit ? leavingIn(unit, tracker, around) : [];
  const step = { ref, state: own.state, since, summary: say`is being deleted, and waits for ${inner?.ref ?? []}` };
  const actual: Actual = inner ? { ...inner.actual, evidence: [step, ...inner.actual.evidence] } : own;
  return { ref, resource, unit, since, actual };
}

/** What is on its way out of a unit, by a prune or a cascade. Whatever nothing will clear comes first. */
export function leavingIn(unit: Unit, tracker: Tracker, around: readonly Unit[] = []): Leaving[] {
  const { pruned } = CONTROLLERS[unit.controller].removals(unit, tracker.live);
  const inside = [...around, unit];
  const rank = ({ actual }: Leaving) => (actual.abandoned ? 0 : 1);
  const leaving = [
    ...resourcesOf(unit).flatMap((resource) => leavingOf(resource.ref, resource, tracker, inside) ?? []),
    ...[...pruned, ...tracker.read(unlistedDeletionsOf, unit)].flatMap(
      (ref) => leavingOf(ref, undefined, tracker, inside) ?? [],
    ),
  ];
  return uniqueBy(leaving, ({ ref }) => refKey(ref)).sort((a, b) => rank(a) - rank(b) || a.since - b.since);
}

/** How far the deletion of a unit has got, as sentences: what is gone, what is going, and what is next. */
export const deletionProgress: Cell<Unit, Message> = (unit, tracker) => {
  const { outlives } = CONTROLLERS[unit.controller].removals(unit, tracker.live);
  const [gone, going, left]: [Resource[], Resource[], Resource[]] = [[], [], []];
  for (const [resource, { exists, actual }] of tracker.read(observe, unit).resources) {
    if (resource.hook || resource.implicit || resource.inferred || outlives(resource)) continue;
    if (exists) (deletedAt(tracker.live.get(resource.ref)) === undefined ? left : going).push(resource);
    else if (actual.state === "absent") gone.push(resource);
  }
  const last = left.at(-1)?.wave;
  const next = left.filter(({ wave }) => wave === last);
  const listed = (label: string, [first, ...others]: Resource[]) =>
    first ? [say`${label}: ${consumersPhrase([first, ...others])}.`] : [];
  return [
    ...listed("Gone", gone),
    ...listed("Going", going),
    ...listed(last?.numberedByAuthor ? `Next, in ${waveName(last)}` : "Next", next),
  ].flatMap((sentence, index) => (index === 0 ? sentence : [" ", ...sentence]));
};
