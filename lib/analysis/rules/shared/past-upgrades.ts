import { API_NEEDS } from "@/lib/analysis/needs/need";
import { selfOf } from "@/lib/analysis/needs/unit-needs";
import { declaredOrder, weakLinkOf, type DeclaredOrder } from "@/lib/analysis/order/declared-order";
import { chosenProviderOf } from "@/lib/analysis/order/need-match";
import type { Tracker } from "@/lib/analysis/status/cells";
import { syncOf } from "@/lib/analysis/status/observation";
import { CLOCK_SLACK_MS, followsFrom, SAME_CHANGE_MS, upgradeOf, type Upgrade } from "@/lib/analysis/status/upgrades";
import { capitalised } from "@/lib/analysis/wording/phrases";
import { memoize } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { say, type Message } from "@/lib/model/message";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { FindingDraft } from "./finding-draft";
import { seenAhead, wentAt } from "./gate-times";
import { aboutGroup, causeOf, groupByCause } from "./need-groups";
import { wentAhead } from "./running-ahead";

/** A unit that only finds nothing to do at a new revision is done well within this. */
const IDLE_RUN_MS = 15_000;

/** A child that is behind begins its sync within about this long. One that begins later is of another change. */
const STARTING_MS = 30_000;

/** A rollout that has stood for longer is a state of affairs, and no step of the change that the wave belongs to. */
const LONGEST_UPGRADE_MS = 3_600_000;

interface Overtaking {
  upgrade: Upgrade;
  /** When the later side went. */
  at: number;
}

function pastWave(order: DeclaredOrder, earlier: Resource, later: Resource, upgrade: Upgrade, tracker: Tracker) {
  const sync = tracker.read(syncOf, later.unit);
  const [gated, applied] = [sync.results.get(earlier), sync.results.get(later)];
  if (!gated || !applied || applied.atDryRun || applied.changed === false || sync.startedAt === undefined)
    return undefined;
  const childStart = later.child && tracker.read(syncOf, later.child).startedAt;
  // A server-side apply does not say whether it changed anything.
  const laterStart = childStart ?? upgradeOf(later, tracker)?.since;
  if (!applied.changed && applied.outcome !== "refused" && !followsFrom(sync, laterStart)) return undefined;
  const at = wentAt(order, later, sync.startedAt, tracker);
  if (at === undefined) return undefined;
  const isOfThisSync = gated.changed !== false && followsFrom(sync, upgrade.since);
  return isOfThisSync || upgrade.since <= at + CLOCK_SLACK_MS ? at : undefined;
}

function pastDependency(
  { dependency }: DeclaredOrder,
  earlier: Resource,
  later: Resource,
  upgrade: Upgrade,
  tracker: Tracker,
) {
  if (!later.child || !earlier.child) return undefined;
  const { phase, startedAt: at } = tracker.read(syncOf, later.child);
  if (at === undefined || !["running", "retrying", "failed", "succeeded"].includes(phase)) return undefined;
  if (phase === "running" && !tracker.live.hasLasted(at, IDLE_RUN_MS)) return undefined;
  if (upgrade.actual.state !== "failed" && !upgrade.resource && !tracker.live.hasLasted(upgrade.since, IDLE_RUN_MS))
    return undefined;
  // A release begins its upgrade only some time after the unit that holds it has applied its new spec.
  const gate = tracker.read(syncOf, earlier.child);
  const changedAt = Math.min(upgrade.since, (followsFrom(gate, upgrade.since) && gate.startedAt) || Infinity);
  // A dependent whose change lands first finds its dependency ready at the old one.
  return at >= changedAt - (dependency?.passesOldRevision ? SAME_CHANGE_MS : 0) ? at : undefined;
}

/** `dependsOn` also orders roots, which are no unit's resources. */
const earlierOf = ({ earlier, dependency }: DeclaredOrder) => earlier ?? (dependency?.unit && selfOf(dependency.unit));

/** Whether the later side of an order was changed while the earlier one was not ready at its new spec. */
function overtakingIn(unit: Unit, order: DeclaredOrder, subject: Resource, tracker: Tracker): Overtaking | undefined {
  const { dependency, providerFirst } = order;
  const earlier = earlierOf(order);
  const later = order.later ?? (dependency && selfOf(lineageOf(subject.child ?? subject.unit).at(-1) ?? unit));
  const upgrade = providerFirst && earlier && later && upgradeOf(earlier, tracker);
  if (!upgrade) return undefined;
  // The next sync of the parent overwrites the record of the one that passed the gate.
  const seen = seenAhead(unit, subject, tracker).find(
    ({ reason, seenAt }) => reason === "upgrade" && upgrade.since < seenAt + STARTING_MS,
  );
  if (seen?.since !== undefined) return { upgrade, at: seen.since };
  const at = (dependency ? pastDependency : pastWave)(order, earlier, later, upgrade, tracker);
  return at !== undefined && at - upgrade.since < LONGEST_UPGRADE_MS ? { upgrade, at } : undefined;
}

