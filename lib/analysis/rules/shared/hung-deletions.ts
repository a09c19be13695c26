import type { Tracker } from "@/lib/analysis/status/cells";
import { deletionProgress, leavingIn, leavingOf, type Leaving } from "@/lib/analysis/status/deletions";
import { capitalised } from "@/lib/analysis/wording/phrases";
import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { causeText, cureOf, failureNamed } from "@/lib/kube/readiness/failures/failures";
import { deletedAt } from "@/lib/kube/readiness/deletion";
import { PATIENCE } from "@/lib/kube/readiness/subject";
import { KIND } from "@/lib/model/kinds";
import { textsAt } from "@/lib/model/kube";
import { countOf, say } from "@/lib/model/message";
import { refKey, refOf, type Ref } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { selfOf } from "../../needs/unit-needs";
import type { FindingDraft } from "./finding-draft";

/** Waiting longer cannot help where nothing is left to clear the finalizer. */
function hasHung({ since, actual }: Leaving, { live, estate }: Tracker): boolean {
  const patience = estate.config.stuckAfterSeconds * 1000;
  return live.hasLasted(since, actual.abandoned ? Math.min(patience, PATIENCE.retry) : patience);
}

/** The last object that is itself being deleted, unless a broken API or operator stands behind it. */
export function blockerOf({ ref, actual: { evidence } }: Leaving, { live }: Tracker): Ref {
  const last = evidence.findLastIndex((step) => deletedAt(live.get(step.ref)) !== undefined);
  return (evidence[last + 1] ?? evidence[last])?.ref ?? ref;
}

function about(leaving: Leaving, tracker: Tracker) {
  const { since, actual, resource } = leaving;
  return {
    when: "now",
    severity: "error",
    reason: actual.abandoned ? "finalizer-abandoned" : "finalizer-held",
    cause: blockerOf(leaving, tracker),
    culprit: resource,
    detail: capitalised(say`${actual.summary}.`),
    since,
    evidence: actual.evidence,
    remedy: actual.remedy,
  } satisfies Partial<FindingDraft>;
}

function hungUnit(unit: Unit, whole: Leaving, tracker: Tracker): FindingDraft {
  const [held] = leavingIn(unit, tracker);
  const controller = CONTROLLERS[unit.controller];
  const told = about({ ...whole, resource: held?.resource ?? selfOf(unit) }, tracker);
  const known = held ? undefined : failureNamed(controller.removals(unit, tracker.live).knownAs);
  const at = { reporter: unit.ref, object: unit.ref, applier: unit.controller };
  const stop = known?.failure.stopsSync && controller.stopCommand?.(unit);
  const progress = tracker.read(deletionProgress, unit);
  return {
    ...told,
    unit,
    identity: "",
    subjects: held ? [unit.ref, held.resource ?? held.ref] : [unit.ref],
    message: say`The deletion of ${unit.ref} hangs${held ? say`, on ${held.ref}` : ""}.`,
    detail: say`${told.detail}${known ? say` ${causeText(known, at)}` : ""}${progress.length > 0 ? " " : ""}${progress}`,
    remedy: known ? { ...cureOf(known, at), ...(stop && { command: stop }) } : told.remedy,
  };
}

/** The deletion of a unit that has hung, or else those of the objects in it. */
export function hungDeletionsOf(unit: Unit, tracker: Tracker): FindingDraft[] {
  const whole = leavingOf(unit.ref, selfOf(unit), tracker);
  if (whole) return hasHung(whole, tracker) ? [hungUnit(unit, whole, tracker)] : [];
  // A unit that is being deleted speaks for itself.
  const hung = leavingIn(unit, tracker).filter((leaving) => !leaving.unit && hasHung(leaving, tracker));
  const finalizersOf = ({ ref }: Leaving) =>
    textsAt(tracker.live.get(ref), "metadata", "finalizers").join() || refKey(ref);
  return [...groupBy(hung, finalizersOf).values()].map(([first, ...others]) => ({
    ...about(first, tracker),
    unit,
    subjects: [...[first, ...others].map(({ resource, ref }) => resource ?? ref), unit.ref],
    message: say`The deletion of ${first.ref}${others.length > 0 ? ` and ${countOf(others.length, "more object")}` : ""} from ${unit.ref} hangs.`,
  }));
}

/** Namespaces and CRDs outlive the units that held them, and nothing can be made in or of them meanwhile. */
export function hungLeftovers(tracker: Tracker): FindingDraft[] {
  return [...tracker.estate.clusters.keys()]
    .flatMap((cluster) =>
      [KIND.namespace, KIND.crd]
        .flatMap((kind) => tracker.live.cluster(cluster).list(kind))
        .filter((object) => deletedAt(object) !== undefined)
        .flatMap((object) => leavingOf(refOf(object, cluster), undefined, tracker) ?? []),
    )
    .filter((leaving) => hasHung(leaving, tracker))
    .map((leaving) => ({
      ...about(leaving, tracker),
      identity: refKey(leaving.ref),
      subjects: [leaving.ref],
      message: say`The deletion of ${leaving.ref} hangs.`,
    }));
}
