import type { Estate, Seen } from "./model/estate";
import { refKey, unitId } from "./model/ref";
import type { Report } from "./model/report";
import { REMEMBERED_MS } from "./rules/early-wave-past";

function withEarlyWaves({ seen, now }: Estate, report: Report): Seen["earlyWaves"] {
  const kept = [...seen.earlyWaves].filter(([, { seenAt }]) => now - seenAt < REMEMBERED_MS);
  const added = report.findings.flatMap(({ id, rule, severity, unit, cause, subjects, message }) =>
    rule === "early-wave" && severity !== "note" && unit && cause && !seen.earlyWaves.has(id)
      ? [[id, { id, unit: unitId(unit), cause, subjects, message, seenAt: now }] as const]
      : [],
  );
  return added.length === 0 && kept.length === seen.earlyWaves.size ? seen.earlyWaves : new Map([...kept, ...added]);
}

function withOperators({ seen, now }: Estate, report: Report): Seen["readyOperators"] {
  const next = new Map<string, { uid?: string; lostAt?: number }>();
  for (const { ref, uid, ready } of report.operators()) {
    const known = seen.readyOperators.get(refKey(ref));
    if (ready) next.set(refKey(ref), known && known.uid === uid && known.lostAt === undefined ? known : { uid });
    else if (known) next.set(refKey(ref), known.lostAt === undefined ? { ...known, lostAt: now } : known);
  }
  const same =
    next.size === seen.readyOperators.size && [...next].every(([key, entry]) => seen.readyOperators.get(key) === entry);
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