/** The check that let an old status pass, unless one proves too little even on a first install. */
const staleLinkOf = (order: DeclaredOrder) =>
  weakLinkOf(order) ?? order.links.find(({ check }) => check.passesStaleStatus);

function adviceFor(order: DeclaredOrder, consumer: Resource, provider: Resource): Message | undefined {
  const weakLink = staleLinkOf(order);
  if (order.dependency && !weakLinkOf(order))
    return order.dependency.passesOldRevision ? say`${order.dependency.passesOldRevision.cure}` : undefined;
  return weakLink && CONTROLLERS[weakLink.unit.controller].orderAdvice({ fault: "leak", consumer, provider, weakLink });
}

function told(
  { upgrade: { actual }, at }: Overtaking,
  order: DeclaredOrder,
  consumer: Resource,
  provider: Resource,
  tracker: Tracker,
) {
  return {
    when: "now",
    reason: "upgrade",
    message: wentAhead(order, consumer, provider, tracker.structure, "is not ready at its new spec"),
    detail: capitalised(say`${actual.summary}.`),
    since: at,
    evidence: actual.evidence,
    remedy: actual.remedy,
    advice: adviceFor(order, consumer, provider),
  } as const;
}

/** A later wave that was changed ahead of the upgrade of an operator which it needs. */
export function pastNeededUpgrades(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { structure } = tracker;
  const isUpgrading = memoize((order: DeclaredOrder) => {
    const earlier = earlierOf(order);
    const upgrade = order.providerFirst && earlier && upgradeOf(earlier, tracker);
    return upgrade && (!upgrade.resource || structure.operators.has(upgrade.resource));
  });
  const matches = structure.needsOf(unit).flatMap((need) => {
    if (!API_NEEDS.includes(need.type) && need.type !== "declared") return [];
    const { offer, order } = chosenProviderOf(need);
    if (need.verdict === "deadlock" || need.strength === "tentative" || !order || !isUpgrading(order)) return [];
    const overtaking = overtakingIn(unit, order, need.consumer, tracker);
    return overtaking ? { need, offer, order, overtaking } : [];
  });
  // The cause that is named should be the one that the evidence is about.
  const rank = ({ offer: { resource }, overtaking }: (typeof matches)[number]) =>
    resource === overtaking.upgrade.resource ? 0 : structure.operators.has(resource) ? 1 : 2;
  return groupByCause(matches, rank).map((group): FindingDraft => {
    const [{ need, offer, order, overtaking }] = group.matches;
    const about = aboutGroup(group, "leak", structure);
    const guess = offer.confidence === "guess";
    return {
      ...about,
      ...told(overtaking, order, need.consumer, offer.resource, tracker),
      problems: () => (about.problems?.() ?? []).map((problem) => ({ ...problem, weakLink: staleLinkOf(order) })),
      severity: guess ? "warning" : "error",
      uncertain: guess,
    };
  });
}

/** Each resource that the unit's waves or dependsOn put first, with those that they put after it. */
function orderedPairs(unit: Unit, tracker: Tracker): [earlier: Resource, later: Resource[]][] {
  const { self } = unit;
  const resources = resourcesOf(unit);
  const lastStep = unit.waves.at(-1)?.step ?? 0;
  const waits = (resource: Resource) =>
    tracker.structure.needsOf(unit).some(({ type, consumer }) => type === "wait" && consumer.wave === resource.wave);
  const byWaves = resources
    .filter(
      (resource) => resource.wave.step < lastStep && (resource.child || tracker.structure.operators.has(resource)),
    )
    .filter((resource) => upgradeOf(resource, tracker))
    .map((earlier): [Resource, Resource[]] => [
      earlier,
      resources.filter((later) => later.wave.step > earlier.wave.step && !later.wave.onlyOnFailure && !waits(later)),
    ]);
  const byDependsOn = unit.dependsOn.flatMap(({ unit: first }): [Resource, Resource[]][] =>
    self && first?.self && upgradeOf(first.self, tracker) ? [[first.self, [self]]] : [],
  );
  return [...byWaves, ...byDependsOn];
}

/** The same, where only the author's order says that one comes before the other. */
export function pastOtherUpgrades(unit: Unit, graceMs: number, tracker: Tracker): FindingDraft[] {
  return orderedPairs(unit, tracker).flatMap(([earlier, candidates]): FindingDraft[] => {
    const ahead = candidates.flatMap((later) => {
      const order = declaredOrder(earlier, later);
      const overtaking = order && overtakingIn(unit, order, later, tracker);
      return overtaking ? { later, order, overtaking } : [];
    });
    const [first] = ahead;
    if (!first || !tracker.live.hasLasted(first.overtaking.at, graceMs)) return [];
    const words = told(first.overtaking, first.order, first.later, earlier, tracker);
    return [
      {
        ...words,
        severity: "warning",
        unit,
        cause: causeOf(earlier, unit),
        culprit: earlier,
        order: first.order,
        subjects: ahead.map(({ later }) => later),
        detail: say`${words.detail} Nothing in the later wave is known to need it.`,
      },
    ];
  });
}
