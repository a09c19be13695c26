import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { timeAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { observe, observeResource, syncOf } from "../status/observation";
import { asPronoun, capitalised, consumersPhrase } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { callsHealthy } from "./shared/live-phrases";
import { rootCauseOf } from "./shared/root-cause";
import type { Rule } from "./shared/rule";

/** Most things are not ready for a moment after they are applied. */
const GRACE_MS = 60_000;

function passedWhileDown(unit: Unit, tracker: Tracker): FindingDraft[] {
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

/** A unit's health may leave out an object that was never created, so the gate above it opens all the same. */
function passedWithout(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { self } = unit;
  const { sync, resources } = tracker.read(observe, unit);
  const [resource, observed] =
    [...resources].find(
      ([each, { actual }]) => actual.state === "absent" && sync.results.get(each)?.outcome === "refused",
    ) ?? [];
  if (!self || !resource || !observed || !tracker.live.hasLasted(sync.startedAt ?? Infinity, GRACE_MS)) return [];
  const hasGateOpened = [...tracker.read(syncOf, self.unit).results.keys()].some(
    ({ wave }) => wave.step > self.wave.step,
  );
  if (!hasGateOpened || tracker.read(observeResource, self).believed.health !== "Healthy") return [];
  const { title, words } = CONTROLLERS[self.unit.controller];
  return [
    {
      when: "now",
      severity: "warning",
      unit,
      cause: resource.ref,
      culprit: resource,
      subjects: [resource],
      message: say`${title} ${words.passes(say`${unit.ref}`)}, but ${resource.ref} in it was refused and does not exist.`,
      detail: say`The later waves of ${self.unit.ref} went on without it.`,
      since: sync.startedAt,
      evidence: observed.actual.evidence,
    },
  ];
}

export const falseHealthy: Rule = {
  id: "false-healthy",
  traits: { title: "The controller passes something that is not ready." },
  status: "green, but not ready",
  judgeUnit: (unit, tracker) => [...passedWhileDown(unit, tracker), ...passedWithout(unit, tracker)],
};
