import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type Libsql from "libsql";
import { memoize } from "@/lib/base/collections";
import { Unusable } from "./trouble";

export const IN_MEMORY = ":memory:";

/** "WvGt", which tells a history from any other SQLite file. */
const APPLICATION_ID = 0x57764774;
const FORMAT_VERSION = 1;

const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
  -- body: zlib of JSON; the whole part in a keyframe, else a Delta from the row before. due: when it had changed.
  CREATE TABLE parts (
    seq INTEGER PRIMARY KEY, key TEXT NOT NULL, at INTEGER NOT NULL, due INTEGER NOT NULL,
    keyframe INTEGER NOT NULL, body BLOB NOT NULL
  );
  CREATE INDEX parts_by_key ON parts (key, at, keyframe);
  -- When each cluster was watched. The empty name is Wavegate itself.
  CREATE TABLE watched (
    cluster TEXT NOT NULL, began INTEGER NOT NULL, ended INTEGER NOT NULL, PRIMARY KEY (cluster, began)
  ) WITHOUT ROWID;
  -- body: a SyncRecord as JSON.
  CREATE TABLE syncs (
    unit TEXT NOT NULL, began INTEGER NOT NULL, ended INTEGER, leaked INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (unit, began)
  );
  CREATE INDEX syncs_by_time ON syncs (began);
  CREATE INDEX syncs_that_leaked ON syncs (began) WHERE leaked;
  -- One row: moments before it have been pruned.
  CREATE TABLE horizon (at INTEGER NOT NULL);
  INSERT INTO horizon VALUES (0);`;

export type Driver = typeof Libsql;

type Value = string | number | Buffer | null;

/** A history file, which one process holds at a time. */
export class Database {
  readonly #sqlite: Libsql.Database;
  readonly #statement = memoize((sql: string) => this.#sqlite.prepare(sql));

  /** It writes nothing to a file that it does not know to be a history of this version. */
  constructor(driver: Driver, file: string) {
    if (file !== IN_MEMORY) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      createPrivately(file);
    }
    this.#sqlite = new driver(file, { timeout: 0 });
    try {
      this.#prepare();
    } catch (error) {
      this.#abandon();
      throw error;
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#statement(sql).all(values) as Row[];
  }

  /** The first column of the first row. */
  number(sql: string, ...values: Value[]): number | undefined {
    const [row = {}] = this.all<Record<string, number | null>>(sql, ...values);
    return Object.values(row)[0] ?? undefined;
  }

  run(sql: string, ...values: Value[]): void {
    this.#statement(sql).run(values);
  }

  exec(sql: string): void {
    this.#sqlite.exec(sql);
  }

  transaction(work: () => void): void {
    this.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.exec("COMMIT");
    } catch (error) {
      // After some errors SQLite has rolled back by itself.
      if (this.#sqlite.inTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  usedBytes(): number {
    const pragma = (name: string) => this.number(`PRAGMA ${name}`) ?? 0;
    return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
  }

  close(): void {
    try {
      // The driver keeps the file open until its statements are collected. This folds the log in and frees the lock.
      this.exec("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT * FROM horizon");
    } finally {
      this.#sqlite.close();
    }
  }

  #prepare(): void {
    // Two writers would interleave their deltas. With this lock the log also needs no shared memory.
    this.exec("PRAGMA locking_mode = EXCLUSIVE");
    const isEmpty = this.number("SELECT count(*) FROM sqlite_master") === 0;
    const version = this.number("PRAGMA user_version") ?? 0;
    if (!isEmpty && this.number("PRAGMA application_id") !== APPLICATION_ID)
      throw new Unusable("it is not a Wavegate history");
    if (version > FORMAT_VERSION) throw new Unusable(`it has format ${version}, from a later release`);
    // Writing to a damaged file would spoil what can still be saved of it.
    const [check] = this.all<{ quick_check: string }>("PRAGMA quick_check(1)");
    if (check?.quick_check !== "ok") throw new Unusable("database disk image is malformed");
    if (isEmpty) this.exec("PRAGMA auto_vacuum = INCREMENTAL");
    this.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304");
    this.transaction(() => isEmpty && this.exec(SCHEMA));
  }

  #abandon(): void {
    try {
      this.exec("PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_master");
    } catch {
      // A file that cannot be read has not been locked either.
    }
    this.#sqlite.close();
  }
}

/** Closing a descriptor of a file that exists would drop this process's locks on it. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
