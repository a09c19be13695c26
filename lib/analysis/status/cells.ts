import type { Estate } from "@/lib/model/estate";
import type { Live } from "@/lib/model/live";
import { isSameData } from "@/lib/base/same-data";
import type { Structure } from "../structure/structure";

/** What a computation may read. Every read is recorded, so its result is kept until one of them changes. */
export interface Tracker {
  /** `needsOf` and `operators` tie a cell to one unit. Any other part makes it run again with each new structure. */
  readonly structure: Structure;
  /** For the parts that the structure stands on. Status must be read through `live`. */
  readonly estate: Estate;
  readonly live: Live;
  read<Key, Value>(cell: Cell<Key, Value>, key: Key): Value;
  /** For `tracked` alone. */
  track<Value>(select: (estate: Estate) => Value): Value;
}

/**
 * A function whose results are cached by key. It must be defined once, at the top of a module. A result whose key is
 * a Unit or a Resource outlives a new structure, unless that unit or one inside it has changed.
 */
export interface Cell<Key, Value> {
  (key: Key, tracker: Tracker): Value;
  /** Whether a new result is no news to its readers. Default: it is the same object, or a list of the same. */
  isSame?(before: unknown, after: unknown): boolean;
  /** Keys that are given the same stand-in share one result, and the cell is called with the stand-in. */
  standInFor?(key: Key, structure: Structure): Key;
  /** Its results are large, and no cell reads them. Only those that were asked for lately are kept. */
  isBulky?: boolean;
}

export function bulky<Key, Value>(cell: Cell<Key, Value>): Cell<Key, Value> {
  return Object.assign(cell, { isBulky: true });
}

/** A cell of plain data, whose readers run again only when its content changes. */
export function byContent<Key, Value>(cell: Cell<Key, Value>): Cell<Key, Value> {
  return Object.assign(cell, { isSame: isSameData });
}

/** A cell for a part of the estate that is not an object's status. It is looked at again in every pass. */
export function tracked<Value>(select: (estate: Estate) => Value): Cell<undefined, Value> {
  return (_, tracker) => tracker.track(select);
}
