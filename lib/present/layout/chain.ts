import { groupBy } from "@/lib/base/collections";
import { figure } from "@/lib/view/words";
import type { Graph } from "./graph";
import { neighboursOf, reachedFrom } from "./reach";

/** With up to this many items outside a chain, they stay in the picture, faded, and so no card moves. */
const FEW_ASIDE = 12;
const CHAIN_LINKS = 120;

export interface Chain {
  graph: Graph;
  /** How many items the seeds wait for, and how many wait for them. */
  before: number;
  after: number;
}

/** The graph of all that the seeds wait for, and all that waits for them. There is none if they stand alone. */
export function chainOf(graph: Graph, seeds: readonly string[]): Chain | undefined {
  const before = reachedFrom(seeds, neighboursOf(graph.edges, "backward"));
  const after = reachedFrom(seeds, neighboursOf(graph.edges, "forward"));
  const isInChain = (id: string) => before.has(id) || after.has(id);
  const members = graph.items.filter(({ id }) => isInChain(id));
  if (members.length < 2) return undefined;

  const keepsOthers = graph.items.length - members.length <= FEW_ASIDE;
  const counts = groupBy(members, ({ column }) => column);
  const totals = groupBy(graph.items, ({ column }) => column);
  // A wave stays even when it is empty, since its gate is on the way.
  const columns = graph.columns.flatMap((column) => {
    const [count = 0, total = 0] = [counts.get(column.id)?.length, totals.get(column.id)?.length];
    if (keepsOthers || count === total) return column;
    return count > 0 || column.gateAfter
      ? { ...column, note: `${figure(count)} of ${figure(total)}`, quiet: count === 0 }
      : [];
  });
  const edges = graph.edges
    .filter(({ from, to }) => before.has(to) || after.has(from))
    .map((edge) => ({ ...edge, quiet: false }));
  const items = keepsOthers ? graph.items.map((item) => ({ ...item, aside: !isInChain(item.id) })) : members;
  return {
    graph: { ...graph, columns, items, edges, calmLinks: CHAIN_LINKS },
    before: before.size - seeds.length,
    after: after.size - seeds.length,
  };
}
