import type { Need } from "@/lib/analysis/needs/need";
import type { Structure } from "@/lib/analysis/structure/structure";
import { capitalised } from "@/lib/analysis/wording/phrases";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import { textAt, valueAt } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import type { Resource } from "@/lib/model/unit";
import type { NeedGroup } from "./need-groups";
import { isHarmless } from "./races";

/** What becomes of a unit that loses a race. */
interface Loss {
  /** As a sentence. */
  cost: Message;
  /** No retry follows, because the attempt waits for something that needs what was refused. */
  hangs: boolean;
}

/** A Deployment passes its deadline, and most custom resources turn Degraded, either of which ends the attempt. */
function staysProgressing({ kind, object, check }: Resource): boolean {
  if (check.origin !== "built-in") return false;
  if (kind === KIND.job) return valueAt(object, "spec", "activeDeadlineSeconds") === undefined;
  if (kind === KIND.daemonSet) return textAt(object, "spec", "updateStrategy", "type") !== "OnDelete";
  return kind === KIND.statefulSet || kind === KIND.claim;
}

/** By resource: one in its own wave that would wait for it for ever. */
function waitersAmong(needs: readonly Need[]): Map<Resource, Resource> {
  const waiters = new Map<Resource, Resource>();
  for (const { type, consumer, offers } of needs) {
    if (type !== "object" || offers.length > 1) continue;
    const [{ resource }] = offers;
    if (resource.wave === consumer.wave && staysProgressing(consumer)) waiters.set(resource, consumer);
  }
  return waiters;
}

export function lossOf({ unit, matches }: NeedGroup, structure: Structure, estate: Estate): Loss {
  const retried = { cost: say`${unit.retry.cost}`, hangs: false };
  const refusable = matches.filter((match) => match.need.moment === "apply" && !isHarmless(match));
  const { awaitsAfterRefusal } = CONTROLLERS[unit.controller];
  if (!awaitsAfterRefusal || refusable.length === 0) return retried;
  const needs = structure.needsOf(unit);
  const waiters = waitersAmong(needs);
  for (const { need } of refusable) {
    const waiter = waiters.get(need.consumer);
    const isRefusedToo = ({ consumer, offers }: Need) => consumer === waiter && offers === need.offers;
    const awaited = waiter && awaitsAfterRefusal(waiter, estate);
    if (!waiter || !awaited || needs.some(isRefusedToo)) continue;
    const hang = say`the attempt then waits for ${waiter.ref}, which needs ${need.consumer.ref}, so no retry ever starts. Retries help only with ${waiter.ref} in a later wave.`;
    return awaited.onlyFrom
      ? { cost: say`${retried.cost} But from ${awaited.onlyFrom} ${hang}`, hangs: false }
      : { cost: capitalised(hang), hangs: true };
  }
  return retried;
}
