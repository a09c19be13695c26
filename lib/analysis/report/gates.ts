import { addTo } from "@/lib/base/collections";
import { say } from "@/lib/model/message";
import type { Gate } from "@/lib/model/report";
import { resourcesOf, type Resource, type Unit, type Wave } from "@/lib/model/unit";
import type { DeclaredOrder } from "../order/declared-order";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { whyItLeaks } from "../rules/shared/weak-gates";
import { racesIn, type Race } from "../rules/shared/races";
import type { Cell } from "../status/cells";
import type { Structure } from "../structure/structure";

const racesByGateKeeper: Cell<undefined, Map<Unit, Race[]>> = (_, tracker) => {
  const byUnit = new Map<Unit, Race[]>();
  for (const unit of tracker.structure.units)
    for (const { matches } of tracker.read(racesIn, unit))
      for (const race of matches)
        if (race.order?.providerFirst && race.order.earlier) addTo(byUnit, race.order.earlier.unit, race);
  return byUnit;
};

/** The races that a unit's gates were meant to prevent. */
const racesThroughGatesOf: Cell<Unit, Race[]> = (unit, tracker) =>
  tracker.read(racesByGateKeeper, undefined).get(unit) ?? [];

/** The chain of checks down to an operator or a child unit that passes before it is ready, if there is one. */
export function weakChain(resource: Resource, structure: Structure, checked: boolean): Resource[] | undefined {
  if (!resource.child && !structure.operators.has(resource)) return undefined;
  const isAwaited = structure
    .needsOf(resource.unit)
    .some(
      ({ type, strength, offers }) =>
        type === "wait" && strength === "hard" && offers[0].resource === resource && offers[0].event !== "served",
    );
  if (isAwaited) return undefined;
  if (checked && (resource.check.proves !== "readiness" || resource.check.broken)) return [resource];
  for (const inner of resource.child ? resourcesOf(resource.child) : []) {
    const chain = weakChain(inner, structure, true);
    if (chain) return checked ? [resource, ...chain] : chain;
  }
  return undefined;
}

function whyItHolds(unit: Unit, wave: Wave, structure: Structure, byDependsOn: boolean): Gate["why"] {
  const waiter = structure
    .needsOf(unit)
    .find(({ type, strength, offers }) => type === "wait" && strength === "hard" && offers[0].resource.wave === wave);
  if (waiter) return say`${waiter.consumer.ref} waits until the operator is ready.`;
  if (byDependsOn) return say`A dependency is Ready only once the operators in it are.`;
  if (wave.resources.every(({ kind, child }) => !child && existenceSuffices(kind)))
    return say`Everything in this wave is ready as soon as it exists.`;
  const unchecked = wave.resources.find(({ kind, check }) => check.proves !== "readiness" && !existenceSuffices(kind));
  return unchecked
    ? say`Every provider in this wave is checked. ${unchecked.ref} is not, but nothing later is known to need it.`
    : say`Everything in this wave passes its check only when it is ready.`;
}

/** Whether passing the boundary after each wave proves that the providers behind it are ready. */
export const gatesOf: Cell<Unit, Map<Wave, Gate>> = (unit, tracker) => {
  const { structure } = tracker;
  const gates = new Map<Wave, Gate>();
  unit.waves.forEach((wave, index) => {
    const next = unit.waves[index + 1];
    if (!next || next.onlyOnFailure) return;
    const byDependsOn = next.step === wave.step;
    const races = tracker.read(racesThroughGatesOf, unit).filter(({ order }) => order?.earlier?.wave === wave);
    const race = races.find(({ need }) => need.verdict === "race") ?? races[0];
    const isDependency = ({ child }: Resource) =>
      next.resources.some((later) => later.child?.dependsOn.some((dependency) => dependency.unit === child));
    const behind = byDependsOn
      ? wave.resources.filter((resource) => resource.child && isDependency(resource))
      : wave.resources;
    const links = race
      ? undefined
      : behind.map((resource) => weakChain(resource, structure, !byDependsOn)).find(Boolean);
    const order: DeclaredOrder | undefined =
      race?.order ?? (links && { providerFirst: true, earlier: undefined, later: undefined, links });
    const weakest = links?.at(-1)?.check;
    const unknown = race ? race.need.verdict === "unknown" : weakest?.proves === "unknown" || weakest?.broken;
    const gate: Gate = order
      ? { verdict: unknown ? "unknown" : "leaks", why: whyItLeaks(order) }
      : { verdict: "holds", why: whyItHolds(unit, wave, structure, byDependsOn) };
    gates.set(wave, byDependsOn ? { ...gate, perDependency: true } : gate);
  });
  return gates;
};
