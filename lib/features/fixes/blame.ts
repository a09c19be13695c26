/* When several trials share one analysis: whose edits brought what it found. */
import { addTo } from "@/lib/base/collections";
import { type Ref, refKey } from "@/lib/model/ref";
import { holdersOf } from "@/lib/model/unit-tree";
import type { Loss, Open } from "./compare";
import type { Step } from "./step";
import type { Target } from "./targets";

/** The edits to try for one finding. */
export interface Trial {
  target: Target;
  steps: Step[];
}

const keysOf = (...refs: (Ref | undefined)[]) => refs.flatMap((ref) => (ref ? [refKey(ref)] : []));

/** Each method gives the trials nearest to what it is asked about, and none if nothing points to one. */
export class Blame {
  readonly #needing = new Map<string, Trial[]>();
  readonly #editing = new Map<string, Trial[]>();
  readonly #giving = new Map<string, Trial[]>();
  /** A health check holds for every object of its kind, wherever that is. */
  readonly #farReaching: Trial[];

  constructor(trials: Trial[]) {
    for (const trial of trials) {
      for (const key of trial.target.needing) addTo(this.#needing, key, trial);
      for (const key of trial.target.giving) addTo(this.#giving, key, trial);
      for (const key of new Set(trial.steps.flatMap(({ touches }) => touches))) addTo(this.#editing, key, trial);
    }
    this.#farReaching = trials.filter(({ steps }) => steps.some(({ candidate }) => candidate.kind === "health-check"));
  }

  forFinding({ finding, report }: Open): Trial[] {
    const { subjects, unit, cause, causeUnit, source } = finding;
    const [problem] = report.problems(finding.id);
    const holders = problem ? [...holdersOf(problem.consumer), ...holdersOf(problem.provider)] : [];
    const around = keysOf(cause, causeUnit, ...holders.map(({ ref }) => ref));
    return this.#nearest([...subjects.map(refKey), ...keysOf(unit)], source ? [...around, source.file] : around);
  }

  forLoss({ about }: Loss): Trial[] {
    return this.#nearest(keysOf(...about), []);
  }

  #nearest(affected: string[], around: string[]): Trial[] {
    for (const [index, keys] of [
      [this.#needing, affected],
      [this.#editing, affected],
      [this.#editing, around],
      [this.#giving, affected],
      [this.#needing, around],
      [this.#giving, around],
    ] as const) {
      const found = keys.map((key) => index.get(key)).find((trials) => trials !== undefined);
      if (found) return found;
    }
    return this.#farReaching;
  }
}
