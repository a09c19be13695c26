import { say } from "@/lib/model/message";
import type { Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { capitalised, consequenceOf, consumersPhrase, sidesOf, wantedPhrase } from "../wording/phrases";
import { writtenNeedKey } from "./shared/cure-keys";
import type { FindingDraft } from "./shared/finding-draft";
import { lossOf } from "./shared/lost-race";
import { aboutGroup, consumersOf } from "./shared/need-groups";
import { RACE_FIXES } from "./shared/order-fixes";
import { racesIn } from "./shared/races";
import type { Rule } from "./shared/rule";

function judgeUnitStructure(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { structure, estate } = tracker;
  return tracker.read(racesIn, unit).flatMap((group): FindingDraft[] => {
    const [{ need, offer, order, severity }] = group.matches;
    if (order?.providerFirst) return [];
    const provider = offer.resource;
    const elsewhere = provider.unit === group.unit ? "" : say` in ${provider.unit.ref}`;
    const sides = order && sidesOf(order, need.consumer);
    const placement = sides
      ? say`which comes later: ${sides.second} follows ${sides.first}`
      : provider.wave === need.consumer.wave
        ? "which is in the same wave"
        : "and nothing puts that first";
    const canFail = need.moment === "apply" || need.moment === "dry-run";
    const { cost, hangs } = lossOf(group, structure, estate);
    return [
      {
        ...aboutGroup(group, "no-order", structure),
        when: "rebuild",
        severity: hangs ? "warning" : severity,
        uncertain: need.verdict === "unknown" || offer.confidence === "guess",
        message: capitalised(
          say`${consumersPhrase(consumersOf(group), "needs", "need")} ${wantedPhrase(need, provider, structure)}${elsewhere}, ${placement}.`,
        ),
        detail: say`${consequenceOf(need)}${canFail ? say` ${cost}` : ""}`,
      },
    ];
  });
}

export const unordered: Rule = {
  id: "unordered",
  traits: {
    title: "Nothing puts the provider first.",
    cardWords: { cause: "nothing puts it first", subject: "can go too early" },
    sharedCure: "putting the same provider first",
    fixes: RACE_FIXES,
    order: { rank: 3, outcome: "race" },
  },
  status: "an unordered need",
  judgeUnitStructure,
  story: {
    cureKey(diagnostic) {
      const { culprit, unit } = diagnostic.draft;
      // Putting a unit first serves all outside it, and does nothing for the order inside it.
      return culprit && culprit.unit !== unit ? `${culprit.unit.id} first` : writtenNeedKey(diagnostic);
    },
    raceClause: "nothing puts that first",
  },
};
