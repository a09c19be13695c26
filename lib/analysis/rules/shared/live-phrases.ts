import type { Tracker } from "@/lib/analysis/status/cells";
import { observeResource } from "@/lib/analysis/status/observation";
import { capitalised } from "@/lib/analysis/wording/phrases";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Actual, Remedy } from "@/lib/model/health";
import { countOf, say, type Message } from "@/lib/model/message";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";

export function callsHealthy({ controller }: Unit, what: Message): Message {
  return CONTROLLERS[controller].words.passes(what);
}

/** "Argo CD calls Subscription x Healthy, but Pod y cannot pull its image." */
export function beliefAgainst(actual: Actual, passed: Resource | undefined, tracker: Tracker): Message {
  const believed = passed && tracker.read(observeResource, passed).believed.health;
  if (!passed || (believed !== "Healthy" && believed !== "NoCheck")) return capitalised(say`${actual.summary}.`);
  const { title } = CONTROLLERS[passed.unit.controller];
  const belief =
    believed === "Healthy"
      ? callsHealthy(passed.unit, say`${passed.ref}`)
      : say`does not check the health of ${passed.ref}`;
  return say`${title} ${belief}, but ${actual.summary}.`;
}

/** What becomes of a sync that has failed, as a sentence that starts with a space; else nothing. */
export function outlookOf(unit: Unit, { phase, retriesLeft }: SyncState): string {
  const { title } = CONTROLLERS[unit.controller];
  if (phase === "failed") return ` ${title} has given up, and will not try this revision again.`;
  if (phase !== "retrying" || retriesLeft === undefined) return "";
  return retriesLeft === Infinity
    ? ` ${title} keeps retrying.`
    : ` ${title} has ${countOf(retriesLeft, "retry", "retries")} left.`;
}

export function refusedCount(count: number): string {
  return count === 0 ? "" : ` ${countOf(count, "resource was", "resources were")} refused.`;
}

/** A sync that has given up needs a push even after its cause is mended. */
export function thenResume(remedy: Remedy | undefined, resume: Remedy | undefined): Remedy | undefined {
  if (!remedy || !resume) return remedy;
  return {
    ...remedy,
    advice: say`${remedy.advice} ${resume.advice}${resume.command ? say` The command for that: ${resume.command}` : ""}`,
  };
}
