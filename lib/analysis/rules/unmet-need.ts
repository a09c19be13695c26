import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { cureOf, recognise } from "@/lib/kube/readiness/failures/failures";
import { PATIENCE } from "@/lib/kube/readiness/subject";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Actual } from "@/lib/model/health";
import { mention, say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { API_NEEDS } from "../needs/need";
import type { Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { wantOf } from "../status/refusals";
import { outageOf, shortfallsOf, type Shortfall } from "../status/shortfalls";
import { traceRefusal } from "../status/traced-needs";
import { capitalised, consumersPhrase, providerPhrase, sentence } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { outlookOf, thenResume } from "./shared/live-phrases";
import { aboutGroup, consumersOf, groupByCause } from "./shared/need-groups";
import { RACE_FIXES } from "./shared/order-fixes";
import type { Rule } from "./shared/rule";
import { earlyShortfalls } from "./shared/running-ahead";

/** Order is not at fault where the provider is refused itself, or is ready and the error has a known cause of its own. */
function isLostRace({ need, offer, actual }: Shortfall, sync: SyncState, tracker: Tracker): boolean {
  const theirs = tracker.read(syncOf, offer.resource.unit);
  if (
    theirs.phase !== "succeeded" &&
    theirs.results.get(offer.resource)?.outcome === "refused" &&
    !wantOf(offer.resource, theirs)
  )
    return false;
  const wasReadyBefore =
    actual.state === "ready" && (actual.since ?? Infinity) + PATIENCE.startUp < (sync.startedAt ?? 0);
  return !wasReadyBefore || !recognise(sync.results.get(need.consumer)?.message, "sync");
}

function judgeUnit(unit: Unit, tracker: Tracker): FindingDraft[] {
  const sync = tracker.read(syncOf, unit);
  const refused = [...sync.results.keys()].filter((resource) => wantOf(resource, sync));
  if (refused.length === 0) return [];
  const { structure } = tracker;
  const shortfalls = tracker.read(shortfallsOf, unit).filter((shortfall) => shortfall.refused);
  const told = new Set(earlyShortfalls(unit, tracker).map(({ need }) => need.consumer));
  const about = (actual: Actual, consumer: Resource) => ({
    when: "now" as const,
    severity: "error" as const,
    detail: say`${isDown(actual) ? capitalised(say`${actual.summary}.`) : say`The cluster said: ${mention(consumer.ref, sentence(sync.results.get(consumer)?.message ?? ""))}`}${outlookOf(unit, sync)}`,
    since: sync.startedAt,
    evidence: isDown(actual) ? actual.evidence : undefined,
    remedy:
      (isDown(actual) ? actual.remedy : undefined) ??
      CONTROLLERS[unit.controller].resumeAdvice(unit, sync, isDown(actual)),
  });

  const known = groupByCause(
    shortfalls.filter(
      (one) => !told.has(one.need.consumer) && one.need.verdict !== "deadlock" && isLostRace(one, sync, tracker),
    ),
  ).map((group): FindingDraft => {
    const [{ need, offer, actual, order }] = group.matches;
    const ordered = order?.providerFirst;
    const isOutage = isDown(actual) && outageOf(offer.resource.ref, actual, tracker) !== undefined;
    const message = say`${consumersPhrase(consumersOf(group), "is", "are")} refused for want of ${providerPhrase(offer.resource, structure)}${isOutage ? ", which is down" : ordered ? "" : ", which nothing puts first"}.`;
    return {
      ...aboutGroup(group, ordered ? "leak" : "no-order", tracker.structure),
      ...about(actual, need.consumer),
      // No gate was passed, or this would be an early wave, so a stricter one would not have helped.
      ...(ordered && API_NEEDS.includes(need.type) && { advice: undefined, problems: undefined }),
      ...(isOutage && { advice: undefined, problems: undefined }),
      message: capitalised(message),
    };
  });

  // A kind that nothing provides is reported by `missing-provider`.
  const explained = new Set([
    ...shortfalls.map(({ need }) => need.consumer),
    ...structure.gaps.filter(({ consumer }) => wantOf(consumer, sync) === "crd").map(({ consumer }) => consumer),
  ]);
  const traced = refused
    .filter((consumer) => !explained.has(consumer))
    .map((consumer) => ({
      consumer,
      ...traceRefusal(consumer, sync, tracker.live),
    }))
    .filter(
      ({ consumer, actual }) =>
        isDown(actual) ||
        wantOf(consumer, sync) === "namespace" ||
        !recognise(sync.results.get(consumer)?.message, "sync"),
    );
  const unmanaged = [
    ...groupBy(traced, ({ service, cause, consumer }) => (cause ? refKey(service ?? cause) : consumer.ref.group)),
  ].map(([identity, group]): FindingDraft => {
    const [{ consumer, cause, actual, isLeftover }] = group;
    const subjects = group.map((item) => item.consumer) as [Resource, ...Resource[]];
    const wanted = cause ?? say`the API ${mention(consumer.ref, consumer.ref.group)}`;
    const message = isLeftover
      ? say`${consumersPhrase(subjects, "is", "are")} refused by ${wanted}, which has outlived its server.`
      : say`${consumersPhrase(subjects, "is", "are")} refused for want of ${wanted}, which no unit provides.`;
    const told = about(actual, consumer);
    const known =
      actual.state === "ready" || actual.remedy ? undefined : recognise(sync.results.get(consumer)?.message, "sync");
    const cure = known && cureOf(known, { reporter: unit.ref, applier: unit.controller });
    const remedy = thenResume(cure, sync.phase === "failed" ? told.remedy : undefined) ?? told.remedy;
    return { ...told, remedy, unit, identity, cause, subjects, message };
  });
  return [...known, ...unmanaged];
}

export const unmetNeed: Rule = {
  id: "unmet-need",
  traits: {
    title: "An apply is refused for want of a provider that nothing puts first.",
    fixes: RACE_FIXES,
    isLostRace: true,
  },
  status: "an apply is refused",
  judgeUnit,
  holdsUp: "later-waves",
  story: { precedence: 60, joinsBySubjects: true },
};
