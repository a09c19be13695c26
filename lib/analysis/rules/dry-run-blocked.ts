import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";
import { say } from "@/lib/model/message";
import { blocksOwnProvider } from "../order/deadlocks";
import { matchOf } from "../order/need-match";
import type { Structure } from "../structure/structure";
import { consumersPhrase, providerPhrase } from "../wording/phrases";
import { writtenNeedKey } from "./shared/cure-keys";
import type { FindingDraft } from "./shared/finding-draft";
import { aboutGroup, consumersOf, groupByCause } from "./shared/need-groups";
import { GATE_FIXES } from "./shared/order-fixes";
import type { Rule } from "./shared/rule";
import { isSyncHeld, refusalsOf, stopsSync } from "./shared/stopped-sync";
import { bootstrapWayOut, unreadWayOut, withWayOut } from "./shared/ways-out";

function judgeStructure(structure: Structure, estate: Estate): FindingDraft[] {
  const blocked = [...structure.cycles]
    .filter(([need]) => need.verdict === "deadlock" && blocksOwnProvider(need))
    .map(([need, cycle]) => ({ ...matchOf(need), cycle }));
  return groupByCause(blocked).map((group) => {
    const { unit, matches } = group;
    const [{ need, offer, cycle }] = matches;
    const guess = offer.confidence === "guess";
    const unread = unreadWayOut(need, cycle, structure);
    const wayOut = unread?.isLikely ? unread : (bootstrapWayOut(cycle, structure, estate) ?? unread);
    const about = aboutGroup(group, "dry-run", structure);
    const scope =
      unit.dryRun === "unit"
        ? "checks every kind of every wave before it applies anything"
        : "dry-runs a whole stage before it applies any of it";
    const detail = say`${CONTROLLERS[unit.controller].title} ${scope}, and this CRD appears only at run time (${offer.evidence}). Every retry fails the same way.`;
    return {
      ...about,
      ...withWayOut(wayOut, detail, about.advice),
      when: "rebuild",
      severity: wayOut?.isLikely ? "note" : guess || wayOut ? "warning" : "error",
      uncertain: guess || unread !== undefined,
      message: say`${unit.ref} ${guess || wayOut ? "may" : "can"} never sync on a fresh cluster: ${consumersPhrase(consumersOf(group), "fails", "fail")} the dry run before ${offer.resource.unit === unit ? providerPhrase(offer.resource, structure) : offer.resource.unit.ref} can bring the CRD.`,
    };
  });
}

export const dryRunBlocked: Rule = {
  id: "dry-run-blocked",
  traits: {
    title: "The dry run stops a unit before it can install the CRD that it needs.",
    cardWords: { cause: "its CRDs come too late", subject: "fails the dry run" },
    fixes: ["skip-dry-run", ...GATE_FIXES],
    order: { rank: 4, outcome: "block" },
  },
  status: "dry run blocked",
  judgeStructure,
  confirmLive: (...live) =>
    refusalsOf(...live).includes("crd") || isSyncHeld(...live) ? stopsSync(...live) : undefined,
  story: { precedence: 20, cureKey: writtenNeedKey, joinsBySubjects: true },
};
