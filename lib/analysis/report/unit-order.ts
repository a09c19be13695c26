import { groupBy } from "@/lib/base/collections";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { say } from "@/lib/model/message";
import type { Awaits, Gate, UnitSummary, Verdict } from "@/lib/model/report";
import { resourcesOf, type Dependency, type Resource, type Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Need } from "../needs/need";
import { chosenProviderOf } from "../order/need-match";
import { whyItLeaks } from "../rules/shared/weak-gates";
import type { Cell, Tracker } from "../status/cells";
import { weakChain } from "./gates";
import { nodeId } from "./node-id";

export const VERDICTS: readonly Verdict[] = ["deadlock", "race", "unknown", "guaranteed"];

/** Waiting is the very order that the other needs rely on, so it is no race. */
export function shownVerdict({ verdict, type }: Need): Verdict {
  return verdict === "race" && ["wait", "depends-on", "first-pod"].includes(type) ? "guaranteed" : verdict;
}

const isUnsure = ({ check }: Resource) => check.proves === "unknown" || check.broken === true;

/** The checks down to a workload, an operator or a unit that passes before it is ready, if there is one. */
function weakLinksTo(resource: Resource, tracker: Tracker): Resource[] | undefined {
  const { kind, child, check } = resource;
  const runs = child !== undefined || kind === KIND.job || SERVER_KINDS.includes(kind);
  if (runs && (check.proves !== "readiness" || check.broken)) return [resource];
  const inner = child && tracker.read(awaitedIn, child).links;
  return inner?.length ? [resource, ...inner] : weakChain(resource, tracker.structure, true);
}

/** How much of a unit is really ready once it calls itself so, and the checks down to a part that may not be. */
export const awaitedIn: Cell<Unit, { awaits: Awaits; links: Resource[] }> = (unit, tracker) => {
  const slow = resourcesOf(unit).filter(({ kind }) => kind !== KIND.crd && !existenceSuffices(kind));
  const checksSome = unit.waitsFor.length > 0 || slow.some(({ check }) => check.proves === "readiness");
  const links =
    slow.map((resource) => weakLinksTo(resource, tracker)).find(Boolean) ?? (checksSome ? [] : slow.slice(0, 1));
  const weakest = links.at(-1);
  if (weakest) return { awaits: isUnsure(weakest) ? "unknown" : checksSome ? "part" : "nothing", links };
  const isBlind = !checksSome && unit.unread.length > 0 && (unit.unreadCheck?.proves ?? "readiness") !== "readiness";
  return { awaits: isBlind || unit.failures.length > 0 ? "unknown" : "contents", links };
};

/** Whether an entry of `dependsOn` holds its unit back until the dependency is really ready. */
function gateOf(dependency: Dependency, target: Unit, tracker: Tracker): Gate {
  const { awaits, links } = tracker.read(awaitedIn, target);
  const why = whyItLeaks({ providerFirst: true, earlier: undefined, later: undefined, links, dependency });
  const proves = dependency.check?.proves ?? "readiness";
  if (proves !== "readiness") return { verdict: proves === "unknown" ? "unknown" : "leaks", why };
  if (awaits === "contents") return { verdict: "holds", why: say`${target.ref} passes only once it is healthy.` };
  if (links.length === 0) return { verdict: "unknown", why: say`What ${target.ref} applies was not read.` };
  return { verdict: awaits === "unknown" ? "unknown" : "leaks", why };
}

export const dependsOnOf: Cell<Unit, UnitSummary["dependsOn"]> = (unit, tracker) => {
  const entries = unit.dependsOn.flatMap((dependency) => {
    // Looking it up runs this again when only the dependency has changed.
    const target = dependency.unit && tracker.structure.byId.get(dependency.unit.id);
    return target ? { unit: target.id, gate: gateOf(dependency, target, tracker) } : [];
  });
  return entries.length > 0 ? entries : undefined;
};

export const usesOf: Cell<Unit, UnitSummary["uses"]> = (unit, { structure }) => {
  const matches = structure.needsOf(unit).flatMap((need) => {
    if (need.type === "depends-on" || need.quiet || need.strength === "tentative") return [];
    const provider = chosenProviderOf(need).offer.resource;
    // What a unit around it has put in place is no news.
    const isGiven = need.verdict === "guaranteed" && lineageOf(unit).includes(provider.unit);
    return provider.unit === unit || provider.child || isGiven ? [] : { need, provider };
  });
  const uses = [...groupBy(matches, ({ provider }) => provider.unit.id)].map(([id, some]) => ({
    unit: id,
    nodes: [...new Set(some.map(({ provider }) => provider))].map(nodeId),
    verdict: VERDICTS.find((verdict) => some.some(({ need }) => shownVerdict(need) === verdict)) ?? "unknown",
  }));
  return uses.length > 0 ? uses : undefined;
};
