import { isDown } from "@/lib/kube/readiness/verdict";
import { say } from "@/lib/model/message";
import type { Tracker } from "../status/cells";
import { capitalised } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import type { Install } from "./shared/installs";
import { beliefAgainst } from "./shared/live-phrases";
import type { Rule } from "./shared/rule";

function judgeInstall({ ref, name, actual, resource }: Install, tracker: Tracker): FindingDraft[] {
  const { stuck } = actual;
  if (!stuck) return [];
  const isUpgrade = !isDown(actual);
  const fate = stuck.mayRecover ? "is stuck" : "cannot finish by itself";
  return [
    {
      when: "now",
      severity: stuck.guess ? "warning" : "error",
      reason: stuck.reason,
      uncertain: stuck.guess,
      isFinal: !stuck.mayRecover,
      unit: resource?.unit,
      cause: ref,
      culprit: resource,
      subjects: [resource ?? ref],
      message: say`The ${isUpgrade ? "upgrade" : "install"} of ${name}${resource ? say` in ${resource.unit.ref}` : ""} ${fate}.`,
      detail: isUpgrade
        ? capitalised(say`${actual.notice ?? actual.summary}.`)
        : beliefAgainst(actual, resource, tracker),
      since: isUpgrade ? stuck.since : actual.since,
      evidence: actual.evidence,
      remedy: actual.remedy,
    },
  ];
}

export const operatorStuck: Rule = {
  id: "operator-stuck",
  traits: { title: "An operator's install or upgrade is stuck." },
  status: ({ finding }) =>
    ["ready", "unknown"].includes(finding.evidence?.[0]?.state ?? "") ? "upgrade stuck" : "install stuck",
  judgeInstall,
  holdsUp: "consumers",
  waitsOn: () => "install",
  story: { precedence: 70 },
};
