import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { timeAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { observe } from "../status/observation";
import { asPronoun, capitalised, consumersPhrase } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { callsHealthy } from "./shared/live-phrases";
import { rootCauseOf } from "./shared/root-cause";
import type { Rule } from "./shared/rule";

/** Most things are not ready for a moment after they are applied. */
const GRACE_MS = 60_000;

function judgeUnit(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { live } = tracker;
  const { title } = CONTROLLERS[unit.controller];
  const passed = [...tracker.read(observe, unit).resources].filter(([resource, { believed, actual }]) => {
    if (resource.child || resource.hook || (actual.state !== "progressing" && actual.state !== "failed")) return false;
    if (believed.health !== "Healthy" && believed.health !== "NoCheck") return false;
    const since = actual.since ?? timeAt(live.get(resource.ref), "metadata", "creationTimestamp");
    return since === undefined || live.hasLasted(since, GRACE_MS);
  });
  return [...groupBy(passed, ([{ ref }, { actual }]) => refKey(rootCauseOf(actual.evidence) ?? ref)).values()].map(
    (group): FindingDraft => {
      const [[resource, { believed, actual }]] = group;
      const subjects = group.map(([subject]) => subject) as [Resource, ...Resource[]];
      const belief =
        believed.health === "Healthy"
          ? callsHealthy(unit, consumersPhrase(subjects))
          : say`passes ${consumersPhrase(subjects)} unchecked`;
      return {
        when: "now",
        severity: "warning",
        unit,
        cause: resource.ref,
        culprit: resource,
        subjects,
        message: say`${title} ${belief}, but ${subjects.length === 1 ? asPronoun(actual.summary, resource.ref) : actual.summary}.`,
        detail: resource.check.weakness ? capitalised(say`${resource.check.weakness}.`) : undefined,
        since: actual.since,
        evidence: actual.evidence,
        remedy: actual.remedy,
      };
    },
  );
}

export const falseHealthy: Rule = {
  id: "false-healthy",
  traits: { title: "The controller passes something that is not ready." },
  status: "green, but not ready",
  judgeUnit,
};
