import { coverageJson, coverageReportOf } from "@/lib/view/coverage";
import { countOf, say } from "@/lib/model/message";
import { unitId } from "@/lib/model/ref";
import { isUnread } from "@/lib/analysis/report/coverage";
import { providerPhrase } from "@/lib/analysis/wording/phrases";
import { lineageOf } from "@/lib/model/unit-tree";
import { consumingUnit } from "@/lib/analysis/structure/structure";
import { UNLIMITED } from "@/lib/view/scope";
import { textOf } from "@/lib/view/to-text";
import { view as viewOf } from "@/lib/view/view";
import { assumptionsOf } from "./assumptions";
import { changeOutcomes, deletionViews } from "./change-outcome";
import { NEVER } from "./clock";
import { criticalPath } from "./critical-path";
import { playDeletions, type Deletion } from "./deletions";
import { outcomesOf, type UnitOutcome } from "./outcome";
import { loseRace, racingNeedOf, type LostRace } from "./race";
import type { Script } from "./script";
import { simulate } from "./sync";
import type { RehearsalView, RehearsedRace } from "./views";
import { BadRequest, operatorNames, slownessOf, type WhatIf } from "./what-if";
import { spanText } from "./words";
import type { World } from "./world";
import { traitsOf } from "@/lib/model/rule-traits";
import { writtenRef } from "@/lib/analysis/wording/written-ref";

export interface Question {
  whatIfs?: readonly WhatIf[];
  /** The id of a finding. For a race, the schedule that loses it is played. */
  finding?: string;
}

export interface Rehearsal {
  world: World;
  deletions: ReadonlyMap<string, Deletion>;
  view: RehearsalView;
}

const STATES = ["stuck", "held", "converged"];

function raceSummary(race: LostRace, played: number, { structure }: Script): string {
  const { need, provider, slowPart, lostAfter, permanentAfter } = race;
  const { ref } = consumingUnit(need);
  const name = providerPhrase(provider, structure);
  const slow = (time: string) => (slowPart === "start-up" ? `takes ${time} to come up` : `is applied ${time} late`);
  const slowerThan = (ms: number) => slow(`more than ${spanText(ms)}`);
  const loss = need.moment === "ready" ? say`${writtenRef(need.consumer)} is applied too soon` : say`${ref} fails`;
  const always =
    slowPart === "start-up" ? say`even if ${name} is quick` : say`unless ${name} happens to be applied first`;
  const when = lostAfter === 0 ? always : say`if ${name} ${slowerThan(lostAfter)}`;
  const ending =
    permanentAfter === undefined
      ? "However slow that is, this race alone does no lasting harm."
      : permanentAfter === lostAfter
        ? "That failure is permanent, since nothing retries it."
        : `The failure is permanent if it ${slowerThan(permanentAfter)}.`;
  return textOf(
    say`${loss} ${when}. ${ending} Here it ${played === NEVER ? "never comes up" : slow(spanText(played))}.`,
  );
}

function raceView(finding: string, race: LostRace, world: World): RehearsedRace {
  const { need, provider, lostAfter, permanentAfter, slowPart } = race;
  return {
    finding,
    unit: consumingUnit(need).id,
    provider: writtenRef(provider),
    consumer: writtenRef(need.consumer),
    lostAfter,
    permanentAfter,
    summary: raceSummary(race, slowPart === "start-up" ? world.startUpOf(provider) : race.played, world.script),
  };
}

function summaryOf(when: RehearsalView["when"], outcomes: readonly UnitOutcome[], duration: number): string {
  const count = (state: UnitOutcome["state"]) => outcomes.filter((outcome) => outcome.state === state).length;
  const units = countOf(outcomes.length, "unit");
  if (outcomes.length === 0)
    return when === "change" ? "The change syncs no unit that was read." : `There is no unit for a ${when}.`;
  const verb = when === "teardown" ? "finish" : "converge";
  if (count("converged") === outcomes.length)
    return `The ${when} ${when === "teardown" ? "finishes" : "converges"}: ${units} in ${spanText(duration)}.`;
  const behind =
    count("held") > 0 ? `, and ${count("held")} more ${count("held") === 1 ? "waits" : "wait"} behind` : "";
  return `The ${when} does not ${verb}: ${count("stuck")} of ${units} ${count("stuck") === 1 ? "is" : "are"} stuck${behind}.`;
}

