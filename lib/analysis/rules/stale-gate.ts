import { isSameData } from "@/lib/base/same-data";
import { isDown } from "@/lib/kube/readiness/verdict";
import { say, type Message } from "@/lib/model/message";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { Change } from "../change/change";
import { API_NEEDS, type Need } from "../needs/need";
import { declaredOrder, type DeclaredOrder } from "../order/declared-order";
import { chosenProviderOf, matchOf, type NeedMatch } from "../order/need-match";
import { observeResource, syncOf } from "../status/observation";
import { actualOfResource } from "../status/unit-actual";
import type { Structure } from "../structure/structure";
import { capitalised, consequenceOf, consumersPhrase, providerPhrase, sidesOf, waveName } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { confirmByWitness, type Witness } from "./shared/live-signs";
import { aboutGroup, consumersOf, groupByCause } from "./shared/need-groups";
import type { Rule } from "./shared/rule";
import { whyItLeaks } from "./shared/weak-gates";

interface Staleness {
  reason: string;
  detail: Message;
  advice: Message;
}

/** How a gate that holds on a first install gives way on an upgrade. */
function stalenessOf({ order }: Pick<NeedMatch, "order">): Staleness | undefined {
  if (!order?.providerFirst) return undefined;
  const { dependency, earlier, links } = order;
  if (dependency?.passesOldRevision)
    return {
      reason: "old-revision",
      detail: say`${dependency.ref} is still Ready at its old revision, and ${dependency.passesOldRevision.why}.`,
      advice: say`${dependency.passesOldRevision.cure}`,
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

function acrossNeeds(unit: Unit, structure: Structure): FindingDraft[] {
  const matches: NeedMatch[] = [];
  const verdicts = new Map<object, boolean>();
  for (const need of structure.needsOf(unit)) {
    if (need.verdict !== "guaranteed" || !API_NEEDS.includes(need.type) || need.offers[0].event === "applied") continue;
    const choice = chosenProviderOf(need);
    if (!verdicts.has(choice)) verdicts.set(choice, stalenessOf(choice) !== undefined);
    if (verdicts.get(choice)) matches.push({ need, offer: choice.offer, order: choice.order });
  }
  return groupByCause(matches).flatMap((group): FindingDraft[] => {
    const [{ need, offer, order }] = group.matches;
    const staleness = stalenessOf({ order });
    if (!order || !staleness) return [];
    const { first, second } = sidesOf(order, need.consumer);
    const message = capitalised(
      say`on an upgrade, ${second} can start before the new version of ${providerPhrase(offer.resource, structure)} in ${first} is ready.`,
    );
    return [
      {
        ...aboutGroup(group, "leak", structure),
        ...staleness,
        problems: undefined,
        when: "rebuild",
        severity: "note",
        message,
      },
    ];
  });
}

const unitsIn = (unit: Unit): Unit[] => [
  unit,
  ...resourcesOf(unit).flatMap(({ child }) => (child ? unitsIn(child) : [])),
];

/** Waves of units that the author means to hold, though nothing is known to need what comes first. One note for all. */
function withoutNeeds(unit: Unit, structure: Structure): FindingDraft[] {
  const waves = unit.waves.filter(
    ({ onlyOnFailure, resources }) => !onlyOnFailure && resources.some(({ child }) => child),
  );
  const isStaleGate = ({ child, check }: Resource) => child && check.passesStaleStatus && check.proves !== "nothing";
  const earlier = waves
    .slice(0, -1)
    .flatMap(({ resources }) => resources)
    .find(isStaleGate);
  const later = earlier && waves.find(({ step }) => step > earlier.wave.step)?.resources.find(({ child }) => child);
  const order = later && declaredOrder(earlier, later);
  if (!earlier || !later || !order) return [];
  const crossesAGate = (need: Need) =>
    API_NEEDS.includes(need.type) && chosenProviderOf(need).order?.earlier?.unit === unit;
  if (unitsIn(unit).some((inner) => structure.needsOf(inner).some(crossesAGate))) return [];
  return [
    {
      ...stalenessOf({ order: { ...order, links: [earlier] } }),
      when: "rebuild",
      severity: "note",
      unit,
      cause: earlier.ref,
      culprit: earlier,
      subjects: [later],
      message: say`On an upgrade, ${later.ref} in ${waveName(later.wave)} can start before the new version of ${earlier.ref} in ${waveName(earlier.wave)} is ready.`,
    },
  ];
}

/** A parent whose own manifests stay the same starts no sync, so its waves order nothing. */
function idlenessOf({ earlier, later, dependency, links }: DeclaredOrder, { before }: Change): Staleness | undefined {
  const isIdle = ({ child }: Resource) =>
    child && isSameData(before.byId.get(child.id)?.definition.spec, child.definition.spec);
  if (dependency || !earlier || !later || !(isIdle(earlier) || isIdle(later))) {
    const unchanged = links.find(isIdle);
    return (
      unchanged && {
        reason: "old-revision",
        detail: say`${unchanged.ref} keeps its spec, and gets the change through its source, so its old status passes the gate.`,
        advice: say`Take two merges, with the provider in the first.`,
      }
    );
  }
  return {
    reason: "parent-idle",
    detail: say`${(isIdle(later) ? later : earlier).ref} follows Git by itself, and its definition does not change, so the waves of ${earlier.unit.ref} do not order it.`,
    advice: say`Take two merges, with the provider in the first.`,
  };
}

function judgeChange(change: Change, structure: Structure): FindingDraft[] {
  const matches = structure.needs
    .filter((need) => need.upgrade && need.quiet && need.verdict !== "guaranteed")
    .map(matchOf);
  return groupByCause(matches).flatMap((group): FindingDraft[] => {
    const [{ need, offer, order }] = group.matches;
    if (!order) return [];
    const { first, second } = sidesOf(order, need.consumer);
    const staleness = idlenessOf(order, change) ?? stalenessOf({ order });
    const provider = providerPhrase(offer.resource, structure);
    const consumers = consumersPhrase(consumersOf(group), "needs", "need");
    return [
      {
        ...aboutGroup(group, "leak", structure),
        ...staleness,
        detail: say`${staleness?.detail ?? whyItLeaks(order)}${need.upgrade?.lacked ? say` ${consequenceOf(need)}` : ""}`,
        problems: undefined,
        when: "change",
        severity: "warning",
        uncertain: need.verdict === "unknown" || offer.confidence === "guess",
        message: capitalised(
          say`${second} can start before the new version of ${provider} in ${first} is ${offer.event === "applied" ? "applied" : "ready"}, and ${consumers} it.`,
        ),
      },
    ];
  });
}

/** Two syncs that start this close together are taken to be of one change. */
const SAME_CHANGE_MS = 60_000;

const wentPastStaleStatus: Witness = ({ order, provider }, tracker) => {
  const { earlier, later } = order ?? {};
  if (!earlier || !later) return undefined;
  const sync = tracker.read(syncOf, earlier.unit);
  const isFooled =
    tracker.read(observeResource, earlier).believed.health === "Healthy" &&
    isDown(tracker.read(actualOfResource, provider));
  const wasChanged = (tracker.live.get(earlier.ref)?.metadata.generation ?? 1) > 1;
  return isFooled &&
    wasChanged &&
    sync.results.has(later) &&
    /configured$/.test(sync.results.get(earlier)?.message ?? "")
    ? say`The last sync changed ${earlier.ref} and went on to ${later.ref}, though the change has not taken effect.`
    : undefined;
};

const wentAtOldRevision: Witness = ({ order }, tracker) => {
  const [first, second] = [order?.earlier?.child, order?.later?.child];
  if (!first || !second) return undefined;
  const [leading, following] = [tracker.read(syncOf, first), tracker.read(syncOf, second)];
  const isUnfinished = ["running", "retrying", "failed"].includes(leading.phase);
  const hasGone = ["running", "retrying", "failed", "succeeded"].includes(following.phase);
  const lag = (following.startedAt ?? -Infinity) - (leading.startedAt ?? Infinity);
  return isUnfinished && hasGone && lag > -SAME_CHANGE_MS
    ? say`${second.ref} has gone ahead, and the sync of ${first.ref} has not succeeded.`
    : undefined;
};

const walkedPastOnRetry: Witness = ({ order, provider }, tracker) => {
  const { earlier, later } = order ?? {};
  if (!earlier || !later) return undefined;
  const { attempt = 1, results } = tracker.read(syncOf, earlier.unit);
  return attempt > 1 && !results.has(earlier) && results.has(later) && isDown(tracker.read(actualOfResource, provider))
    ? say`Attempt ${attempt} left out ${earlier.ref}, which is not ready, and went on to ${later.ref}.`
    : undefined;
};

export const staleGate: Rule = {
  id: "stale-gate",
  traits: {
    title: "On an upgrade, an old status can open the gate.",
    harm: { comesOf: "apply", error: "too early", warning: "can be too early" },
    order: { rank: 1, isDeclared: true },
  },
  status: "leaks on upgrade",
  judgeUnitStructure: (unit, { structure }) => [...acrossNeeds(unit, structure), ...withoutNeeds(unit, structure)],
  judgeChange,
  confirmLive: confirmByWitness({
    "stale-status": wentPastStaleStatus,
    "old-revision": wentAtOldRevision,
    "retry-skips-synced": walkedPastOnRetry,
  }),
};
