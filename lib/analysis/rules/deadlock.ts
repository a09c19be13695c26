import { compareText, groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";
import { say } from "@/lib/model/message";
import { API_NEEDS, type Need } from "../needs/need";
import { blocksOwnProvider, isGuess, type CircleStep, type Cycle } from "../order/deadlocks";
import { matchOf, type NeedMatch } from "../order/need-match";
import { consumingUnit, type Structure } from "../structure/structure";
import { capitalised, consumersPhrase, wantedPhrase, waveName } from "../wording/phrases";
import { circlePath } from "./shared/circle-path";
import { writtenNeedKey } from "./shared/cure-keys";
import { findingId, type FindingDraft } from "./shared/finding-draft";
import { aboutGroup, consumersOf, groupByCause, type NeedGroup } from "./shared/need-groups";
import { GATE_FIXES } from "./shared/order-fixes";
import type { Rule } from "./shared/rule";
import { isSyncHeld, refusalsOf, stopsSync } from "./shared/stopped-sync";
import { bootstrapWayOut, unreadWayOut, withWayOut } from "./shared/ways-out";
import { unordered } from "./unordered";

/** A need that a circle is blamed on. */
interface Blamed extends NeedMatch {
  cycle: Cycle;
}

type Circle = [Blamed, ...Blamed[]];

/** A group can hold thousands of needs, whose circles differ only in their consumer. */
const MOST_PATHS_COMPARED = 8;

const byUnit = (a: { unit: { id: string } }, b: typeof a) => compareText(a.unit.id, b.unit.id);

const restsOnGuess = (path: readonly CircleStep[]) => path.some(({ need }) => need && isGuess(need));

function shortestOf(blamed: readonly [Blamed, ...Blamed[]]): Blamed {
  return blamed
    .slice(0, MOST_PATHS_COMPARED)
    .reduce((best, other) => (other.cycle.path().length < best.cycle.path().length ? other : best));
}

function circleOfDependencies(circle: Circle, structure: Structure, estate: Estate): FindingDraft {
  const [lead] = circle.sort((a, b) => compareText(consumingUnit(a.need).id, consumingUnit(b.need).id));
  const unit = consumingUnit(lead.need);
  const members = [...new Set(circle.map(({ need }) => need.consumer))] as [Need["consumer"], ...Need["consumer"][]];
  const problem = { fault: "cycle", consumer: lead.need.consumer, provider: lead.need.offers[0].resource } as const;
  const wayOut = bootstrapWayOut(lead.cycle, structure, estate);
  const path = shortestOf(circle).cycle.path();
  const detail = say`What it depends on can never be ready, so it never applies anything.`;
  return {
    ...withWayOut(wayOut, detail, CONTROLLERS[unit.controller].orderAdvice(problem)),
    when: "rebuild",
    severity: wayOut || restsOnGuess(path) ? "warning" : "error",
    uncertain: restsOnGuess(path),
    reason: "dependency-cycle",
    unit,
    cause: problem.provider.ref,
    culprit: problem.provider,
    subjects: members,
    alsoAbout: members.flatMap(({ child }) => child ?? []),
    message: say`${consumersPhrase(members)} can never start: dependsOn leads round in a circle.`,
    path: circlePath(path, structure),
    problems: () => [problem],
  };
}

function messageOf(group: NeedGroup<Blamed>, structure: Structure, isCertain: boolean) {
  const [{ need, offer, order }] = group.matches;
  const provider = offer.resource;
  const consumers = consumersOf(group);
  const isByWaves = order?.earlier && order.later && !order.providerFirst && !order.dependency;
  const here = isByWaves && order.earlier ? say` in ${waveName(order.earlier.wave)}` : "";
  const there = isByWaves && order.later ? say` in ${waveName(order.later.wave)}` : "";
  const elsewhere = there || provider.unit === group.unit ? "" : say` in ${provider.unit.ref}`;
  return capitalised(
    say`${consumersPhrase(consumers)}${here} ${consumers.length > 1 ? "need" : "needs"} ${wantedPhrase(need, provider, structure)}${elsewhere}${there}, which ${isCertain ? "can only come afterwards" : "may never come"}.`,
  );
}

/** One finding for `groups`, which close a circle together. Its words are about the first of them. */
function waitForLater(
  groups: [NeedGroup<Blamed>, ...NeedGroup<Blamed>[]],
  structure: Structure,
  estate: Estate,
): FindingDraft {
  const [group] = groups.sort((a, b) => byUnit(a, b) || compareText(a.key, b.key));
  const [{ need, offer, cycle }] = group.matches;
  const about = aboutGroup(group, "cycle", structure);
  const path = shortestOf(group.matches).cycle.path();
  const isCertain = structure.cycles.has(need);
  const guess = restsOnGuess(path);
  const wayOut = bootstrapWayOut(cycle, structure, estate) ?? unreadWayOut(need, cycle, structure);
  const outlook = isCertain
    ? say`On a fresh cluster ${group.unit.ref} never gets past this, and no retry helps.`
    : say`On a fresh cluster ${group.unit.ref} hangs here, and no retry helps, unless a gate on the path opens before what it waits for is well.`;
  return {
    ...about,
    ...withWayOut(wayOut, say`${outlook} The need is known because ${offer.evidence}.`, about.advice),
    // A hang is a race that can be lost for good. It takes the id of that race, so that baselines still cover it.
    id: isCertain ? undefined : findingId(unordered.id, group.unit, group.key),
    when: "rebuild",
    severity: guess || wayOut || !isCertain ? "warning" : "error",
    uncertain: guess,
    subjects: groups.flatMap(consumersOf),
    message: messageOf(group, structure, isCertain),
    path: circlePath(path, structure),
  };
}

/** One list for each circle: the groups whose needs close it only together, or else a group by itself. */
function byCircle(groups: readonly NeedGroup<Blamed>[]) {
  const keyOf = (group: NeedGroup<Blamed>) =>
    group.matches.every(({ cycle }) => cycle.links.length > 1) ? group.matches[0].cycle.links : group;
  return [...groupBy(groups, keyOf).values()];
}

function judgeStructure(structure: Structure, estate: Estate): FindingDraft[] {
  const blamedIn = (cycles: Structure["cycles"]) => [...cycles].map(([need, cycle]) => ({ ...matchOf(need), cycle }));
  const blamed = blamedIn(structure.cycles).filter(({ need }) => need.verdict === "deadlock");
  // Resources that block their own CRD are reported by `dry-run-blocked`, with the operator that brings that CRD.
  const blocked = new Set(blamed.flatMap(({ need }) => (blocksOwnProvider(need) ? need.consumer : [])));
  const certain = blamed.filter(({ need }) => !(blocked.has(need.consumer) && API_NEEDS.includes(need.type)));
  const isDependency = ({ need }: Blamed) => need.type === "depends-on";
  const circles = groupBy(certain.filter(isDependency), ({ cycle }) => cycle.links);
  return [
    ...[...circles.values()].map((circle) => circleOfDependencies(circle, structure, estate)),
    ...[certain.filter((one) => !isDependency(one)), blamedIn(structure.hangs)]
      .flatMap((some) => byCircle(groupByCause(some)))
      .map((groups) => waitForLater(groups, structure, estate)),
  ];
}

export const deadlock: Rule = {
  id: "deadlock",
  traits: {
    title: "Something waits for what can only come after it.",
    cardWords: { cause: "comes too late", subject: "waits for ever" },
    fixes: ["wave", ...GATE_FIXES],
    order: { rank: 5, outcome: "block", isCycle: true },
  },
  status: "deadlock",
  judgeStructure,
  confirmLive: (...live) => (refusalsOf(...live).length > 0 || isSyncHeld(...live) ? stopsSync(...live) : undefined),
  story: { precedence: 30, cureKey: writtenNeedKey, joinsBySubjects: true },
};
