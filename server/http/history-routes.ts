import type { LeaksView, SyncsView, TimelineView } from "@/lib/features/history/views";
import { once } from "@/lib/base/collections";
import { isSameData } from "@/lib/base/same-data";
import type { Overlap, SyncRecord } from "@/lib/features/history/model";
import { isOfFormer, ownerOf } from "@/lib/features/history/ownership";
import { leakingGates } from "@/lib/features/history/statistics";
import { clusterOf, refKey } from "@/lib/model/ref";
import { UNLIMITED } from "@/lib/view/scope";
import { isGranted } from "@/lib/view/visibility";
import { found } from "./refusal";
import type { Call } from "./route";

const MOST_GATES = 50;
const MOST_SYNCS = 50;

/** Only the first root is recorded. */
function historyFor(call: Call) {
  const root = call.optional("root");
  return root === undefined || root === call.engine.latest().report.root ? call.history : undefined;
}

type Stored = Pick<SyncRecord, "unit" | "uid" | "owner" | "from">;

/** A record goes by its unit's project at the time. A name may since have passed to another tenant. */
function readerOf(call: Call) {
  const { scope } = call;
  const { view } = call.feed().current();
  const units = new Map(view.units().map((unit) => [unit.id, unit]));
  const whose = scope === UNLIMITED ? undefined : { grants: scope, units: [...units.keys()] };
  const held = once(() => {
    const refs = view.plan().flatMap(({ ref, waves }) => [ref, ...waves.flatMap((wave) => wave.resources)]);
    return new Set(refs.map(refKey));
  });
  const isFormer = (record: Stored) => {
    const unit = units.get(record.unit);
    // One that its own team made anew, as in a rebuild, carries on its history.
    return unit !== undefined && isOfFormer(record, unit) && !isSameData(record.owner, ownerOf(unit));
  };
  const sees = (record: Stored) =>
    scope === UNLIMITED ||
    (!units.get(record.unit)?.isPart &&
      (record.owner ? isGranted(record.owner, scope) : units.has(record.unit) && !isFormer(record)));
  const seesCause = ({ cause, causeOwner }: Overlap) =>
    scope === UNLIMITED || (causeOwner ? isGranted(causeOwner, scope) : cause && held().has(refKey(cause)));
  const shown = (syncs: readonly SyncRecord[]): SyncRecord[] =>
    syncs.filter(sees).map((sync) => ({
      ...sync,
      isFormer: isFormer(sync) || undefined,
      overlaps: sync.overlaps.map((overlap, index) => ({
        ...overlap,
        // The id is a hash of the cause's name.
        ...(!seesCause(overlap) && { id: `hidden-${index}`, cause: undefined }),
        causeOwner: undefined,
      })),
    }));
  return { whose, sees, shown };
}

export async function timelineRoute(call: Call): Promise<TimelineView> {
  const id = call.required("id");
  const { units, clusters, now } = call.feed().current().estate;
  const unit = units.find((each) => each.id === id);
  const connected = clusters.filter(({ connection }) => connection).map((cluster) => cluster.id);
  const own = unit ? connected.filter((cluster) => [unit.cluster, clusterOf(unit.ref)].includes(cluster)) : [];
  const { whose, shown } = readerOf(call);
  const timeline = await historyFor(call)?.timeline(id, own.length > 0 ? own : connected.slice(0, 1), now, whose);
  const syncs = shown(timeline?.syncs ?? []);
  if (call.scope !== UNLIMITED) found(unit ?? syncs[0], "unit");
  return { now, gaps: [], ...timeline, syncs };
}

export async function syncsRoute(call: Call): Promise<SyncsView> {
  const { now } = call.feed().current().estate;
  const { whose, shown } = readerOf(call);
  const recent = await historyFor(call)?.recent(MOST_SYNCS, now, whose);
  return recent ? { ...recent, syncs: shown(recent.syncs) } : { now, syncs: [] };
}

export async function leaksRoute(call: Call): Promise<LeaksView> {
  const { whose, sees, shown } = readerOf(call);
  const leaks = await historyFor(call)?.leaks(whose);
  if (!leaks) return { gates: [] };
  const totals = new Map<string, number>();
  for (const { unit, total } of leaks.totals.filter(sees)) totals.set(unit, total + (totals.get(unit) ?? 0));
  return { gates: leakingGates(shown(leaks.syncs), totals).slice(0, MOST_GATES) };
}
