import { refKey } from "@/lib/model/ref";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { lineKey } from "./shared/cure-keys";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

/** Each controller knows which of its settings do nothing, and notes them as it translates a unit. */
function judgeUnitStructure(unit: Unit): FindingDraft[] {
  const resources = new Map(
    unit.inertSettings.length > 0 ? resourcesOf(unit).map((resource) => [refKey(resource.ref), resource]) : [],
  );
  return unit.inertSettings.map(({ subject, harmless, ...setting }): FindingDraft => ({
    ...setting,
    when: "rebuild",
    severity: harmless ? "note" : "warning",
    unit,
    subjects: [resources.get(refKey(subject)) ?? subject],
  }));
}

export const inertSetting: Rule = {
  id: "inert-setting",
  traits: {
    title: "A wave, option or health setting has no effect.",
    faultsChecks: "by-reason",
    cardWords: { cause: "setting has no effect", subject: "setting has no effect" },
  },
  status: "a setting does nothing",
  judgeUnitStructure,
  story: {
    cureKey(diagnostic) {
      const { source, reason } = diagnostic.finding;
      return source?.line ? `${lineKey(diagnostic)} ${reason}` : undefined;
    },
  },
};
