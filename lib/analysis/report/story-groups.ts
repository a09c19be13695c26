import { byIdentity, groupBy } from "@/lib/base/collections";
import { refKey } from "@/lib/model/ref";
import type { Result } from "../rules/draft";
import { rootCauseOf } from "../rules/root-cause";
import { cureOf } from "./cures";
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

const cures = byIdentity(cureOf);

/** What is wrong now is told by its cause, with the faults in Git behind it. The rest is told by its cure. */
export function groupsOf(results: readonly Result[]): Group[] {
  const leaders = new Map<string, string>();
  function leaderOf(tie: string): string {
    const next = leaders.get(tie);
    if (next === undefined) return tie;
    const leader = leaderOf(next);
    if (leader !== next) leaders.set(tie, leader);
    return leader;
  }
  const liveTies = new Set<string>();
  for (const result of results) {
    if (result.finding.when !== "now") continue;
    let first: string | undefined;
    for (const tie of tiesOf(result)) {
      liveTies.add(tie);
      const leader = leaderOf(tie);
      if (first === undefined) first = leader;
      else if (leader !== first) leaders.set(leader, first);
    }
  }
  const keyOf = (result: Result) => {
    const tie = liveTies.size > 0 ? tiesOf(result).find((each) => liveTies.has(each)) : undefined;
    return tie === undefined ? cures(result) : `now ${leaderOf(tie)}`;
  };
  return [...groupBy(results, keyOf).values()].map((group) => group.sort(byTelling));
}

/** What a story is known by. It outlasts changes to the findings in it. */
export function identityOf(group: Group): string {
  const live = group.find(({ finding }) => finding.when === "now")?.finding;
  if (!live) return cures(group[0]);
  return live.cause ? refKey(live.cause) : live.id;
}
