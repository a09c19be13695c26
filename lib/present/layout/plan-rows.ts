import { groupBy } from "@/lib/base/collections";
import type { MergeDiff } from "@/lib/features/diff/merge";
import type { OrderSettingChange } from "@/lib/features/diff/model";
import type { PlannedResource, PlannedUnit } from "@/lib/model/change-plan";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { Rooted } from "@/lib/view/alternatives";
import { markOf, type Mark } from "@/lib/view/marks";
import { shortKind, waveTitle } from "@/lib/view/words";
import {
  alarmLookup,
  alarmMark,
  isAlarm,
  isDeparture,
  plannedMark,
  plannedRemarks,
  PLANNED_UNIT_MARKS,
  type Alarm,
} from "./change-marks";

export interface PlanCard {
  ref: Ref;
  mark: Mark;
  remarks: string[];
  settings: OrderSettingChange[];
  isHarmed: boolean;
  leaves: boolean;
  /** A fold hides the lightest cards. */
  weight: number;
}

/** One unit's part in a merge. */
export interface PlanRow extends Pick<Rooted<PlannedUnit>, "ref" | "parent" | "unread" | "roots"> {
  mark: Mark;
  waitsForPerson: boolean;
  /** Those of a root, which is no card in another row. */
  settings: OrderSettingChange[];
  /** In the order in which they run. */
  waves: { title: string; cards: PlanCard[] }[];
  /** What the merge harms without touching it, as when it deletes a dependency. */
  bystanders: PlanCard[];
}

const UNTOUCHED = markOf("idle", "is not changed", "dash");

const cardsOf = ({ waves, bystanders }: PlanRow) => [...waves.flatMap(({ cards }) => cards), ...bystanders];

function causeOf({ cause }: Alarm, subject: Ref): string[] {
  return cause && refKey(cause) !== refKey(subject) ? [`cause: ${shortKind(cause.kind)} ${cause.name}`] : [];
}

function bystandersOf(alarm: Alarm): PlanCard[] {
  const card = { mark: alarmMark(alarm), settings: [], isHarmed: true, leaves: false, weight: 1 };
  return alarm.subjects.map((ref) => ({ ...card, ref, remarks: causeOf(alarm, ref) }));
}

/** The rows that come to harm first, with the parents that start them. The plan's order holds among equals. */
function harmedFirst(rows: PlanRow[]): PlanRow[] {
  const parents = new Map(rows.map(({ ref, parent }) => [unitId(ref), parent && unitId(parent)]));
  const ranks = new Map<string, number>();
  for (const row of rows) {
    const tones = [row.mark, ...cardsOf(row).map(({ mark }) => mark)].map(({ tone }) => tone);
    const rank = tones.includes("bad") ? 2 : Number(tones.includes("warn"));
    for (let id: string | undefined = unitId(row.ref); id && (ranks.get(id) ?? 0) < rank; id = parents.get(id))
      ranks.set(id, rank);
  }
  const rankOf = ({ ref }: PlanRow) => ranks.get(unitId(ref)) ?? 0;
  return rows.toSorted((a, b) => rankOf(b) - rankOf(a));
}

/** A row for each unit that the merge changes or harms. */
export function planRows({ merge, settings }: Pick<MergeDiff, "merge" | "settings">): PlanRow[] {
  const alarmOf = alarmLookup(merge.findings);
  const settingsByUnit = groupBy(settings, ({ unit }) => refKey(unit));
  const units = new Set(merge.units.map(({ ref }) => refKey(ref)));
  const carded = new Set<string>();

  function cardOf(planned: PlannedResource): PlanCard {
    const { ref, holdsData } = planned;
    const [alarm, leaves] = [alarmOf(planned), isDeparture(planned)];
    const own = settingsByUnit.get(refKey(ref)) ?? [];
    if (alarm) carded.add(refKey(ref));
    const claims = [alarm, holdsData, own.length, leaves && units.has(refKey(ref)), leaves, units.has(refKey(ref)), 1];
    const weight = claims.length - claims.findIndex(Boolean);
    const remarks = [...plannedRemarks(planned), ...(alarm && !leaves ? causeOf(alarm, ref) : [])];
    return {
      ref,
      mark: plannedMark(planned, alarm),
      remarks,
      settings: own,
      isHarmed: alarm !== undefined,
      leaves,
      weight,
    };
  }

  const rows = merge.units.map(({ action, manual, waves, ...unit }): PlanRow => ({
    ...unit,
    mark: PLANNED_UNIT_MARKS[action],
    waitsForPerson: manual === true && action !== "idle",
    settings: unit.parent ? [] : (settingsByUnit.get(refKey(unit.ref)) ?? []),
    waves: waves.map((wave) => ({ title: waveTitle(wave), cards: wave.resources.map(cardOf) })),
    bystanders: [],
  }));
  const rowOf = new Map(rows.map((row) => [unitId(row.ref), row]));
  for (const alarm of merge.findings.filter(isAlarm)) {
    const cards = bystandersOf(alarm).filter(({ ref }) => !carded.has(refKey(ref)));
    if (!alarm.unit || cards.length === 0) continue;
    for (const { ref } of cards) carded.add(refKey(ref));
    let row = rowOf.get(unitId(alarm.unit));
    if (!row) {
      row = { ref: alarm.unit, mark: UNTOUCHED, waitsForPerson: false, settings: [], waves: [], bystanders: [] };
      rowOf.set(unitId(alarm.unit), row);
      rows.push(row);
    }
    row.bystanders.push(...cards);
  }
  return harmedFirst(rows);
}
