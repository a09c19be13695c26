import { addTo, groupBy, memoize } from "@/lib/base/collections";
import type { Removal, Sweep } from "./change";
import { Graph, type Edges } from "../order/graph";

/** The order that controllers and Kubernetes guarantee among deletions. Each has the events `deleting` and `gone`. */
export class RemovalOrder {
  readonly #deleting = new Map<Removal, number>();
  readonly #graph: Graph;
  readonly #afterAll = memoize((events: string) => this.#graph.after(events ? events.split(",").map(Number) : []));

  constructor(removals: readonly Removal[]) {
    const edges: Edges = { from: [], to: [] };
    const order = (earlier: number, later: number) => {
      edges.from.push(earlier);
      edges.to.push(later);
    };
    const members = new Map<Sweep, { removal: Removal; step: number }[]>();
    for (const [index, removal] of removals.entries()) {
      this.#deleting.set(removal, 2 * index);
      order(2 * index, 2 * index + 1);
      for (const { sweep, place } of removal.triggers) addTo(members, sweep, { removal, step: place.step });
    }
    let size = 2 * removals.length;
    for (const [{ from, isAwaited }, swept] of members) {
      let open = size++;
      if (from) order(this.#deletingOf(from), open);
      for (const [, ofStep] of [...groupBy(swept, ({ step }) => step)].sort(([a], [b]) => a - b)) {
        const allGone = size++;
        for (const { removal } of ofStep) {
          order(open, this.#deletingOf(removal));
          order(this.#deletingOf(removal) + 1, allGone);
        }
        order(open, allGone);
        open = allGone;
      }
      if (from && isAwaited) order(open, this.#deletingOf(from) + 1);
    }
    // The first sweep to reach an object deletes it.
    this.#graph = new Graph(size, [edges], new Set(this.#deleting.values()));
  }

  #deletingOf(removal: Removal): number {
    return this.#deleting.get(removal) ?? -1;
  }

  /** Whether nothing deletes `later` until `earlier` is gone. */
  isGoneBefore(earlier: Removal, later: Removal): boolean {
    // All of one step lead to the same barriers, so they share one search.
    return this.#afterAll(this.#graph.successors(this.#deletingOf(earlier) + 1).join()).has(this.#deletingOf(later));
  }
}
