import { groupBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { kindKey, refKey } from "@/lib/model/ref";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { parseWave, WAVE_ANNOTATION, waveOf } from "./annotations";

const isSet = ({ ref }: Unit) => kindKey(ref) === KIND.applicationSet;

/** The wave of an Application, or of those that a set generates. */
function applicationWaveOf(unit: Unit): number {
  if (!isSet(unit)) return waveOf(unit.definition);
  const generated = resourcesOf(unit)[0]?.object;
  const written = textAt(unit.definition, "spec", "template", "metadata", "annotations", WAVE_ANNOTATION);
  return generated ? waveOf(generated) : (parseWave(written) ?? 0);
}

/** A wave on a set's template looks as if it placed those Applications among their neighbours, and does not. */
export function flagWavesOnTemplates(units: readonly Unit[], parents: ReadonlyMap<string, Unit>): void {
  for (const siblings of groupBy(units, ({ ref }) => parents.get(refKey(ref))).values()) {
    const sets = siblings.filter(isSet);
    if (sets.length === 0 || new Set(siblings.map(applicationWaveOf)).size < 2) continue;
    for (const set of sets) {
      const wave = applicationWaveOf(set);
      const isFlagged = set.inertSettings.some(({ reason }) => reason === "wave-on-generated-application");
      if (wave === 0 || isFlagged || set.waves.some(({ phase }) => phase === "Step")) continue;
      set.inertSettings.push({
        subject: set.ref,
        source: set.source,
        reason: "wave-on-template",
        // The same wave on the set itself does decide when its Applications are made.
        harmless: parents.has(refKey(set.ref)) && waveOf(set.definition) === wave,
        message: say`Wave ${String(wave)} on the template of ${set.ref} does nothing: no sync applies its Applications, so they do not wait for those beside it, nor those for them.`,
        advice: say`Put the Applications that need an order in one ApplicationSet with a RollingSync strategy, or let an app of apps apply them.`,
      });
    }
  }
}
