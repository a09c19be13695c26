import { timeAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { observeResource } from "../status/observation";
import { capitalised } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { foreseenHangs } from "./shared/foreseen-hangs";
import type { Rule } from "./shared/rule";

function judgeUnit(unit: Unit, tracker: Tracker): FindingDraft[] {
  const patience = tracker.estate.config.stuckAfterSeconds * 1000;
  return resourcesOf(unit).flatMap((resource): FindingDraft[] => {
    const since = timeAt(tracker.live.get(resource.ref), "metadata", "deletionTimestamp");
    if (resource.child || since === undefined || !tracker.live.hasLasted(since, patience)) return [];
    const { summary, evidence, remedy } = tracker.read(observeResource, resource).actual;
    return [
      {
        when: "now",
        severity: "error",
        unit,
        cause: resource.ref,
        culprit: resource,
        subjects: [unit.ref, resource],
        message: say`The deletion of ${resource.ref} hangs.`,
        detail: capitalised(say`${summary}.`),
        since,
        evidence,
        remedy,
      },
    ];
  });
}

export const stuckDeletion: Rule = {
  id: "stuck-deletion",
  traits: { title: "A finalizer can outlive whatever clears it, or a deletion has hung." },
  status: "deletion stuck",
  judgeUnit,
  judgeChange: foreseenHangs,
  story: { precedence: 40 },
};
