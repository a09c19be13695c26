import { analyzerInSteps, createAnalyzer } from "@/lib/analysis/analyze";
import { NOTHING_SEEN, type Estate, type Seen } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import { remember } from "@/lib/analysis/seen";
import { hasSameClusters, hasSameStructure, withStructureOf } from "@/lib/analysis/structure/same-structure";
import { Pacer, type Pace } from "./pacer";
import { takeSteps } from "./take-steps";

export interface AnalysedEstate {
  estate: Estate;
  report: Report;
  /** Everything had been read. A partial view must not be taken for what happened. */
  isComplete: boolean;
  /** Set while a new structure is being built: waves and needs are those from before this time. */
  outdatedSince?: number;
}

/** Lets a large estate's statuses go on over the old structure while the new one is built. */
export interface Background {
  /** With fewer resources than this, a new structure is built at once. */
  fromResources: number;
  pace: Pace;
  /** The next AnalysedEstate will have the new structure. */
  onBuilt(): void;
}

function sizeOf(report: Report): number {
  return report.units().reduce((sum, { waves }) => waves.reduce((inUnit, { size }) => inUnit + size, sum), 0);
}

/** One root's analysis over time: it keeps what did not change, and remembers the transitions. */
export class Analysis {
  #analyzer = createAnalyzer();
  #seen: Seen;
  #last: AnalysedEstate | undefined;
  /** The estate whose structure the analyzer holds, and the latest that was given. */
  #held: Estate | undefined;
  #wanted: Estate | undefined;
  #building: AbortController | undefined;
  readonly #builder: Pacer | undefined;

  constructor(
    seen = NOTHING_SEEN,
    private readonly background?: Background,
  ) {
    this.#seen = seen;
    this.#builder = background && new Pacer(() => this.#build(), background.pace);
  }

  next(input: Omit<Estate, "seen">, isComplete: boolean): AnalysedEstate {
    const wanted = (this.#wanted = { ...input, seen: this.#seen });
    const held = this.#held;
    const isReshaped = held !== undefined && !hasSameStructure(held, wanted);
    const waits = isReshaped && isComplete && hasSameClusters(held, wanted) && this.#isLargeAndLive();
    if (waits) this.#builder?.request();
    else this.#building?.abort();
    const estate = (this.#held = waits ? withStructureOf(held, wanted) : wanted);
    const report = this.#analyzer(estate);
    if (isComplete) this.#seen = remember(estate, report);
    const outdatedSince = waits ? (this.#last?.outdatedSince ?? estate.now) : undefined;
    return (this.#last = { estate, report, isComplete, outdatedSince });
  }

  async stop(): Promise<void> {
    this.#building?.abort();
    await this.#builder?.stop();
  }

  #isLargeAndLive(): boolean {
    if (!this.background || !this.#last?.isComplete) return false;
    const { report } = this.#last;
    return report.live && sizeOf(report) >= this.background.fromResources;
  }

  async #build(): Promise<void> {
    const [wanted, held, last] = [this.#wanted, this.#held, this.#last];
    if (!wanted || !held || !last || hasSameStructure(held, wanted)) return;
    const { signal } = (this.#building = new AbortController());
    const steps = analyzerInSteps(wanted, () => this.#last ?? last);
    // An analyzer that starts from nothing meets the same fault again in `next`, whose caller reports it.
    const analyzer = await takeSteps(steps, signal).catch(() => undefined);
    if (signal.aborted) return;
    [this.#analyzer, this.#held] = analyzer ? [analyzer, wanted] : [createAnalyzer(), undefined];
    if (this.#last?.outdatedSince) this.#last = { ...this.#last, outdatedSince: wanted.now };
    this.background?.onBuilt();
  }
}
