import { addTo } from "@/lib/base/collections";
import { toneRank } from "@/lib/view/marks";
import { isAuthored, ONE_LANE, type Graph, type Heading, type Item } from "./graph";

/** The items of one column, lane by lane. */
export interface CellColumn {
  heading: Heading;
  cells: Item[][];
}

export interface Cells {
  columns: CellColumn[];
  /** Only those that hold something. */
  lanes: Graph["lanes"];
}

/** The key that gives each quiet wave a column of its own. */
export const ALL_WAVES = "waves";
/** More ends of authored edges than this would bury all else. */
const MOST_PINNED = 150;

function headingOfRun([first, ...others]: [Heading, ...Heading[]]): Heading {
  const last = others.at(-1);
  if (!last) return first;
  const rank = ({ mark }: Heading) => toneRank(mark?.tone ?? "ok");
  const worst = others.reduce((most, wave) => (rank(wave) < rank(most) ? wave : most), first);
  return {
    ...last,
    id: first.id,
    title: `${first.title} to ${last.title.replace(/^Wave /, "")}`,
    name: undefined,
    mark: worst.mark,
    note: `${others.length + 1} waves`,
    ranAhead: worst.ranAhead,
    isFold: true,
  };
}

/** With more than `mostColumns`, neighbouring quiet waves share one. A gate that leaks is never folded away. */
export function cellsOf(graph: Graph, mostColumns: number): Cells {
  const runs: [Heading, ...Heading[]][] = [];
  for (const heading of graph.columns) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    const joins = graph.columns.length > mostColumns && last?.quiet && heading.quiet && last.gate?.verdict !== "leaks";
    if (run && joins) run.push(heading);
    else runs.push([heading]);
  }
  const byLane = runs.map(() => new Map<string, Item[]>());
  const byHeading = new Map(runs.flatMap((run, index) => run.map(({ id }) => [id, byLane[index]] as const)));
  for (const item of graph.items) {
    const cells = byHeading.get(item.column);
    if (cells) addTo(cells, item.lane, item);
  }
  const lanes = graph.lanes.filter(({ id }) => byLane.some((cells) => cells.has(id)));
  const cellsAt = (index: number) => lanes.map(({ id }) => byLane[index]?.get(id) ?? []);
  return { lanes, columns: runs.map((run, index) => ({ heading: headingOfRun(run), cells: cellsAt(index) })) };
}

/** The same columns, each with its items in the order of their roles. */
export function inOneLane({ columns }: Cells): Cells {
  const merged = (cells: Item[][]) => ([] as Item[]).concat(...cells);
  return { lanes: [ONE_LANE], columns: columns.map(({ heading, cells }) => ({ heading, cells: [merged(cells)] })) };
}

/** Every edge that the author wrote can be seen, so its ends are not folded. */
export function authoredEnds({ edges }: Graph): Set<string> {
  const ends = new Set(edges.filter(isAuthored).flatMap(({ from, to }) => [from, to]));
  return new Set([...ends].slice(0, MOST_PINNED));
}
