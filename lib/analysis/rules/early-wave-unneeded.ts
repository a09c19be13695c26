import { say } from "@/lib/model/message";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { declaredOrder, weakLinkOf } from "../order/declared-order";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Cell, Tracker } from "../status/cells";
import { actualOfResource } from "../status/unit-actual";
import type { Draft } from "./draft";
import { wentAhead, wentWhileDown } from "./early-wave";
import { beliefAgainst } from "./live-phrases";
import { causeOf } from "./need-groups";

/** With no known need, an operator that is merely starting is not worth an alarm. */
const GRACE_MS = 30_000;

const operatorsIn: Cell<Resource, Resource[]> = (resource, tracker) => {
  if (!resource.child) return tracker.structure.operators.has(resource) ? [resource] : [];
  return resourcesOf(resource.child)
    .filter((inner) => inner.child || tracker.structure.operators.has(inner))
    .flatMap((inner) => tracker.read(operatorsIn, inner));
};

/** A later wave that went ahead of an operator which, as far as is known, it does not need. */
export function earlyWaveUnneeded(unit: Unit, tracker: Tracker): Draft[] {
  const lastStep = unit.waves.at(-1)?.step ?? 0;
  const { structure, live } = tracker;
  const holders = resourcesOf(unit).filter(
    (resource) => resource.wave.step < lastStep && (resource.child || structure.operators.has(resource)),
  );
  return holders.flatMap((holder): Draft[] => {
    const operator = tracker
      .read(operatorsIn, holder)
      .find((candidate) => isDown(tracker.read(actualOfResource, candidate)));
    if (!operator) return [];
    const actual = tracker.read(actualOfResource, operator);
    const since = actual.since ?? tracker.read(actualOfResource, holder).since;
    if (since === undefined || !live.hasLasted(since, GRACE_MS)) return [];
    const waits = (resource: Resource) =>
      structure.needsOf(unit).some(({ type, consumer }) => type === "wait" && consumer.wave === resource.wave);
    const ahead = resourcesOf(unit).filter(
      (resource) =>
        resource.wave.step > holder.wave.step &&
        resource.wave.phase !== "SyncFail" &&
        wentWhileDown(resource, operator, actual, tracker),
    );
    // A wave that holds a Job which waits for the operator is meant to start early.
    const [first] = ahead.length > 0 ? ahead.filter((resource) => !waits(resource)) : [];
    const order = first && declaredOrder(operator, first);
    if (!first || !order?.providerFirst) return [];
    return [
      {
        rule: "early-wave",
        when: "now",
        severity: "warning",
        reason: "no-known-need",
        unit,
        cause: causeOf(operator, unit),
        culprit: operator,
        order,
        subjects: ahead,
        message: wentAhead(order, first, operator, structure, "is not ready"),
        detail: say`${beliefAgainst(actual, weakLinkOf(order), tracker)} Nothing in the later wave is known to need it.`,
        since,
        evidence: actual.evidence,
        remedy: actual.remedy,
      },
    ];
  });
}
