import { say } from "../model/message";
import { blocksOwnProvider } from "../order/deadlocks";
import { CONTROLLERS } from "../structure/controllers";
import { mayHoldCrds } from "../structure/infer-resources";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { aboutGroup, consumersOf, groupByCause, readingOf } from "./need-groups";
import { consumersPhrase, providerPhrase } from "./phrases";

export function dryRunBlocked(structure: Structure): Draft[] {
  const blocked = [...structure.cycles.keys()].filter((need) => need.verdict === "deadlock" && blocksOwnProvider(need));
  return groupByCause(blocked.map(readingOf)).map((group) => {
    const { unit, readings } = group;
    const [{ offer }] = readings;
    const guess = offer.confidence === "guess";
    const unread = structure.units.find((other) => other.cluster === unit.cluster && mayHoldCrds(other));
    const doubt = unread ? say` But ${unread.ref}, which could not be read, may bring the CRD first.` : "";
    const scope =
      unit.dryRun === "unit"
        ? "checks every kind of every wave before it applies anything"
        : "dry-runs a whole stage before it applies any of it";
    return {
      ...aboutGroup(group, "dry-run-blocked"),
      rule: "dry-run-blocked",
      when: "rebuild",
      severity: unread ? "note" : guess ? "warning" : "error",
      uncertain: guess || unread !== undefined,
      message: say`${unit.ref} can never sync on a fresh cluster: ${consumersPhrase(consumersOf(group), "fails", "fail")} the dry run before ${offer.resource.unit === unit ? providerPhrase(offer.resource, structure) : offer.resource.unit.ref} can bring the CRD.`,
      detail: say`${CONTROLLERS[unit.controller].title} ${scope}, and this CRD appears only at run time (${offer.evidence}). Every retry fails the same way.${doubt}`,
    };
  });
}
