import type { UnitView } from "@/lib/view/views";
import { addTo, groupBy } from "@/lib/base/collections";
import type { NodeReport, Role, WaveSummary } from "@/lib/model/report";
import { clamp } from "./clamp";
import { slotsWanted } from "./fold-cell";

/*
 * Nothing in this file reads health, which is why waves and lanes stay put when only health changes.
 */

type Node = NodeReport<string>;

export const ROLE_TITLES: Record<Role, string> = {
  crd: "CRDs",
  operator: "Operators",
  "custom-resource": "Custom resources",
  other: "Other",
};

const ROLES: readonly Role[] = ["crd", "operator", "custom-resource", "other"];
/** Up to this many waves fit on a screen, so none is folded. */
const FEW_WAVES = 5;
/** About the most cards that a picture holds. */
const CARD_BUDGET = 160;

export interface ColumnPlan {
  /** Several for a run of quiet waves; none for the providers in other units. */
  waves: WaveSummary<string>[];
  cells: Map<Role, Node[]>;
  /** How many cards stand side by side. */
  tracks: number;
}

export interface GridPlan {
  columns: ColumnPlan[];
  lanes: { role: Role; rows: number }[];
}

/** The waves that hold a CRD, an operator, a unit, or an end of a need that is not guaranteed. */
function notableWaves({ nodes, needs }: UnitView): Set<string> {
  const atRisk = new Set<string>();
  for (const need of needs) if (need.verdict !== "guaranteed") atRisk.add(need.provider).add(need.consumer);
  const notable = new Set<string>();
  for (const node of nodes) {
    if (node.role === "crd" || node.role === "operator" || node.child || atRisk.has(node.id)) notable.add(node.wave);
  }
  return notable;
}

function runsOfWaves(view: UnitView, unfold: boolean): WaveSummary<string>[][] {
  const { waves } = view.unit;
  if (unfold || waves.length <= FEW_WAVES) return waves.map((wave) => [wave]);
  const notable = notableWaves(view);
  const runs: WaveSummary<string>[][] = [];
  for (const wave of waves) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    const joins = last && !notable.has(last.id) && !notable.has(wave.id) && last.gate?.verdict !== "leaks";
    if (run && joins) run.push(wave);
    else runs.push([wave]);
  }
  return runs;
}

export function planGrid(view: UnitView, unfold: boolean): GridPlan {
  const columns = runsOfWaves(view, unfold).map((waves): ColumnPlan => ({ waves, cells: new Map(), tracks: 1 }));
  const byWave = new Map(columns.flatMap((column) => column.waves.map((wave) => [wave.id, column] as const)));
  for (const node of view.nodes) {
    const column = byWave.get(node.wave);
    if (column) addTo(column.cells, node.role, node);
  }
  if (view.outside.length > 0) {
    columns.unshift({ waves: [], cells: groupBy(view.outside, (node) => node.role), tracks: 1 });
  }

  const roles = ROLES.filter((role) => columns.some((column) => column.cells.has(role)));
  const [comfortableRows, mostTracks] = columns.length <= 2 ? [3, 5 - columns.length] : [5, 3];
  const wanted = columns.map((column) => {
    const slots = roles.map((role) => slotsWanted(column.cells.get(role) ?? []));
    const tracks = Math.ceil(Math.max(0, ...slots) / comfortableRows);
    if (column.waves.length > 0) column.tracks = clamp(tracks, 1, mostTracks);
    return slots.map((count) => Math.ceil(count / column.tracks));
  });
  const usedTracks = columns.reduce((sum, column) => sum + column.tracks * column.cells.size, 0);
  const mostRows = clamp(Math.floor(CARD_BUDGET / usedTracks), 2, roles.length > 2 ? 5 : 8);
  const rowsOf = (lane: number) => wanted.reduce((most, rows) => Math.max(most, rows[lane] ?? 0), 1);
  return { columns, lanes: roles.map((role, lane) => ({ role, rows: Math.min(rowsOf(lane), mostRows) })) };
}
