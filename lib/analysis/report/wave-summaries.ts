import type { WaveState, WaveSummary } from "@/lib/model/report";
import { waveId, type Unit, type Wave } from "@/lib/model/unit";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Diagnostic } from "../rules/shared/rule";
import { namedWavesOf } from "../rules/shared/named-waves";
import type { Tracker } from "../status/cells";
import { observe } from "../status/observation";
import { countsForUnit, unitActual } from "../status/unit-actual";
import { followsFrom, upgradeOf } from "../status/upgrades";
import { gatesOf } from "./gates";

const isRunningAhead = ({ rule, finding }: Diagnostic) => rule.traits.runsAhead && finding.severity !== "note";

function liveStateOf(unit: Unit, wave: Wave, tracker: Tracker): Pick<WaveSummary, "state" | "failed" | "progress"> {
  const { sync, resources } = tracker.read(observe, unit);
  const settled = sync.phase === "succeeded" || sync.phase === "suspended";
  const tally = { failed: 0, missing: 0, tried: 0, awaited: 0, down: 0, believedDown: 0, unknown: 0, impaired: 0 };
  for (const resource of wave.resources) {
    const observed = resources.get(resource);
    if (!observed) continue;
    const whole = resource.inferred ? unit : resource.child;
    const actual = whole ? tracker.read(unitActual, whole).actual : observed.actual;
    const outcome = sync.results.get(resource)?.outcome;
    const counts = whole !== undefined || countsForUnit(resource, observed, sync);
    if (outcome) tally.tried++;
    if (outcome === "refused" || outcome === "failed") tally.failed++;
    else if (outcome === "waiting") tally.awaited++;
    if (
      outcome === "refused" ||
      (!outcome && (resource.hook || resource.inferred ? !settled : counts && actual.state === "absent"))
    )
      tally.missing++;
    if (!counts) continue;
    if (actual.state === "unknown") tally.unknown++;
    // Ready means ready at the spec that this sync applied.
    const isLagging = isDown(actual) || followsFrom(sync, upgradeOf(resource, tracker)?.since);
    if (isLagging) tally.down++;
    if (actual.impaired) tally.impaired++;
    if (isLagging && !["Healthy", "NoCheck"].includes(observed.believed.health)) tally.believedDown++;
  }
  const steps = [...sync.results].filter(([, result]) => !result.atDryRun).map(([resource]) => resource.wave.step);
  const overtaken = steps.some((step) => step > wave.step);
  const isStopped = sync.phase === "failed" || sync.phase === "retrying" || sync.phase === "blocked";
  const queued = sync.phase === "running" && steps.length > 0 && tally.tried === 0 && !overtaken;
  const applied = !queued && tally.missing === 0 && sync.phase !== "never";
  const passed = applied && tally.failed === 0 && (overtaken || (tally.awaited === 0 && tally.believedDown === 0));
  const ready = applied && tally.down === 0 && tally.unknown === 0;
  const stateOf = (): WaveState => {
    if (tally.failed > 0) return "failed";
    if (wave.onlyOnFailure && tally.tried === 0) return "not-started";
    if (!applied && tally.tried === 0) return tally.unknown > 0 && sync.phase === "unknown" ? "unknown" : "not-started";
    if (tally.down > 0) return passed ? "passed-not-ready" : "waiting";
    if (tally.unknown > 0 || !tracker.live.isConnected(unit.cluster)) return "unknown";
    // What an earlier sync left may be ready, though this one stopped before it.
    if (isStopped && tally.tried === 0 && !overtaken) return "not-started";
    if (tally.impaired > 0) return "passed-not-ready";
    return passed ? "done" : "waiting";
  };
  const state = stateOf();
  const hasStarted = state !== "not-started";
  const progress = {
    applied: hasStarted && (applied || tally.tried > 0),
    passed: hasStarted && passed,
    ready: hasStarted && ready,
  };
  return { state, failed: tally.failed, progress };
}

export function waveSummariesOf(unit: Unit, diagnostics: readonly Diagnostic[], tracker: Tracker): WaveSummary[] {
  const gates = tracker.read(gatesOf, unit);
  const names = namedWavesOf(unit, tracker.estate.config);
  const early = diagnostics.filter(isRunningAhead).map(({ draft }) => draft);
  return unit.waves.map((wave) => {
    const gate = gates.get(wave);
    const status =
      tracker.estate.clusters.size > 0 ? liveStateOf(unit, wave, tracker) : ({ state: "planned", failed: 0 } as const);
    const ranAhead = early.some(
      ({ order, subjects }) =>
        order?.later?.wave === wave || subjects.some((subject) => "wave" in subject && subject.wave === wave),
    );
    const leakingNow = early.some(({ order }) => order?.earlier?.wave === wave);
    return {
      id: waveId(wave),
      phase: wave.phase,
      wave: wave.wave,
      label: wave.label,
      name: wave.numberedByAuthor ? names.find((named) => named.wave === wave.wave)?.name : undefined,
      onlyOnFailure: wave.onlyOnFailure || undefined,
      size: wave.resources.length,
      ...status,
      state: ranAhead ? "ran-ahead" : status.state,
      gate: gate && leakingNow ? { ...gate, verdict: "leaks", leakingNow } : gate,
    };
  });
}
