import { say } from "@/lib/model/message";
import type { Tracker } from "../status/cells";
import type { Draft } from "./draft";
import type { Install } from "./installs";
import { beliefAgainst } from "./live-phrases";

export function operatorStuck({ ref, name, actual, resource }: Install, tracker: Tracker): Draft[] {
  const { stuck } = actual;
  if (!stuck) return [];
  return [
    {
      rule: "operator-stuck",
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
