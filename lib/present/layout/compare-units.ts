import { groupBy } from "@/lib/base/collections";
import { matchWaves } from "@/lib/features/diff/match-waves";
import type { ReviewUnitView } from "@/lib/features/diff/views";
import type { PlannedResource, PlannedUnit, PlannedWave } from "@/lib/model/change-plan";
import { NO_CHECK } from "@/lib/model/health";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { NeedReport, NodeReport, WaveSummary } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";
import { markOf, type Mark } from "@/lib/view/marks";
import type { UnitView } from "@/lib/view/views";
import { waveTitle } from "@/lib/view/words";
import {
  alarmLookup,
  alarmMark,
  CHANGE_MARKS,
  harmOf,
  isDeparture,
  plannedMark,
  PLANNED_UNIT_MARKS,
  type Alarm,
} from "./change-marks";

type Wave = WaveSummary<string>;
type Node = NodeReport<string>;

export interface Comparison {
  view: UnitView;
  marks: Map<string, Mark>;
}

/** A merge, as one unit sees it. */
export interface UnitMerge {
  /** The unit's own part, if it has one. */
  plan?: PlannedUnit;
  /** All that take part. */
  units: readonly PlannedUnit[];
  /** Worst first. */
  findings: readonly Alarm[];
}

const GHOST = "before ";

const emptyWave = ({ phase, wave, label }: Omit<PlannedWave, "resources">): Wave => ({
  id: waveId({ phase, wave }),
  phase,
  wave,
  label,
  size: 0,
  failed: 0,
  state: "planned",
});

/** Adds the waves of `others` that `waves` lacks: among those of their phase by number, else beside their neighbours. */
function withWaves(waves: readonly Wave[], others: readonly Wave[]): Wave[] {
  const all = [...waves];
  const indexOf = (wave: Wave | undefined) => all.findIndex(({ id }) => id === wave?.id);
  others.forEach((wave, index) => {
    if (indexOf(wave) >= 0) return;
    const first = waves.find(({ phase }) => phase === wave.phase);
    const earlier = all.findLastIndex((other) => other.phase === wave.phase && other.wave < wave.wave);
    const isLast = others.slice(index).every((later) => indexOf(later) < 0);
    if (first) all.splice(earlier >= 0 ? earlier + 1 : all.findIndex(({ phase }) => phase === wave.phase), 0, wave);
    else all.splice(isLast ? all.length : indexOf(others[index - 1]) + 1, 0, wave);
  });
  return all;
}

function contentsOf(view: UnitView | undefined) {
  const members = groupBy(view?.nodes ?? [], ({ wave }) => wave);
  return (view?.unit.waves ?? []).map(({ id }) => ({ id, members: members.get(id)?.map((node) => node.id) ?? [] }));
}

/** `old` is absent for an object of another unit that a Namespace or a CRD takes along. */
function ghostOf(ref: Ref, unit: string, wave: string, old: Node | undefined): Node {
  const { role = "other", source, check = NO_CHECK } = old ?? {};
  const id = `${GHOST}${wave} ${refKey(ref)}`;
  return { id, ref, unit, wave, role, source, check, findings: [] };
}

/** A card has room for a few words, and the harm says more than the action. */
function cardMark(planned: PlannedResource, alarm: Alarm | undefined): Mark {
  return (alarm && harmOf(planned, alarm)) ?? plannedMark(planned, alarm);
}

function moveBetween(ghost: Node, node: Node, why: string): NeedReport<string> {
  const ends = { provider: ghost.id, consumer: node.id };
  return { ...ends, type: "moved", moment: "apply", verdict: "unknown", confidence: "certain", why };
}

/** What exists and stays meets a need, whatever its verdict on a rebuild. */
function needsAtStake(needs: readonly NeedReport<string>[], marks: Comparison["marks"], nodes: readonly Node[]) {
  const isChanged = (id: string) => marks.has(id) && marks.get(id) !== CHANGE_MARKS.unchanged;
  const harmed = new Set(nodes.filter(({ mark }) => mark).map(({ id }) => id));
  return needs
    .filter((need) => isChanged(need.consumer) && (isChanged(need.provider) || need.gate))
    .map((need): NeedReport<string> => {
      // The verdict is that of a rebuild, and a gate that holds on an install can pass an upgrade.
      const isInDoubt = need.verdict === "guaranteed" && !need.gate && harmed.has(need.consumer);
      return isInDoubt ? { ...need, verdict: "unknown" } : need;
    });
}

/**
 * One picture of a merge: the new revision with what happens to each resource, what leaves in the wave that deletes
 * it, and a ghost where something has moved from. It holds nothing of a rebuild but the gates that changed.
 */
