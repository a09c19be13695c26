import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isDown } from "@/lib/kube/readiness/verdict";
import { say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { outageOf, shortfallsOf } from "../status/shortfalls";
import { capitalised, consumersPhrase, providerPhrase } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import type { Install } from "./shared/installs";
import { beliefAgainst, outlookOf, thenResume } from "./shared/live-phrases";
import { causeOf, consumersOf, groupByCause } from "./shared/need-groups";
import { orphansIn } from "./shared/operator-leftovers";
import type { Diagnostic, Rule } from "./shared/rule";
import { unmetNeed } from "./unmet-need";
import { earlyShortfalls } from "./shared/running-ahead";

/** A restart or a rescheduled Pod takes about this long. */
const GRACE_MS = 60_000;

function judgeInstall({ ref, name, actual, resource, serves }: Install, tracker: Tracker): FindingDraft[] {
  if (!isDown(actual)) return [];
  // A controller that has units to show was running once.
  const outage = outageOf(ref, actual, tracker) ?? (serves && { since: actual.since });
  if (!outage || (outage.since !== undefined && !tracker.live.hasLasted(outage.since, GRACE_MS))) return [];
  const stall = serves ? " Nothing syncs until it is back, and every status that it wrote is stale." : "";
  return [
    {
      when: "now",
      severity: "error",
      reason: serves && "controller-down",
      unit: resource?.unit,
      cause: ref,
      culprit: resource,
      subjects: [resource ?? ref],
      heldUnits: serves,
      message: capitalised(serves ? say`${name} is down.` : say`${name} was ready, and is down now.`),
      detail: say`${beliefAgainst(actual, resource, tracker)}${stall}`,
      since: outage.since,
      evidence: actual.evidence,
      remedy: actual.remedy,
    },
  ];
}

/** A unit that syncs during an outage, with no gate passed, and is refused. It needs no grace: the harm is done. */
function refusedInOutage(unit: Unit, tracker: Tracker): FindingDraft[] {
  const inOutage = tracker
    .read(shortfallsOf, unit)
    .filter(({ refused, offer, actual }) => refused && isDown(actual) && outageOf(offer.resource.ref, actual, tracker));
  if (inOutage.length === 0) return [];
  const early = new Set(earlyShortfalls(unit, tracker).map(({ need }) => need.consumer));
  const sync = tracker.read(syncOf, unit);
  const ordered = inOutage.filter(({ need, order }) => order?.providerFirst && !early.has(need.consumer));
  return groupByCause(ordered).map((group): FindingDraft => {
    const [{ offer, actual }] = group.matches;
    const consumers = consumersOf(group);
    const resume = sync.phase === "failed" ? CONTROLLERS[unit.controller].resumeAdvice(unit, sync, true) : undefined;
    return {
      when: "now",
      severity: "error",
      reason: "refused",
      unit,
      identity: `refused ${group.key}`,
      cause: causeOf(offer.resource, unit),
      alsoAtFault: [offer.resource.ref],
      culprit: offer.resource,
      subjects: consumers,
      message: capitalised(
        say`${providerPhrase(offer.resource, tracker.structure)} is down, so ${consumersPhrase(consumers, "is", "are")} refused.`,
      ),
      detail: say`${capitalised(say`${actual.summary}.`)}${outlookOf(unit, sync)}`,
      since: outageOf(offer.resource.ref, actual, tracker)?.since,
      evidence: actual.evidence,
      remedy: thenResume(actual.remedy, resume) ?? resume,
    };
  });
}

export const operatorDown: Rule = {
  id: "operator-down",
  traits: { title: "An operator that had been ready no longer is, or is gone while its resources remain." },
  status: "operator down",
  judgeInstall,
  judgeUnit: (unit, tracker) => [...refusedInOutage(unit, tracker), ...orphansIn(unit, tracker)],
  // A GitOps controller that manages itself is judged twice: as a controller, and as an operator.
  silences(own) {
    const isOfController = ({ finding }: Diagnostic) => finding.reason === "controller-down";
    const causeKey = ({ finding: { cause } }: Diagnostic) => cause && refKey(cause);
    const controllers = new Set(own.filter(isOfController).map(causeKey));
    const refused = new Set(own.flatMap(({ draft }) => (draft.reason === "refused" ? draft.subjects : [])));
    return (other) =>
      other.rule === operatorDown
        ? !isOfController(other) && controllers.has(causeKey(other))
        : other.rule === unmetNeed && other.draft.subjects.every((subject) => refused.has(subject));
  },
  holdsUp: "consumers",
  story: { precedence: 50 },
};
