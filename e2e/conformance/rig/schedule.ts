import { uniqueBy } from "@/lib/base/collections";
import type { Plan } from "../estates/plan";
import type { Prediction } from "../predict";

/** Who is slow in a run. The prediction chooses it, and has no other part in the run. */
export interface Schedule {
  /** Units that the controller comes to late. Operators and Jobs are always slow. */
  lateUnits: Set<string>;
  /** These go on only when nothing else is held, and in this order. */
  last: string[];
  /** Objects whose apply takes many seconds. */
  slowApplies: Set<string>;
}

/** The worst case for every need: its provider is as late as it can be, and those that race are the latest. */
export function scheduleFor({ units, applicationCheck }: Plan, { needs }: Prediction): Schedule {
  const races = needs.filter(({ verdict }) => verdict === "race").toReversed();
  const last = [...races.map(({ providerUnit }) => providerUnit), ...races.map(({ provider }) => provider)];
  return {
    lateUnits: new Set(units.length > 1 ? needs.map(({ providerUnit }) => providerUnit) : []),
    last: uniqueBy(last, (key) => key),
    // An Application is Healthy with only a part of it applied, which a late start cannot show.
    slowApplies: new Set(applicationCheck === "health" ? needs.map(({ provider }) => provider) : []),
  };
}
