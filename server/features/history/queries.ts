import type { Owner, Period, SyncRecord } from "@/lib/features/history/model";
import type { Database } from "./database";

const MOST_SYNCS = 100;
const MOST_LEAKS = 2000;

const syncs = (database: Database, sql: string, ...values: (string | number)[]) =>
  database.all<{ body: string }>(sql, ...values).map(({ body }) => JSON.parse(body) as SyncRecord);

export const latestSyncs = (database: Database) => syncs(database, "SELECT body, max(began) FROM syncs GROUP BY unit");

export const syncsOf = (database: Database, unit: string) =>
  syncs(database, `SELECT body FROM syncs WHERE unit = ? ORDER BY began DESC LIMIT ${MOST_SYNCS}`, unit);

export const recentSyncs = (database: Database, count: number) =>
  syncs(database, "SELECT body FROM syncs ORDER BY began DESC LIMIT ?", count);

export const syncsThatLeaked = (database: Database) =>
  syncs(database, `SELECT body FROM syncs WHERE leaked ORDER BY began DESC LIMIT ${MOST_LEAKS}`);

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
