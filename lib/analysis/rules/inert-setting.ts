import { refKey } from "@/lib/model/ref";
import { resourcesOf } from "@/lib/model/unit";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";

/** Each controller knows which of its settings do nothing, and notes them as it translates a unit. */
export function inertSetting(structure: Structure): Draft[] {
  return structure.units.flatMap((unit) => {
    const resources = new Map(
      unit.inertSettings.length > 0 ? resourcesOf(unit).map((resource) => [refKey(resource.ref), resource]) : [],
    );
    return unit.inertSettings.map(({ subject, harmless, ...setting }): Draft => ({
      ...setting,
      rule: "inert-setting",
      when: "rebuild",
      severity: harmless ? "note" : "warning",
      unit,
      subjects: [resources.get(refKey(subject)) ?? subject],
    }));
  });
}
