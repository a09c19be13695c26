import { addTo } from "@/lib/base/collections";
import { type Ref, refKey } from "@/lib/model/ref";
import { holdersOf } from "@/lib/model/unit-tree";
import type { LostContent, OpenFinding } from "./compare";
import type { Step } from "./step";
import type { FixTarget } from "./targets";

/** The edits to try for one finding. */
export interface Trial {
  target: FixTarget;
  steps: Step[];
}

const keysOf = (...refs: (Ref | undefined)[]) => refs.flatMap((ref) => (ref ? [refKey(ref)] : []));

/** Where several trials share one analysis, finds those whose edits most likely caused a finding or a loss. */
export class Blame {
  readonly #byConsumer = new Map<string, Trial[]>();
  readonly #byEdited = new Map<string, Trial[]>();
  readonly #byProvider = new Map<string, Trial[]>();
  /** A health check holds for every object of its kind, wherever that is. */
  readonly #farReaching: Trial[];

  constructor(trials: Trial[]) {
    for (const trial of trials) {
      for (const key of trial.target.consumerKeys) addTo(this.#byConsumer, key, trial);
      for (const key of trial.target.providerKeys) addTo(this.#byProvider, key, trial);
      for (const key of new Set(trial.steps.flatMap(({ touches }) => touches))) addTo(this.#byEdited, key, trial);
    }
    this.#farReaching = trials.filter(({ steps }) => steps.some(({ candidate }) => candidate.kind === "health-check"));
  }

  forFinding({ finding, report }: OpenFinding): Trial[] {
    const { subjects, unit, cause, causeUnit, source } = finding;
    const [problem] = report.problems(finding.id);
    const holders = problem ? [...holdersOf(problem.consumer), ...holdersOf(problem.provider)] : [];
    const around = keysOf(cause, causeUnit, ...holders.map(({ ref }) => ref));
    return this.#nearest([...subjects.map(refKey), ...keysOf(unit)], source ? [...around, source.file] : around);
  }

  forLoss({ about }: LostContent): Trial[] {
    return this.#nearest(keysOf(...about), []);
  }

  /** `affected` is what went wrong, and `around` is what lies near it. The closest tie to a trial wins. */
  #nearest(affected: string[], around: string[]): Trial[] {
    for (const [index, keys] of [
      [this.#byConsumer, affected],
      [this.#byEdited, affected],
      [this.#byEdited, around],
      [this.#byProvider, affected],
      [this.#byConsumer, around],
      [this.#byProvider, around],
    ] as const) {
      const found = keys.map((key) => index.get(key)).find((trials) => trials !== undefined);
      if (found) return found;
    }
    return this.#farReaching;
  }
}
