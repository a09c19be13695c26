import type { Period, SyncRecord } from "@/lib/features/history/model";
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

export function syncTotals(database: Database): Map<string, number> {
  const rows = database.all<{ unit: string; total: number }>("SELECT unit, count(*) total FROM syncs GROUP BY unit");
  return new Map(rows.map(({ unit, total }) => [unit, total]));
}

/** Oldest first. */
export const watchedPeriods = (database: Database, cluster: string) =>
  database.all<Period>(`SELECT began "from", ended "to" FROM watched WHERE cluster = ? ORDER BY began`, cluster);

/** The earliest moment that can be replayed. */
export const earliestMoment = (database: Database) =>
  database.number(
    "SELECT max(min(began), (SELECT at FROM horizon)) FROM watched WHERE ended >= (SELECT at FROM horizon)",
  );
