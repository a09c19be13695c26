import { deflateSync, inflateSync } from "node:zlib";
import { applyDelta, deltaOf, type Delta } from "@/lib/features/history/delta";
import type { RecordedPart } from "@/lib/features/history/parts";
import { scrubbedJson } from "@/lib/features/history/scrubbed-json";
import type { Database } from "./database";
import { LastValues } from "./last-values";

/** A replay reads one keyframe and the deltas since, and pruning can drop only whole chains. */
const MOST_DELTAS = 200;
const DELTAS_TO_KEYFRAME = 2;

interface Chain {
  deltas: number;
  /** Characters of deltas that may follow before the next keyframe. */
  room: number;
}

/** Appends each part as a delta from its last value, with a keyframe now and then. It starts with keyframes. */
export class PartWriter {
  readonly #chains = new Map<string, Chain>();
  readonly #values = new LastValues();

  constructor(private readonly database: Database) {}

  /** `due` is when the value had changed, if that was before `at`. */
  write(key: string, value: unknown, at: number, due = at): void {
    const delta = deltaOf(this.#values.get(key), value);
    this.#values.set(key, value);
    if (delta) this.#append(key, value, delta, at, due);
  }

  /** The same for a part whose change is known. */
  change(key: string, delta: Delta, at: number): void {
    const value = applyDelta(this.#values.get(key), delta);
    this.#values.set(key, value);
    this.#append(key, value, delta, at, at);
  }

  #append(key: string, value: unknown, delta: Delta, at: number, due: number): void {
    const chain = this.#chains.get(key);
    const continues = chain && chain.room > 0 && chain.deltas < MOST_DELTAS;
    const json = scrubbedJson(continues ? delta : value);
    if (continues) Object.assign(chain, { deltas: chain.deltas + 1, room: chain.room - json.length });
    else this.#chains.set(key, { deltas: 0, room: json.length * DELTAS_TO_KEYFRAME });
    const body = deflateSync(json, { level: 3 });
    const row = [key, at, due, Number(!continues), body];
    this.database.run("INSERT INTO parts (key, at, due, keyframe, body) VALUES (?, ?, ?, ?, ?)", ...row);
  }

  /** The part is gone. Its last row says so, and pruning can then drop it. */
  end(key: string, at: number): void {
    if (!this.#chains.delete(key)) return;
    this.#values.delete(key);
    this.database.run("INSERT INTO parts (key, at, due, keyframe, body) VALUES (?, ?, ?, 1, x'')", key, at, at);
  }
}

interface Row {
  at: number;
  keyframe: number;
  body: ArrayBuffer;
}

/** A part as it was `at`. Rows from before `since` belong to an earlier run, and say nothing of this one. */
export function readPart(database: Database, key: string, at: number, since = 0): RecordedPart | undefined {
  const start = database.number(
    "SELECT at FROM parts WHERE key = ? AND at BETWEEN ? AND ? AND keyframe ORDER BY at DESC LIMIT 1",
    ...[key, since, at],
  );
  if (start === undefined) return undefined;
  const rows = database.all<Row>(
    "SELECT at, keyframe, body FROM parts WHERE key = ? AND at BETWEEN ? AND ? ORDER BY seq",
    ...[key, start, at],
  );
  let value: unknown;
  for (const { keyframe, body } of rows.slice(rows.findLastIndex((row) => row.keyframe))) {
    if (body.byteLength === 0) return undefined;
    const parsed: unknown = JSON.parse(inflateSync(body).toString());
    value = keyframe ? parsed : applyDelta(value, parsed as Delta);
  }
  const due = database.number("SELECT due FROM parts WHERE key = ? AND at > ? ORDER BY at LIMIT 1", key, at);
  return { value, ageMs: due !== undefined && due <= at ? at - due : undefined };
}
