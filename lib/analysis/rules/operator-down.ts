import { say } from "@/lib/model/message";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Tracker } from "../status/cells";
import { outageOf } from "../status/shortfalls";
import type { Draft } from "./draft";
import type { Install } from "./installs";
import { beliefAgainst } from "./live-phrases";
import { capitalised } from "./phrases";

/** A restart or a rescheduled Pod takes about this long. */
const GRACE_MS = 60_000;

export function operatorDown({ ref, name, actual, resource, serves }: Install, tracker: Tracker): Draft[] {
  if (!isDown(actual)) return [];
  // A controller that has units to show was running once.
  const outage = outageOf(ref, actual, tracker) ?? (serves && { since: actual.since });
  if (!outage || (outage.since !== undefined && !tracker.live.hasLasted(outage.since, GRACE_MS))) return [];
  const stall = serves ? " Nothing syncs until it is back, and every status that it wrote is stale." : "";
  return [
    {
      rule: "operator-down",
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
