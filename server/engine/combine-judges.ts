import { memoize, uniqueBy } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import { kindKeyOf, type KindKey } from "@/lib/model/ref";
import { gatherVerdicts } from "@/server/sources/script-threads/gather-verdicts";

/** Alternative roots often hold the same scripts, which then run once. */
export function combineJudges(judges: readonly Judge[]): Judge {
  const inForce = memoize((kind: KindKey) =>
    uniqueBy(
      judges.filter((judge) => judge.fingerprint(kind) !== undefined),
      (judge) => judge.fingerprint(kind),
    ),
  );
  return {
    fingerprint: (kind) =>
      inForce(kind)
        .map((judge) => judge.fingerprint(kind))
        .join("\n") || undefined,
    verdicts(object) {
      const judges = inForce(kindKeyOf(object));
      return judges.length > 0 ? gatherVerdicts(judges.map((judge) => judge.verdicts(object))) : undefined;
    },
  };
}
