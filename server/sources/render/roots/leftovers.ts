import { isBelow, parentPath } from "@/server/base/files/tree";
import type { Top } from "./alternatives";

export interface ReachingTop extends Top {
  /** The other candidates that its units read. */
  reaches: ReadonlySet<string>;
}

/** Whether a path lies among what a root reaches, rather than beside the root. */
function liesAmongChildren(path: string, wholes: readonly ReachingTop[]): boolean {
  for (let folder = parentPath(path); folder !== ""; folder = parentPath(folder)) {
    if (wholes.some((whole) => isBelow(folder, whole.path))) return false;
    if (wholes.some(({ reaches }) => [...reaches].some((child) => isBelow(folder, child)))) return true;
  }
  return false;
}

/**
 * Where a root brings a whole cluster, what lies among its children and is not one of them was left behind or is
 * switched off. A top that mostly repeats the root's units is another environment instead.
 */
export function leftoversAmong<T extends ReachingTop>(tops: readonly T[]): T[] {
  const wholes = tops.filter(({ isWhole }) => isWhole);
  const isEnvironment = ({ units }: T) =>
    2 * [...units].filter((id) => wholes.some((whole) => whole.units.has(id))).length > units.size;
  return tops.filter((top) => !top.isWhole && liesAmongChildren(top.path, wholes) && !isEnvironment(top));
}
