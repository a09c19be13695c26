import { say, type Message } from "@/lib/model/message";
import { API_NEEDS } from "../needs/need";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { aboutGroup, choiceOf, groupByCause, type Reading } from "./need-groups";
import { capitalised, providerPhrase, sidesOf } from "./phrases";

interface Staleness {
  reason: string;
  detail: Message;
  advice: Message;
}

/** How a gate that holds on a first install gives way on an upgrade. */
function stalenessOf({ order }: Pick<Reading, "order">): Staleness | undefined {
  if (!order?.providerFirst) return undefined;
  const { dependency, earlier, links } = order;
  if (dependency?.passesOldRevision)
    return {
      reason: "old-revision",
      detail: say`${dependency.ref} is still Ready at its old revision, and dependsOn compares revisions only when both use one source.`,
      advice: say`Use the same source for both, or a readyExpr that compares their versions.`,
    };
  if (!dependency && earlier?.unit.retrySkipsSynced)
    return {
      reason: "retry-skips-synced",
      detail: say`With ApplyOutOfSyncOnly, a retry leaves out what is already in sync, so it walks past the operator that failed the first attempt.`,
      advice: say`Drop ApplyOutOfSyncOnly=true from ${earlier.unit.ref}.`,
    };
  const stale = links.find(({ check }) => check.passesStaleStatus);
  return (
    stale && {
      reason: stale.child ? "old-revision" : "stale-status",
      detail: say`Just after its spec changes, ${stale.ref} still carries its old status, and its check (${stale.check.label}) passes that.`,
      advice: say`Let the check compare ${stale.child ? "status.sync.comparedTo with the spec" : "status.observedGeneration with metadata.generation"}.`,
    }
  );
}

export function staleGate(structure: Structure): Draft[] {
  const readings: Reading[] = [];
  const verdicts = new Map<object, boolean>();
  for (const need of structure.needs) {
    if (need.verdict !== "guaranteed" || !API_NEEDS.includes(need.type) || need.offers[0].event === "applied") continue;
    const choice = choiceOf(need);
    if (!verdicts.has(choice)) verdicts.set(choice, stalenessOf(choice) !== undefined);
    if (verdicts.get(choice)) readings.push({ need, offer: choice.offer, order: choice.order });
  }
  return groupByCause(readings).flatMap((group): Draft[] => {
    const [{ need, offer, order }] = group.readings;
    const staleness = stalenessOf({ order });
    if (!order || !staleness) return [];
    const { first, second } = sidesOf(order, need.consumer);
    const message = capitalised(
      say`on an upgrade, ${second} can start before the new version of ${providerPhrase(offer.resource, structure)} in ${first} is ready.`,
    );
    return [
      {
        ...aboutGroup(group, "leaky-gate", structure),
        ...staleness,
        problems: undefined,
        rule: "stale-gate",
        when: "rebuild",
        severity: "note",
        message,
      },
    ];
  });
}
