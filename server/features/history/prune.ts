import type { Database } from "./database";
import { WAVEGATE_ITSELF } from "./entry";
import { earliestMoment } from "./queries";

export interface Bounds {
  maxAgeMs: number;
  maxBytes: number;
}

/** Each round gives up this share of the time that is left. */
const STEP = 0.2;
const MOST_ROUNDS = 12;

/** Syncs are small and outlive the moments, unless they take more than this share of the file. */
const SYNCS_SHARE = 0.25;

/** Keeps of each part the keyframe in force at the horizon, and all that follows it. */
function dropMomentsBefore(database: Database, horizon: number): void {
  database.run("UPDATE horizon SET at = max(at, ?)", horizon);
  const runBegan = database.number(
    "SELECT max(began) FROM watched WHERE cluster = ? AND began <= ?",
    ...[WAVEGATE_ITSELF, horizon],
  );
  // Every run starts with keyframes, so nothing older is read again.
  database.run(
    "DELETE FROM parts WHERE seq IN (SELECT seq FROM parts INDEXED BY parts_by_key WHERE at < ?)",
    runBegan ?? 0,
  );
  const chains = database.all<{ key: string; start: number }>(
    "SELECT key, max(at) start FROM parts WHERE keyframe AND at <= ? GROUP BY key",
    horizon,
  );
  for (const { key, start } of chains) {
    database.run("DELETE FROM parts WHERE key = ? AND at < ?", key, start);
    database.run("DELETE FROM parts WHERE key = ? AND at = ? AND length(body) = 0", key, start);
  }
}

function dropOldestSyncs(database: Database, maxBytes: number): void {
  const bytes = database.number("SELECT sum(length(body)) FROM syncs") ?? 0;
  if (bytes <= maxBytes) return;
  const count = Math.ceil((database.number("SELECT count(*) FROM syncs") ?? 0) * (1 - (maxBytes / bytes) * (1 - STEP)));
  database.run("DELETE FROM syncs WHERE rowid IN (SELECT rowid FROM syncs WHERE ended ORDER BY ended LIMIT ?)", count);
}

/** Drops the oldest until the file is within its bounds. False if even the present takes more room than that. */
export function prune(database: Database, { maxAgeMs, maxBytes }: Bounds, now: number): boolean {
  const oldest = Math.floor(now - maxAgeMs);
  const earliest = () => earliestMoment(database) ?? now;
  const isTooLarge = () => database.usedBytes() > maxBytes;
  if (earliest() >= oldest && !isTooLarge()) return true;
  database.transaction(() => {
    database.run("DELETE FROM syncs WHERE ended < ?", oldest);
    dropMomentsBefore(database, oldest);
    database.run("DELETE FROM watched WHERE ended < ?", oldest);
    if (isTooLarge()) dropOldestSyncs(database, maxBytes * SYNCS_SHARE);
    for (let round = 1; round <= MOST_ROUNDS && isTooLarge(); round++)
      dropMomentsBefore(database, round === MOST_ROUNDS ? now : Math.ceil(earliest() + (now - earliest()) * STEP));
  });
  database.exec("PRAGMA incremental_vacuum");
  return !isTooLarge();
}
