import { groupBy } from "@/lib/base/collections";
import type { UnitSummary } from "@/lib/model/report";
import type { UnitView } from "@/lib/view/views";
import { appItem, appsOf, unitEdges } from "./apps";
import { isAuthored, type Edge, type Graph, type Heading } from "./graph";
import { neighboursOf, reachedFrom } from "./reach";
import { withShortNames } from "./short-names";

type Unit = UnitSummary<string>;

const heading = (id: string, title: string, note: string): Heading => ({ id, title, note });

const BEFORE = {
  far: heading("far-before", "Before those", "other units"),
  near: heading("before", "Needed first", "other units"),
};
const AFTER = {
  near: heading("after", "Waiting for it", "other units"),
  far: heading("far-after", "After those", "other units"),
};

/** The edges between units that a unit's own picture lacks, with their ends moved to what stands for each unit. */
function edgesAround(
  view: UnitView,
  seeds: readonly string[],
  units: readonly Unit[],
  standInOf: (unit: string) => string,
) {
  const parents = new Map(units.map(({ id, parent }) => [id, parent]));
  const lineageOf = (id: string) => {
    const lineage = new Set([id]);
    for (const inner of lineage) lineage.add(parents.get(inner) ?? id);
    return [...lineage];
  };
  const own = new Set(lineageOf(view.unit.id));
  const children = new Map(view.nodes.flatMap(({ child, id }) => (child ? [[child, id] as const] : [])));
  const childAround = (id: string) => lineageOf(id).flatMap((outer) => children.get(outer) ?? [])[0];
  const outside = groupBy(view.outside, ({ child, unit }) => child ?? unit);
  const ownSeeds = seeds.filter((id) => !view.outside.some((node) => node.id === id));

  return unitEdges(units).flatMap((edge): Edge[] => {
    const [isFromHere, isToHere] = [edge.from, edge.to].map((id) => own.has(id) || childAround(id) !== undefined);
    if (isFromHere && isToHere) return [];
    const endsOf = (id: string, nodes: readonly string[] = []) => {
      // All of a unit waits for its dependencies, but only some nodes have or meet a need.
      if (own.has(id)) return isAuthored(edge) ? ownSeeds : id === view.unit.id ? nodes : [];
      const child = childAround(id);
      return child ? [child] : (outside.get(id)?.map((node) => node.id) ?? [standInOf(id)]);
    };
    const targets = endsOf(edge.to);
    return endsOf(edge.from, edge.nodes).flatMap((from) =>
      targets.flatMap((to) => (from === to ? [] : { ...edge, from, to })),
    );
  });
}

/** A unit's graph, with the other units that the seeds wait for on its left, and those that wait for them on its right. */
export function acrossUnits(graph: Graph, view: UnitView, seeds: readonly string[], units: readonly Unit[]): Graph {
  const apps = appsOf(units);
  const edges = [...graph.edges, ...edgesAround(view, seeds, units, (id) => apps.get(id)?.id ?? id)];
  const placed = new Set<string>();

  function side(direction: "forward" | "backward", { near, far }: typeof BEFORE) {
    const next = neighboursOf(edges, direction);
    const reached = [...reachedFrom(seeds, next)];
    const adjacent = new Set(reached.flatMap((id) => (apps.has(id) ? [] : (next.get(id) ?? []))));
    return reached.flatMap((id) => {
      const app = apps.get(id);
      if (!app || placed.has(id)) return [];
      placed.add(id);
      return appItem(app, (adjacent.has(id) ? near : far).id);
    });
  }

  const others = [...side("backward", BEFORE), ...side("forward", AFTER)];
  const used = (headings: typeof BEFORE) =>
    Object.values(headings).filter(({ id }) => others.some(({ column }) => column === id));
  const items = withShortNames([...graph.items, ...others]);
  const ids = new Set(items.map(({ id }) => id));
  return {
    ...graph,
    columns: [...used(BEFORE), ...graph.columns, ...used(AFTER)],
    items,
    edges: edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
  };
}
