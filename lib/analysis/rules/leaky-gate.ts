import { CONTROLLERS } from "@/lib/controllers/controllers";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { KIND } from "@/lib/model/kinds";
import { say } from "@/lib/model/message";
import { clusterOf, refKey } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import { weakLinkOf, type DeclaredOrder } from "../order/declared-order";
import type { Tracker } from "../status/cells";
import { capitalised, consequenceOf, consumersPhrase, providerPhrase, sidesOf } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { lossOf } from "./shared/lost-race";
import { aboutGroup, consumersOf } from "./shared/need-groups";
import { RACE_FIXES } from "./shared/order-fixes";
import { racesIn } from "./shared/races";
import type { Rule } from "./shared/rule";
import { whyItLeaks } from "./shared/weak-gates";

function judgeUnitStructure(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { structure, estate } = tracker;
  return tracker.read(racesIn, unit).flatMap((group): FindingDraft[] => {
    const [{ need, offer, order, severity }] = group.matches;
    if (!order?.providerFirst) return [];
    const { first, second } = sidesOf(order, need.consumer);
    const unknown = need.verdict === "unknown";
    const state = offer.event === "applied" ? "exists" : "is ready";
    const cost = severity === "note" ? "" : say` ${lossOf(group, structure, estate).cost}`;
    return [
      {
        ...aboutGroup(group, "leak", structure),
        when: "rebuild",
        severity,
        uncertain: unknown || offer.confidence === "guess",
        message: capitalised(
          say`${second} ${unknown ? "may be able to" : "can"} start before ${providerPhrase(offer.resource, structure)} in ${first} ${state}, and ${consumersPhrase(consumersOf(group), "needs", "need")} it.`,
        ),
        detail: say`${whyItLeaks(order)} ${consequenceOf(need)}${cost}`,
      },
    ];
  });
}

/** No health check can see past these, so each one takes a change of its own. */
const UNCHECKABLE: readonly string[] = [KIND.subscription, KIND.applicationSet];

/** The setting that would make one link hold. */
function settingFor({ unit, kind, ref, check }: Resource): string {
  if (CONTROLLERS[unit.controller].checksAreSetPer === "unit") return `checks of ${unit.id}`;
  if (UNCHECKABLE.includes(kind) || check.proves === "readiness") return refKey(ref);
  return `check for ${kind} in ${check.carrier ? refKey(check.carrier) : `${clusterOf(unit.ref)}/${unit.ref.namespace}`}`;
}

/** A gate holds only once every weak link behind it does. */
function cureOfLeak(order: DeclaredOrder): string | undefined {
  const { dependency, later, links } = order;
  if (later && dependency?.check && dependency.check.proves !== "readiness")
    return `${refKey(later.ref)} depends on ${refKey(dependency.ref)}`;
  const first = weakLinkOf(order);
  if (!first) return order.earlier && refKey(order.earlier.ref);
  const isWeak = ({ check, child, inferred, kind }: Resource) =>
    check.proves !== "readiness" &&
    (child !== undefined || !(inferred || kind === KIND.crd || existenceSuffices(kind)));
  return [...new Set([first, ...links.filter(isWeak)].map(settingFor))].join(", ");
}

export const leakyGate: Rule = {
  id: "leaky-gate",
  traits: {
    title: "The provider comes first, but the gate opens before it is ready.",
    cardWords: { cause: "is not waited for", subject: "can go too early" },
    fixes: RACE_FIXES,
    order: { rank: 2, isDeclared: true, outcome: "race" },
  },
  status: "a gate leaks",
  judgeUnitStructure,
  story: {
    cureKey: ({ draft: { order } }) => order && cureOfLeak(order),
    raceClause: "the gate after it opens too soon",
  },
};
