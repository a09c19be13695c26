import { createAnalyzer } from "@/lib/analyze";
import { NOTHING_SEEN, type Estate, type Seen } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import { remember } from "@/lib/seen";

export interface Moment {
  estate: Estate;
  report: Report;
  /** Everything had been read. A partial view must not be taken for what happened. */
  isComplete: boolean;
}

/** One root's analysis over time: it keeps what did not change, and remembers the transitions. */
export class Analysis {
  readonly #analyze = createAnalyzer();
  #seen: Seen;

  constructor(seen = NOTHING_SEEN) {
    this.#seen = seen;
  }

  next(input: Omit<Estate, "seen">, isComplete: boolean): Moment {
    const estate = { ...input, seen: this.#seen };
    const report = this.#analyze(estate);
    if (isComplete) this.#seen = remember(estate, report);
    return { estate, report, isComplete };
  }
}
