import type { ScriptAnswer } from "@/lib/model/cluster";
import { memoize, uniqueBy } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import { kindKeyOf, type KindKey } from "@/lib/model/ref";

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
      let all: Record<string, ScriptAnswer> | undefined;
      for (const judge of inForce(kindKeyOf(object))) {
        const verdicts = judge.verdicts(object);
        if (verdicts) all = { ...all, ...verdicts };
      }
      return all;
    },
  };
}
