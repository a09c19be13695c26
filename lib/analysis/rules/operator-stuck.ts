import { say } from "@/lib/model/message";
import type { Tracker } from "../status/cells";
import type { FindingDraft } from "./shared/finding-draft";
import type { Install } from "./shared/installs";
import { beliefAgainst } from "./shared/live-phrases";
import type { Rule } from "./shared/rule";

function judgeInstall({ ref, name, actual, resource }: Install, tracker: Tracker): FindingDraft[] {
  const { stuck } = actual;
  if (!stuck) return [];
  return [
    {
      when: "now",
      severity: stuck.guess ? "warning" : "error",
      reason: stuck.reason,
      uncertain: stuck.guess,
      unit: resource?.unit,
      cause: ref,
      culprit: resource,
      subjects: [resource ?? ref],
      message: say`The install of ${name}${resource ? say` in ${resource.unit.ref}` : ""} cannot finish by itself.`,
      detail: beliefAgainst(actual, resource, tracker),
      since: actual.since,
      evidence: actual.evidence,
      remedy: actual.remedy,
    },
  ];
}

export const operatorStuck: Rule = {
  id: "operator-stuck",
  traits: { title: "An install cannot finish by itself." },
  status: "install stuck",
  judgeInstall,
  holdsUp: "consumers",
  waitsOn: () => "install",
  story: { precedence: 70 },
};
