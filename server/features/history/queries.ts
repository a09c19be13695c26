import type { Owner, Period, SyncRecord } from "@/lib/features/history/model";
import type { Grant } from "@/lib/view/scope";
import { isGranted } from "@/lib/view/visibility";
import type { Database } from "./database";

const MOST_SYNCS = 100;
const MOST_LEAKS = 2000;

const syncs = (database: Database, sql: string, ...values: (string | number)[]) =>
  database.all<{ body: string }>(sql, ...values).map(({ body }) => JSON.parse(body) as SyncRecord);

export const latestSyncs = (database: Database) => syncs(database, "SELECT body, max(began) FROM syncs GROUP BY unit");

/** Whose syncs a limited viewer asks for. Records of an older release name no owner, and go by their unit. */
export interface Whose {
  grants: readonly Grant[];
  units: readonly string[];
}

/** The records are picked before they are cut off, so that a busy tenant pushes out nobody else's. */
function latest(
  database: Database,
  [condition, ...values]: [string, ...string[]],
  count: number,
  whose?: Whose,
): SyncRecord[] {
  const sql = (more: string) => `SELECT body FROM syncs WHERE ${condition} ${more} ORDER BY began DESC, unit LIMIT ?`;
  if (!whose) return syncs(database, sql(""), ...values, count);
  const owners = database
    .all<{ owner: string | null }>(`SELECT DISTINCT body ->> 'owner' owner FROM syncs WHERE ${condition}`, ...values)
    .flatMap(({ owner }) => (owner !== null && isGranted(JSON.parse(owner) as Owner, whose.grants) ? owner : []));
  const picked = sql("AND coalesce(body ->> 'owner', unit) IN (SELECT value FROM json_each(?))");
  return syncs(database, picked, ...values, JSON.stringify([...owners, ...whose.units]), count);
}

export const syncsOf = (database: Database, unit: string, whose?: Whose) =>
  latest(database, ["unit = ?", unit], MOST_SYNCS, whose);

export const recentSyncs = (database: Database, count: number, whose?: Whose) =>
  latest(database, ["TRUE"], count, whose);

export const syncsThatLeaked = (database: Database, whose?: Whose) => latest(database, ["leaked"], MOST_LEAKS, whose);

/** How many whole syncs one unit had under one owner, and when the first began. */
export type SyncTotal = Pick<SyncRecord, "unit" | "uid" | "owner" | "from"> & { total: number };

/** Of the units whose gates have leaked. */
export function syncTotals(database: Database): SyncTotal[] {
  const rows = database.all<{ unit: string; uid: string | null; owner: string | null; from: number; total: number }>(
    `SELECT unit, body ->> 'uid' uid, body ->> 'owner' owner, min(began) "from", count(*) total FROM syncs
     WHERE unit IN (SELECT unit FROM syncs WHERE leaked) AND (leaked OR body ->> 'isPartial' IS NULL) GROUP BY 1, 2, 3`,
  );
  return rows.map(({ uid, owner, ...row }) => ({
    ...row,
    uid: uid ?? undefined,
    owner: owner === null ? undefined : (JSON.parse(owner) as Owner),
  }));
}

/** Oldest first. */
export const watchedPeriods = (database: Database, cluster: string) =>
  database.all<Period>(`SELECT began "from", ended "to" FROM watched WHERE cluster = ? ORDER BY began`, cluster);

/** The earliest moment that can be replayed. */
export const earliestMoment = (database: Database) =>
  database.number(
    "SELECT max(min(began), (SELECT at FROM horizon)) FROM watched WHERE ended >= (SELECT at FROM horizon)",
  );
