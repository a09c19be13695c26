import type { Estate } from "@/lib/model/estate";
import { say } from "@/lib/model/message";
import { selects } from "@/lib/model/selector";
import { resourcesOf, type Resource } from "@/lib/model/unit";
import type { Structure } from "../structure/structure";
import { consumersPhrase } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { namedWavesOf } from "./shared/named-waves";
import type { Rule } from "./shared/rule";

/** Checks the team's named waves against what each resource's own annotation asks for. */
function judgeStructure(structure: Structure, { config }: Estate): FindingDraft[] {
  if (config.waves.length === 0) return [];
  return structure.units.flatMap((unit) => {
    const conventions = namedWavesOf(unit, config);
    // A chart's own resources are not the team's to place, and a resource follows the first convention that names it.
    const placed = resourcesOf(unit).filter(
      ({ wave, implicit, inferred, chart, child }) =>
        wave.phase === "Sync" && !implicit && !inferred && (!chart || child),
    );
    const conventionOf = ({ ref }: Resource) =>
      conventions.find(({ resources }) => resources?.some((selector) => selects(selector, ref)));
    return conventions.flatMap((convention): FindingDraft[] => {
      const [stray, ...strays] = placed.filter(
        (resource) =>
          conventionOf(resource) === convention && (resource.hoistedFrom ?? resource.wave).wave !== convention.wave,
      );
      if (!stray) return [];
      return [
        {
          when: "rebuild",
          severity: "warning",
          unit,
          identity: convention.name,
          subjects: [stray, ...strays],
          message: say`${consumersPhrase([stray, ...strays], "belongs", "belong")} in wave ${convention.wave} (${convention.name}), not in ${(stray.hoistedFrom ?? stray.wave).wave}.`,
          advice: say`Change the wave, or the convention in wavegate.yaml.`,
        },
      ];
    });
  });
}

export const waveConvention: Rule = {
  id: "wave-convention",
  traits: {
    title: "A resource is not in the wave that wavegate.yaml names for it.",
    cardWords: { cause: "in the wrong wave", subject: "in the wrong wave" },
  },
  status: "breaks a convention",
  judgeStructure,
};
