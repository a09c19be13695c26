import { isDown } from "@/lib/kube/readiness/verdict";
import { say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Tracker } from "../status/cells";
import { outageOf } from "../status/shortfalls";
import { capitalised } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import type { Install } from "./shared/installs";
import { beliefAgainst } from "./shared/live-phrases";
import type { Diagnostic, Rule } from "./shared/rule";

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

export const operatorDown: Rule = {
  id: "operator-down",
  traits: { title: "An operator that had been ready no longer is." },
  status: "operator down",
  judgeInstall,
  // A GitOps controller that manages itself is judged twice: as a controller, and as an operator.
  silences(own) {
    const isOfController = ({ finding }: Diagnostic) => finding.reason === "controller-down";
    const causeKey = ({ finding: { cause } }: Diagnostic) => cause && refKey(cause);
    const controllers = new Set(own.filter(isOfController).map(causeKey));
    return (other) => other.rule === operatorDown && !isOfController(other) && controllers.has(causeKey(other));
  },
  holdsUp: "consumers",
  story: { precedence: 50 },
};
