import type { LeaksView, SyncsView, TimelineView } from "@/lib/features/history/views";
import type { SyncRecord } from "@/lib/features/history/model";
import { leakingGates } from "@/lib/features/history/statistics";
import { clusterOf, refKey } from "@/lib/model/ref";
import { UNLIMITED } from "@/lib/view/scope";
import { found } from "./refusal";
import type { Call } from "./route";

const MOST_GATES = 50;
const MOST_SYNCS = 50;
/** A limited viewer's syncs are picked from this many. */
const MOST_SIFTED = 1000;

/** Only the first root is recorded. */
function historyFor(call: Call) {
  const root = call.optional("root");
  return root === undefined || root === call.engine.latest().report.root ? call.history : undefined;
}

/** Keeps the syncs of the units that the viewer sees, and names only the operators that those units hold. */
function limited(syncs: SyncRecord[], call: Call): SyncRecord[] {
  if (call.scope === UNLIMITED) return syncs;
  const { view } = call.feed().current();
  const units = new Set(view.units().map(({ id }) => id));
  const refs = view.plan().flatMap(({ ref, waves }) => [ref, ...waves.flatMap((wave) => wave.resources)]);
  const own = new Set(refs.map(refKey));
  return syncs
    .filter(({ unit }) => units.has(unit))
    .map((sync) => ({
      ...sync,
      overlaps: sync.overlaps.map(({ cause, ...overlap }) => ({
        ...overlap,
        cause: cause && own.has(refKey(cause)) ? cause : undefined,
      })),
    }));
}

export async function timelineRoute(call: Call): Promise<TimelineView> {
  const id = call.required("id");
  const { units, clusters, now } = call.feed().current().estate;
  const unit = units.find((each) => each.id === id);
  // The history of a deleted unit has no project that a limited viewer could be granted.
  if (call.scope !== UNLIMITED) found(unit, "unit");
  const connected = clusters.filter(({ connection }) => connection).map((cluster) => cluster.id);
  const own = unit ? connected.filter((cluster) => [unit.cluster, clusterOf(unit.ref)].includes(cluster)) : [];
  const timeline = await historyFor(call)?.timeline(id, own.length > 0 ? own : connected.slice(0, 1), now);
  return timeline ? { ...timeline, syncs: limited(timeline.syncs, call) } : { now, syncs: [], gaps: [] };
}

export async function syncsRoute(call: Call): Promise<SyncsView> {
  const { now } = call.feed().current().estate;
  const recent = await historyFor(call)?.recent(call.scope === UNLIMITED ? MOST_SYNCS : MOST_SIFTED, now);
  return recent ? { ...recent, syncs: limited(recent.syncs, call).slice(0, MOST_SYNCS) } : { now, syncs: [] };
}

export async function leaksRoute(call: Call): Promise<LeaksView> {
  const leaks = await historyFor(call)?.leaks();
  return { gates: leaks ? leakingGates(limited(leaks.syncs, call), leaks.totals).slice(0, MOST_GATES) : [] };
}
