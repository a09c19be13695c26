import { say } from "@/lib/model/message";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { aboutGroup, consumersOf, groupByCause, readingOf } from "./need-groups";
import { capitalised, consumersPhrase, providerPhrase } from "./phrases";

/** Green but wrong: nothing fails, and something is left out. */
export function silentOmission(structure: Structure): Draft[] {
  const racing = structure.needs.filter(
    ({ type, verdict }) => verdict === "race" && (type === "injector" || type === "capability"),
  );
  return groupByCause(racing.map(readingOf)).map((group) => {
    const [{ need, offer, order }] = group.readings;
    const provider = providerPhrase(offer.resource, structure);
    const told =
      need.type === "injector"
        ? {
            reason: "pods-before-injector",
            message: capitalised(
              say`Pods of ${consumersPhrase(consumersOf(group))} can be admitted before ${provider} is there to change them.`,
            ),
            detail: say`They then run without what its webhook injects, and look healthy, until they are restarted.`,
          }
        : {
            reason: "api-probe",
            message: say`The chart of ${group.unit.ref} leaves resources out while ${provider} is absent, and nothing makes it wait.`,
            detail: say`The sync succeeds without them, and they appear only when the chart is rendered again.`,
          };
    return {
      ...aboutGroup(group, order?.providerFirst ? "leaky-gate" : "unordered", structure),
      ...told,
      problems: undefined,
      rule: "silent-omission",
      when: "rebuild",
      severity: "note",
    };
  });
}