function unknownSummary(when: RehearsalView["when"], unread: number, units: number): string {
  const what = unread > 0 ? `${unread} of ${countOf(units, "unit")}` : "a source";
  const rest = unread < units ? " Nothing that was read gets stuck." : "";
  return `The outcome of the ${when} is not known: ${what} could not be read.${rest}`;
}

/** Plays a rebuild, a change or a teardown in simulated time. Throws BadRequest. */
export function rehearse(script: Script, { whatIfs = [], finding }: Question = {}): Rehearsal {
  const { structure, report, change } = script;
  const when = change?.when ?? "rebuild";
  const asked = report.findings.find(({ id }) => id === finding);
  if (finding !== undefined && !asked)
    throw new BadRequest(`There is no finding ${finding}. \`wavegate check --notes\` gives the ids.`);
  const slow = slownessOf(whatIfs, structure);
  const need = asked && racingNeedOf(script, asked.id);
  const race = need && loseRace(script, need, { slow });
  // What the user asks of the racing operator goes before what the race would make of it.
  const world = simulate(script, { ...race?.scenario, slow: new Map([...(race?.scenario.slow ?? []), ...slow]) });

  const focus = asked?.unit && unitId(asked.unit);
  const rank = ({ state, unit }: UnitOutcome) => (unit.id === focus ? -1 : STATES.indexOf(state));
  const deletions = change ? playDeletions(change, world) : new Map<string, Deletion>();
  const outcomes = (change ? changeOutcomes(change, outcomesOf(world), deletions) : outcomesOf(world)).sort(
    (a, b) => rank(a) - rank(b),
  );
  const duration = outcomes.reduce((latest, { at }) => Math.max(latest, at), world.changedAt);
  const end =
    outcomes.find(({ state }) => state === "stuck") ?? outcomes.find(({ at }) => at === duration) ?? outcomes[0];
  const unlost = need && !race ? ["No schedule that loses this race was found, so the usual one is played."] : [];
  const seen = viewOf(report, UNLIMITED);
  const coverageReport = coverageReportOf([{ ...seen.head(), units: seen.units() }]);
  const unreadIds =
    report.change?.units.flatMap(({ ref, unread }) => (unread ? unitId(ref) : [])) ??
    seen
      .units()
      .filter(isUnread)
      .map(({ id }) => id);
  const unread = unreadIds.flatMap((id) => structure.byId.get(id) ?? change?.before.byId.get(id) ?? []);
  const unknown = new Set(unread.flatMap(lineageOf));
  const isWhole =
    unread.length === 0 &&
    !report.change?.unread &&
    !coverageReport.blind &&
    !report.unresolved.some(({ unit, minor }) => !unit && !minor);
  const outcome = outcomes.some(({ state }) => state !== "converged") ? "stuck" : isWhole ? "converged" : "unknown";
  const view: RehearsalView = {
    simulation: true,
    when,
    root: report.root,
    converged: outcome === "converged",
    outcome,
    coverage: coverageReport.coverage,
    notRead: coverageJson(coverageReport).notRead,
    duration,
    summary:
      outcome === "unknown"
        ? unknownSummary(when, unread.length, change ? outcomes.length : coverageReport.coverage.units)
        : summaryOf(when, outcomes, duration),
    whatIfs: [...whatIfs],
    race: asked && race && raceView(asked.id, race, world),
    units: outcomes.map(({ unit, state, at, reason }) => ({
      id: unit.id,
      ref: unit.ref,
      state: state === "converged" && unknown.has(unit) ? "unknown" : state,
      at,
      attempts: world.unit(unit).attempts.at(-1)?.number ?? 0,
      reason: reason && textOf(reason),
    })),
    deletions: deletionViews(deletions),
    criticalPath: criticalPath(end?.last, structure),
    assumptions: [...unlost, ...coverageReport.assumptions, ...assumptionsOf(world)],
    operators: operatorNames(structure),
    races: report.findings
      .filter((finding) => traitsOf(finding).order?.outcome === "race")
      .map(({ id, severity, message }) => ({ finding: id, severity, message: textOf(message) })),
  };
  return { world, deletions, view };
}
