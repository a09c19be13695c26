import { groupBy } from "@/lib/base/collections";
import { unitId } from "@/lib/model/ref";
import type { Reading } from "@/lib/model/report";
import { readingOf } from "@/lib/analysis/report/coverage";
import type { Comparable } from "./model";
import { traitsOf } from "@/lib/model/rule-traits";

const DARKNESS: Record<Reading, number> = { assumed: 0, read: 0, catalog: 1, unread: 2, broken: 2 };

/** What kept each unit from being read. The key of what belongs to no unit is undefined. */
function obstaclesOf(side: Comparable) {
  const { findings, ignored } = side.findings();
  const failures = [...findings, ...ignored.map(({ finding }) => finding)].filter(
    (finding) => traitsOf(finding).lacks === "manifests",
  );
  const parts = side.head().unresolved.filter(({ minor, standIn }) => !minor && standIn !== "inventory");
  return {
    failures: groupBy(failures, ({ unit }) => unit && unitId(unit)),
    parts: groupBy(parts, ({ unit }) => unit && unitId(unit)),
  };
}

/** Tells whether `head` shows less of a unit than `base` did, so that what is missing from it may still be there. */
export function lostSight(base: Comparable, head: Comparable): (unit: string | undefined) => boolean {
  const unitsOf = (side: Comparable) => new Map(side.units().map((unit) => [unit.id, unit]));
  const [before, after] = [unitsOf(base), unitsOf(head)];
  const [old, now] = [obstaclesOf(base), obstaclesOf(head)];
  const hasNewObstacle = (id: string | undefined) =>
    (now.parts.get(id)?.length ?? 0) > (old.parts.get(id)?.length ?? 0) ||
    (now.failures.get(id) ?? []).some((failure) => !old.failures.get(id)?.some((known) => known.id === failure.id));
  return function isLost(id): boolean {
    if (id === undefined) return false;
    const [was, is] = [before.get(id), after.get(id)];
    if (!was) return false;
    if (is) return DARKNESS[readingOf(is)] > DARKNESS[readingOf(was)] || hasNewObstacle(id);
    // A unit is gone only if what defined it is still seen.
    return was.parent ? isLost(was.parent) : hasNewObstacle(undefined);
  };
}
