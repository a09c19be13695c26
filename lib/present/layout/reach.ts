import { addTo } from "@/lib/base/collections";
import type { Edge } from "./graph";

type Ends = Pick<Edge, "from" | "to">;

export function neighboursOf(edges: readonly Ends[], direction: "forward" | "backward"): Map<string, string[]> {
  const next = new Map<string, string[]>();
  for (const { from, to } of edges)
    if (direction === "forward") addTo(next, from, to);
    else addTo(next, to, from);
  return next;
}

/** The seeds, and all that they lead to. */
export function reachedFrom(seeds: Iterable<string>, next: ReadonlyMap<string, readonly string[]>): Set<string> {
  const reached = new Set(seeds);
  for (const id of reached) for (const other of next.get(id) ?? []) reached.add(other);
  return reached;
}

/** The edges without those that would close a circle. Earlier ones win. */
export function withoutCircles<Some extends Ends>(edges: readonly Some[]): Some[] {
  const next = new Map<string, string[]>();
  return edges.filter(({ from, to }) => {
    if (from === to || (next.has(to) && reachedFrom([to], next).has(from))) return false;
    addTo(next, from, to);
    return true;
  });
}

/** For edges with no circle: the length of the longest path to an id, where each id counts from its own floor. */
export function ranker(edges: readonly Ends[], floorOf: (id: string) => number = () => 0): (id: string) => number {
  const earlier = neighboursOf(edges, "backward");
  const ranks = new Map<string, number>();
  return function rankOf(id): number {
    const rank =
      ranks.get(id) ?? (earlier.get(id) ?? []).reduce((most, other) => Math.max(most, rankOf(other) + 1), floorOf(id));
    ranks.set(id, rank);
    return rank;
  };
}
