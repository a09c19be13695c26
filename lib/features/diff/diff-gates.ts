import { compareText } from "@/lib/base/collections";
import { refKey, unitId } from "@/lib/model/ref";
import type { UnitSummary, WaveSummary } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";
import { matchWaves } from "./match-waves";
import type { Comparable, GateChange } from "./model";

function unitsOf(side: Comparable) {
  const plans = new Map(side.plan().map(({ ref, waves }) => [unitId(ref), waves]));
  const contentsOf = ({ ref, waves }: UnitSummary<string>) => {
    const held = new Map(plans.get(unitId(ref))?.map((wave) => [waveId(wave), wave]));
    return waves.map((wave) => ({
      id: waveId(wave),
      // A hook can be in several phases.
      members: held.get(waveId(wave))?.resources.map((resource) => `${wave.phase} ${refKey(resource)}`) ?? [],
    }));
  };
  const wavesOf = ({ waves }: UnitSummary<string>) =>
    waves.map((wave) => (wave.gate?.perDependency ? { ...wave, gate: undefined } : wave));
  return new Map(
    side.units().map((unit) => [unit.id, { ref: unit.ref, waves: wavesOf(unit), contents: () => contentsOf(unit) }]),
  );
}

/** The gates between waves that came, went or have another verdict. A gate follows its wave to a new number. */
export function diffGates(base: Comparable, head: Comparable): GateChange[] {
  const [earlier, later] = [unitsOf(base), unitsOf(head)];
  return [...later]
    .flatMap(([id, is]) => {
      const was = earlier.get(id);
      const [oldWaves, waves] = [was?.waves ?? [], is.waves];
      if (![...oldWaves, ...waves].some(({ gate }) => gate)) return [];
      const matched = matchWaves(was?.contents() ?? [], is.contents());
      const oldGates = new Map(oldWaves.map((wave) => [matched.get(waveId(wave)), wave.gate]));
      const at = ({ phase, wave, label }: WaveSummary<string>) => ({
        place: { unit: is.ref, unitId: id, phase, wave },
        label,
      });
      return [
        ...oldWaves
          .filter((wave) => !matched.has(waveId(wave)))
          .map((wave): GateChange => ({ ...at(wave), before: wave.gate })),
        ...waves.map((wave): GateChange => ({ ...at(wave), before: oldGates.get(waveId(wave)), after: wave.gate })),
      ];
    })
    .filter((change) => change.before?.verdict !== change.after?.verdict)
    .sort((a, b) => compareText(a.place.unitId, b.place.unitId) || a.place.wave - b.place.wave);
}
