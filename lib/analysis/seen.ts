import type { Estate, Seen } from "@/lib/model/estate";
import { refKey, unitId } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import { REMEMBERED_MS } from "./rules/early-wave";
import { traitsOf } from "@/lib/model/rule-traits";

function withEarlyWaves({ seen, now }: Estate, report: Report): Seen["earlyWaves"] {
  const kept = [...seen.earlyWaves].filter(([, { seenAt }]) => now - seenAt < REMEMBERED_MS);
  // The same wave can run ahead again in a later sync. One that goes on keeps its time.
  const isNew = (id: string, since = 0) => {
    const known = seen.earlyWaves.get(id);
    return !known || (since !== known.since && known.seenAt < since && since <= now);
  };
  const added = report.findings.flatMap(({ id, rule, severity, unit, cause, subjects, message, reason, since }) =>
    traitsOf({ rule }).runsAhead && severity !== "note" && unit && cause && isNew(id, since)
      ? [[id, { id, unit: unitId(unit), cause, subjects, message, reason, seenAt: now, since }] as const]
      : [],
  );
  return added.length === 0 && kept.length === seen.earlyWaves.size ? seen.earlyWaves : new Map([...kept, ...added]);
}

function withOperators({ seen, now }: Estate, report: Report): Seen["readyOperators"] {
  // One that is unknown for a while, or gone, must still be known to have been ready.
  const next = new Map(seen.readyOperators);
  for (const { ref, uid, ready } of report.operators()) {
    const known = seen.readyOperators.get(refKey(ref));
    if (ready) next.set(refKey(ref), known && known.uid === uid && known.lostAt === undefined ? known : { uid });
    else if (known) next.set(refKey(ref), known.lostAt === undefined ? { ...known, lostAt: now } : known);
  }
  const same = [...next].every(([key, entry]) => seen.readyOperators.get(key) === entry);
  return same ? seen.readyOperators : next;
}

/** What the next estate should carry as seen. It is the same object while there is nothing new. */
export function remember(estate: Estate, report: Report): Seen {
  const earlyWaves = withEarlyWaves(estate, report);
  const readyOperators = withOperators(estate, report);
  return earlyWaves === estate.seen.earlyWaves && readyOperators === estate.seen.readyOperators
    ? estate.seen
    : { earlyWaves, readyOperators };
}
