import type { Graph } from "./graph";

/** Numbers the strongly connected parts among the events that never happen (Kosaraju, without recursion). */
export function stuckComponents(graph: Graph): Map<number, number> {
  const finished: number[] = [];
  const visited = new Set<number>();
  graph.position.forEach((_, root) => {
    if (graph.happens(root) || visited.has(root)) return;
    visited.add(root);
    const stack = [{ event: root, rest: graph.successors(root).values() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { done, value: next } = top.rest.next();
      if (done) {
        finished.push(top.event);
        stack.pop();
      } else if (!graph.happens(next) && !visited.has(next)) {
        visited.add(next);
        stack.push({ event: next, rest: graph.successors(next).values() });
      }
    }
  });
  const components = new Map<number, number>();
  for (const root of finished.reverse()) {
    if (components.has(root)) continue;
    const members = new Set([root]);
    for (const event of members) {
      components.set(event, root);
      for (const earlier of graph.predecessors(event))
        if (!graph.happens(earlier) && !components.has(earlier)) members.add(earlier);
    }
  }
  return components;
}

/** The shortest chain of events that never happen from one to another, both included. */
export function stuckPath(graph: Graph, from: number, to: number): number[] {
  const cameFrom = new Map<number, number | undefined>([[from, undefined]]);
  for (const event of cameFrom.keys()) {
    if (event === to) break;
    for (const next of graph.successors(event))
      if (!graph.happens(next) && !cameFrom.has(next)) cameFrom.set(next, event);
  }
  const path: number[] = [];
  for (let event: number | undefined = to; event !== undefined; event = cameFrom.get(event)) path.unshift(event);
  return path;
}
