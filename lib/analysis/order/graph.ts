/** Edges as two parallel lists of event numbers. */
export interface Edges {
  from: number[];
  to: number[];
}

interface Adjacency {
  starts: Int32Array;
  targets: Int32Array;
}

export const NEVER = 0x7fffffff;

function adjacencyOf(size: number, lists: readonly Edges[], from: keyof Edges, to: keyof Edges): Adjacency {
  const starts = new Int32Array(size + 1);
  for (const list of lists) for (const event of list[from]) starts[event] = (starts[event] ?? 0) + 1;
  for (let event = 1; event <= size; event++) starts[event] = (starts[event] ?? 0) + (starts[event - 1] ?? 0);
  const targets = new Int32Array(starts[size] ?? 0);
  for (const list of lists)
    list[from].forEach((event, index) => {
      const slot = (starts[event] ?? 0) - 1;
      starts[event] = slot;
      targets[slot] = list[to][index] ?? 0;
    });
  return { starts, targets };
}

const neighbours = ({ starts, targets }: Adjacency, event: number) =>
  targets.subarray(starts[event], starts[event + 1]);

/** A happens-before graph. An event waits for all that lead into it; one in `anyOf` waits for just one of them. */
export class Graph {
  /** Each event's place in one possible schedule, or NEVER. */
  readonly position: Int32Array;
  readonly #forward: Adjacency;
  readonly #backward: Adjacency;
  readonly #anyOf: ReadonlySet<number>;

  constructor(size: number, lists: readonly Edges[], anyOf: ReadonlySet<number>) {
    this.#forward = adjacencyOf(size, lists, "from", "to");
    this.#backward = adjacencyOf(size, lists, "to", "from");
    this.#anyOf = anyOf;
    this.position = this.#schedule(size);
  }

  successors(event: number): Int32Array {
    return neighbours(this.#forward, event);
  }

  predecessors(event: number): Int32Array {
    return neighbours(this.#backward, event);
  }

  happens(event: number): boolean {
    return this.position[event] !== NEVER;
  }

  /** The events that cannot happen until one of `sources` has. Those scheduled after `horizon` are left out. */
  after(sources: readonly number[], horizon = NEVER): Set<number> {
    const { starts, targets } = this.#forward;
    const reached = new Set(sources);
    const barred = new Map<number, number>();
    for (const event of reached)
      for (let edge = starts[event] ?? 0, end = starts[event + 1] ?? 0; edge < end; edge++) {
        const next = targets[edge] ?? 0;
        if ((this.position[next] ?? 0) > horizon) continue;
        if (this.#anyOf.has(next)) {
          const count = (barred.get(next) ?? 0) + 1;
          barred.set(next, count);
          if (count < this.predecessors(next).length) continue;
        }
        reached.add(next);
      }
    return reached;
  }

  /** Events that are sure to have happened before this one. */
  before(event: number): Set<number> {
    const reached = new Set([event]);
    for (const current of reached)
      if (!this.#anyOf.has(current)) for (const earlier of this.predecessors(current)) reached.add(earlier);
    return reached;
  }

  #schedule(size: number): Int32Array {
    const { starts, targets } = this.#forward;
    const position = new Int32Array(size).fill(NEVER);
    const awaited = new Int32Array(size);
    const queue: number[] = [];
    for (let event = 0; event < size; event++) {
      awaited[event] = (this.#backward.starts[event + 1] ?? 0) - (this.#backward.starts[event] ?? 0);
      if (awaited[event] === 0) queue.push(event);
    }
    for (const event of this.#anyOf) awaited[event] = 1;
    for (let place = 0; place < queue.length; place++) {
      const event = queue[place] ?? 0;
      position[event] = place;
      for (let edge = starts[event] ?? 0, end = starts[event + 1] ?? 0; edge < end; edge++) {
        const next = targets[edge] ?? 0;
        awaited[next] = (awaited[next] ?? 0) - 1;
        if (awaited[next] === 0) queue.push(next);
      }
    }
    return position;
  }
}
