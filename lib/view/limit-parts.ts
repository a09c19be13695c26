/** A unit that generates units for several tenants. Its own status is about all of them, so a viewer gets none of it. */
import { countOf, say } from "@/lib/model/message";
import { unitId } from "@/lib/model/ref";
import { isTroubled, type UnitPlan, type UnitSummary, type WaveState, type WaveSummary } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";

function waveStateOf(units: readonly UnitSummary[]): WaveState {
  const allAre = (...states: string[]) => units.every(({ state }) => states.includes(state));
  if (allAre("planned")) return "planned";
  if (allAre("ready")) return "done";
  if (allAre("not-created")) return "not-started";
  return allAre("ready", "unknown") ? "unknown" : "waiting";
}

function ownWaves(whole: UnitSummary, plan: UnitPlan | undefined, own: readonly UnitSummary[]): WaveSummary[] {
  return whole.waves.flatMap(({ id, phase, wave, label, name }) => {
    const ids = new Set(plan?.waves.find((each) => waveId(each) === id)?.resources.map(unitId));
    const units = own.filter((unit) => ids.has(unit.id));
    return units.length > 0
      ? { id, phase, wave, label, name, size: units.length, state: waveStateOf(units), failed: 0 }
      : [];
  });
}

/** `own` are the viewer's units in it, worst first. */
export function partSummary(
  whole: UnitSummary,
  plan: UnitPlan | undefined,
  own: readonly [UnitSummary, ...UnitSummary[]],
  counts: UnitSummary["counts"],
): UnitSummary {
  const { id, ref, controller, cluster } = whole;
  const [worst] = own;
  const isWell = worst.state === "ready";
  return {
    ...{ id, ref, controller, cluster, counts },
    isPart: true,
    labels: {},
    contents: "inventory",
    reading: "read",
    // One fault must not count once for each level above it.
    state: isTroubled(worst.state) ? "pending" : worst.state,
    status: say`${countOf(own.length, "unit")} of yours`,
    headline: isWell ? { tone: "ok", title: say`Your units in ${ref} are ready.` } : worst.headline,
    waves: ownWaves(whole, plan, own),
    needs: [],
  };
}