export function compareUnits({ base, head }: ReviewUnitView, merge: UnitMerge): Comparison | undefined {
  const shown = head ?? base;
  if (!shown) return undefined;
  const unit = shown.unit.id;
  const alarmOf = alarmLookup(merge.findings);
  const matched = matchWaves(contentsOf(base), contentsOf(head));
  const oldTitles = new Map(base?.unit.waves.map((wave) => [wave.id, waveTitle(wave)]));
  const titles = new Map(head?.unit.waves.map((wave) => [wave.id, waveTitle(wave)]));
  const oldNodes = new Map(base?.nodes.map((node) => [node.id, node]));
  const oldByRef = new Map(base?.nodes.map((node) => [refKey(node.ref), node]));
  const { waves: plannedWaves = [], unread } = merge.plan ?? {};
  const unitMarks = new Map(merge.units.map(({ ref, action }) => [unitId(ref), PLANNED_UNIT_MARKS[action]]));
  const elsewhere = merge.units.flatMap((other) => other.waves.flatMap(({ resources }) => resources));
  // Another unit's Namespace or CRD can take along what this one keeps.
  const takenAlong = new Map(elsewhere.filter((one) => one.with).map((one) => [refKey(one.ref), one]));
  const steps = plannedWaves.flatMap((wave) => wave.resources.map((planned) => ({ wave: waveId(wave), planned })));
  const applied = new Map(
    steps.flatMap(({ wave, planned }) => (isDeparture(planned) ? [] : [[`${wave} ${refKey(planned.ref)}`, planned]])),
  );
  // A unit's wave then only counts the length of its chain of dependencies, which others can change.
  const isChained = [base, head].some((side) => side?.unit.waves.some(({ gate }) => gate?.perDependency));
  const nodes: Node[] = [];
  const marks = new Map<string, Mark>();
  const alarms = new Set<Alarm>();
  const moves: NeedReport<string>[] = [];

  function draw(node: Node, mark: Mark, alarm?: Alarm) {
    const flag = alarm && { as: "subject" as const, severity: alarm.severity };
    const inferred = node.id.startsWith(GHOST) ? mark.word : node.inferred;
    nodes.push({ ...node, inferred, mark: flag, findings: alarm ? [alarm.id] : [] });
    marks.set(node.id, mark);
    if (alarm) alarms.add(alarm);
  }

  /** A child that its parent leaves alone may still sync. */
  function unplannedMark({ child, inferred }: Node, isNew: boolean): Mark {
    if (child) return unitMarks.get(child) ?? CHANGE_MARKS.unchanged;
    if (inferred && unread) return CHANGE_MARKS.unread;
    return isNew ? CHANGE_MARKS.added : CHANGE_MARKS.unchanged;
  }

  function drawKept(node: Node, planned: PlannedResource | undefined) {
    const old = oldNodes.get(node.id);
    const alarm = planned ? alarmOf(planned) : alarmOf({ ref: node.ref, action: "update" });
    const unplanned = alarm ? alarmMark(alarm) : unplannedMark(node, !old);
    const mark = planned ? cardMark(planned, alarm) : unplanned;
    if (!old || (isChained && node.child) || matched.get(old.wave) === node.wave) return draw(node, mark, alarm);
    const word = `moved from ${oldTitles.get(old.wave)}`;
    const ghost = ghostOf(old.ref, unit, matched.get(old.wave) ?? old.wave, old);
    draw(node, alarm ? mark : { ...CHANGE_MARKS.moved, word }, alarm);
    // Its old wave is gone, and that wave's number now stands for the one that it is in.
    if (ghost.wave === node.wave) return;
    draw(ghost, markOf("idle", `now in ${titles.get(node.wave)}`, "arrow"));
    moves.push(moveBetween(ghost, node, word));
  }

  for (const node of head?.nodes ?? [])
    drawKept(node, applied.get(`${node.wave} ${refKey(node.ref)}`) ?? takenAlong.get(refKey(node.ref)));
  for (const { wave, planned } of steps.filter((step) => isDeparture(step.planned))) {
    const alarm = alarmOf(planned);
    draw(ghostOf(planned.ref, unit, wave, oldByRef.get(refKey(planned.ref))), cardMark(planned, alarm), alarm);
  }
  const drawn = new Set(nodes.map(({ ref }) => refKey(ref)));
  for (const old of oldNodes.values())
    if (!old.inferred && !drawn.has(refKey(old.ref))) {
      const mark = unitMarks.get(old.child ?? "") ?? (unread ? CHANGE_MARKS.unread : CHANGE_MARKS.dropped);
      draw(ghostOf(old.ref, unit, matched.get(old.wave) ?? old.wave, old), mark);
    }

  const members = groupBy(nodes, ({ wave }) => wave);
  const oldGates = new Map(base?.unit.waves.map(({ id, gate }) => [matched.get(id), gate?.verdict]));
  const kept = (head?.unit.waves ?? []).map((wave) =>
    base && oldGates.get(wave.id) !== wave.gate?.verdict ? wave : { ...wave, gate: undefined },
  );
  const vacated = (base?.unit.waves ?? []).filter(({ id }) => members.has(id)).map(emptyWave);
  const waves = withWaves(withWaves(kept, vacated), plannedWaves.map(emptyWave)).map((wave) => ({
    ...wave,
    size: members.get(wave.id)?.length ?? 0,
  }));

  const changedElsewhere = new Map(elsewhere.filter((one) => !isDeparture(one)).map((one) => [refKey(one.ref), one]));
  for (const node of head?.outside ?? []) {
    const planned = changedElsewhere.get(refKey(node.ref));
    const mayChange = node.inferred && unitMarks.has(node.unit);
    const unplanned = mayChange ? CHANGE_MARKS.unread : (unitMarks.get(node.child ?? "") ?? CHANGE_MARKS.unchanged);
    marks.set(node.id, planned ? plannedMark(planned) : unplanned);
  }
  const needs = needsAtStake(head?.needs ?? [], marks, nodes);
  const providers = new Set(needs.map(({ provider }) => provider));
  const outside = (head?.outside ?? []).filter(({ id }) => providers.has(id));
  const view: UnitView = {
    unit: { ...shown.unit, waves, headline: { tone: "note", title: "What the merge does to this unit." } },
    nodes,
    outside: outside.map((node) => ({ ...node, mark: undefined, findings: [] })),
    needs: [...moves, ...needs],
    findings: [...alarms],
    stories: [],
    unresolved: shown.unresolved,
  };
  return { view, marks };
}
