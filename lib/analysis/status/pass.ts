import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import type { Unit } from "@/lib/model/unit";
import type { Need } from "../needs/need";
import type { Structure } from "../structure/structure";
import type { Fate } from "../structure/structure-builder";
import type { Cell, Tracker } from "./cells";
import { Ledger } from "./ledger";

const needsOfUnit: Cell<Unit, readonly Need[]> = (unit, { structure }) => structure.needsByUnit.get(unit) ?? [];

/** The structure and the estate as cells get them: reading a part that any new structure may alter is recorded. */
function recording(structure: Structure, estate: Estate, ledger: Ledger, read: Tracker["read"]) {
  const needsOf = (unit: Unit) => read(needsOfUnit, unit);
  return {
    structure: new Proxy(structure, {
      get(whole, part: keyof Structure) {
        if (part === "needsOf") return needsOf;
        if (part !== "operators") ledger.wholeStructure();
        return Reflect.get(whole, part);
      },
    }),
    estate: new Proxy(estate, {
      get(whole, part: keyof Estate) {
        if (part === "rendering") ledger.wholeStructure();
        return whole[part];
      },
    }),
  };
}

/** The cells of one estate. It goes on answering for that estate after later passes have begun. */
export class Pass {
  readonly structure: Structure;
  readonly estate: Estate;
  readonly #tracker: Tracker;
  readonly #ledger: Ledger | undefined;
  readonly #number: number;
  /** What was asked for from outside, and what had to be computed after a later pass took the ledger over. */
  readonly #own = new Map<unknown, Map<unknown, unknown>>();

  /**
   * With the pass before it, whatever has not changed since is reused. `"only"` spares the cost of allowing that.
   * Results are carried over to another structure only with `fateOf`.
   */
  constructor(structure: Structure, estate: Estate, earlier?: Pass | "only", fateOf?: (key: unknown) => Fate) {
    this.structure = structure;
    this.estate = estate;
    const ledger =
      earlier === "only" ? undefined : ((earlier && earlier.#handOver(this, fateOf)) ?? new Ledger(estate));
    this.#ledger = ledger;
    this.#number = ledger?.latest ?? 0;
    const read = <Key, Value>(cell: Cell<Key, Value>, key: Key): Value =>
      ledger?.latest === this.#number ? (this.#valueOf(cell, key) as Value) : this.#ownValueOf(cell, key);
    this.#tracker = {
      ...(ledger ? recording(structure, estate, ledger, read) : { structure, estate }),
      live: new Live(estate.clusters, estate.now, ledger),
      read,
      track: (select) => (ledger?.latest === this.#number ? ledger.track(select) : select(estate)),
    };
  }

  read<Key, Value>(cell: Cell<Key, Value>, key: Key): Value {
    this.structure.restoreLinks();
    return this.#ownValueOf(cell, key);
  }

  /** Gives a cell its result, before anything has read it. Only for a pass made with `"only"`. */
  assume<Key, Value>(cell: Cell<Key, Value>, key: Key, value: Value): void {
    this.#own.set(cell, new Map([[key, value]]));
  }

  #ownValueOf<Key, Value>(cell: Cell<Key, Value>, key: Key): Value {
    let values = this.#own.get(cell);
    if (!values) this.#own.set(cell, (values = new Map()));
    let value = values.get(key);
    if (value === undefined && !values.has(key)) values.set(key, (value = this.#valueOf(cell, key)));
    return value as Value;
  }

  #valueOf<Key>(cell: Cell<Key, unknown>, asked: Key): unknown {
    const ledger = this.#ledger;
    if (!ledger) return cell(asked, this.#tracker);
    const key = cell.standInFor?.(asked, this.structure) ?? asked;
    if (ledger.latest === this.#number) return ledger.read(cell, key, this.#tracker);
    const held = ledger.heldAt(this.#number, cell, key);
    return held ? held.value : cell(key, this.#tracker);
  }

  #handOver({ structure, estate }: Pass, fateOf: ((key: unknown) => Fate) | undefined): Ledger | undefined {
    if ((structure !== this.structure && !fateOf) || this.#ledger?.latest !== this.#number) return undefined;
    this.#ledger.advance(estate);
    if (fateOf) this.#ledger.restructure(fateOf);
    return this.#ledger;
  }
}
