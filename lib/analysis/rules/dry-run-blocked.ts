import type { Estate } from "@/lib/model/estate";
import { say } from "@/lib/model/message";
import { blocksOwnProvider } from "../order/deadlocks";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { aboutGroup, consumersOf, groupByCause, readingOf } from "./need-groups";
import { consumersPhrase, providerPhrase } from "./phrases";
import { bootstrapWayOut, unreadWayOut, withWayOut } from "./ways-out";

export function dryRunBlocked(structure: Structure, estate: Estate): Draft[] {
  const blocked = [...structure.cycles]
    .filter(([need]) => need.verdict === "deadlock" && blocksOwnProvider(need))
    .map(([need, cycle]) => ({ ...readingOf(need), cycle }));
  return groupByCause(blocked).map((group) => {
    const { unit, readings } = group;
    const [{ need, offer, cycle }] = readings;
    const guess = offer.confidence === "guess";
    const unread = unreadWayOut(need, cycle, structure);
    const wayOut = unread?.isLikely ? unread : (bootstrapWayOut(cycle, structure, estate) ?? unread);
    const about = aboutGroup(group, "dry-run-blocked", structure);
    const scope =
      unit.dryRun === "unit"
        ? "checks every kind of every wave before it applies anything"
        : "dry-runs a whole stage before it applies any of it";
    const detail = say`${CONTROLLERS[unit.controller].title} ${scope}, and this CRD appears only at run time (${offer.evidence}). Every retry fails the same way.`;
    return {
      ...about,
      ...withWayOut(wayOut, detail, about.advice),
      rule: "dry-run-blocked",
      when: "rebuild",
      severity: wayOut?.isLikely ? "note" : guess || wayOut ? "warning" : "error",
      uncertain: guess || unread !== undefined,
      message: say`${unit.ref} ${guess || wayOut ? "may" : "can"} never sync on a fresh cluster: ${consumersPhrase(consumersOf(group), "fails", "fail")} the dry run before ${offer.resource.unit === unit ? providerPhrase(offer.resource, structure) : offer.resource.unit.ref} can bring the CRD.`,
    };
  });
}
