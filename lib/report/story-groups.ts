import { byIdentity, groupBy } from "../model/collections";
import { refKey } from "../model/ref";
import type { Result } from "../rules/draft";
import { rootCauseOf } from "../rules/root-cause";
import { byTelling } from "./telling-order";

/** The findings of one story, the most telling first. */
export type Group = readonly [Result, ...Result[]];

/** The objects through which findings turn out to share a cause. */
const tiesOf = byIdentity(({ finding, draft }: Result): [string, ...string[]] => {
  const stops =
    finding.when === "now" && ["deadlock", "dry-run-blocked", "missing-provider", "unmet-need"].includes(finding.rule);
  const refs = [
    finding.cause,
    ...(draft.alsoAtFault ?? []),
    rootCauseOf(finding.evidence),
    ...(stops ? finding.subjects : []),
  ].filter((ref) => ref !== undefined);
  const [first, ...others] = new Set(refs.map(refKey));
  if (first !== undefined) return [first, ...others];
  return [finding.rule === "missing-provider" ? `api ${draft.unit?.cluster} ${draft.identity}` : finding.id];
});

export function groupsOf(results: readonly Result[]): Group[] {
  const leaders = new Map<string, string>();
  function leaderOf(tie: string): string {
    const next = leaders.get(tie);
    if (next === undefined) return tie;
    const leader = leaderOf(next);
    if (leader !== next) leaders.set(tie, leader);
    return leader;
  }
  for (const result of results) {
    let first: string | undefined;
    for (const tie of tiesOf(result)) {
      const leader = leaderOf(tie);
      if (first === undefined) first = leader;
      else if (leader !== first) leaders.set(leader, first);
    }
  }
  return [...groupBy(results, (result) => leaderOf(tiesOf(result)[0])).values()].map((group) => group.sort(byTelling));
}
