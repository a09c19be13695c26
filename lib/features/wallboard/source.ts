import type { EstateView } from "@/lib/view/views";
import type { WallboardView } from "./views";
import { nameClusters } from "@/lib/view/words";
import { clusterOf } from "@/lib/model/ref";
import type { UnitSummary } from "@/lib/model/report";

type Unit = UnitSummary<string>;

/** The engine analyses at least every 2 s. */
const OVERDUE_MS = 12_000;

/** Where it is defined, and where it applies to. */
const clustersOf = (unit: Unit) => [unit.cluster, clusterOf(unit.ref)];

/** Tells since when what is known of a unit is old, if a cluster of its own is lost. */
export function lossOf({ clusters }: EstateView): (unit: Unit) => number | undefined {
  const lost = clusters.filter(({ connection }) => connection?.state === "lost");
  return (unit) => lost.find(({ id }) => clustersOf(unit).includes(id))?.connection?.since;
}

/** How far a board of these units can be trusted. A cluster that none of them uses does not matter to it. */
export function sourceOf(estate: EstateView, units: Unit[], now: number): WallboardView["source"] {
  const used = new Set(units.flatMap(clustersOf));
  // A cluster that was lost before it could be read has no units to speak for it.
  const matters = (id: string) => used.has(id) || units.length === estate.units.length || units.length === 0;
  const clusters = estate.clusters.filter(({ id }) => matters(id));
  const inState = (state: string) => clusters.filter(({ connection }) => connection?.state === state);
  const lost = inState("lost");
  const [first] = lost;
  const loss = first && { warning: `${nameClusters(lost)} cannot be reached.`, since: first.connection?.since };

  const lostAt = lossOf(estate);
  if (loss && units.every((unit) => lostAt(unit) !== undefined)) return { state: "stale", ...loss };
  if (estate.loading.length > 0 || inState("connecting").length > 0) return { state: "reading", ...loss };
  if (!estate.live) return { state: "git" };
  if (inState("recorded").length > 0) return { state: "snapshot", since: estate.now };
  if (now - estate.now > OVERDUE_MS) return { state: "stale", warning: "The analysis has stopped.", since: estate.now };
  const isLagging = clusters.some(({ gaps }) => gaps.some(({ coverage }) => coverage.state === "stale"));
  return { state: "live", ...(loss ?? (isLagging && { warning: "Some kinds are not being watched." })) };
}
