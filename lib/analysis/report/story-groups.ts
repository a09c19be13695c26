import { byIdentity, groupBy } from "@/lib/base/collections";
import { refKey } from "@/lib/model/ref";
import type { Diagnostic } from "../rules/shared/rule";
import { rootCauseOf } from "../rules/shared/root-cause";
import { byTelling } from "./telling-order";

/** The findings of one story, the most telling first. */
export type Group = readonly [Diagnostic, ...Diagnostic[]];

/** The objects through which findings turn out to share a cause. */
const tiesOf = byIdentity((diagnostic: Diagnostic): [string, ...string[]] => {
  const { rule, finding, draft } = diagnostic;
  const refs = [
    finding.cause,
    ...(draft.alsoAtFault ?? []),
    rootCauseOf(finding.evidence),
    ...(finding.when === "now" && rule.story?.joinsBySubjects ? finding.subjects : []),
  ].filter((ref) => ref !== undefined);
  const [first, ...others] = new Set(refs.map(refKey));
  if (first !== undefined) return [first, ...others];
  return [rule.story?.fallbackKey?.(diagnostic) ?? finding.id];
});

const causeKey = ({ finding: { cause } }: Diagnostic) => cause && refKey(cause);

/** Names the change in Git that cures a finding about a rebuild. It is the same under every root. */
const cures = byIdentity((diagnostic: Diagnostic) => {
  const change = (diagnostic.rule.story?.cureKey ?? causeKey)(diagnostic);
  return change === undefined ? diagnostic.finding.id : `${diagnostic.rule.id} ${change}`;
});

/** What is wrong now is told by its cause, with the faults in Git behind it. The rest is told by its cure. */
export function groupsOf(diagnostics: readonly Diagnostic[]): Group[] {
  const leaders = new Map<string, string>();
  function leaderOf(tie: string): string {
    const next = leaders.get(tie);
    if (next === undefined) return tie;
    const leader = leaderOf(next);
    if (leader !== next) leaders.set(tie, leader);
    return leader;
  }
  const liveTies = new Set<string>();
  for (const diagnostic of diagnostics) {
    if (diagnostic.finding.when !== "now") continue;
    let first: string | undefined;
    for (const tie of tiesOf(diagnostic)) {
      liveTies.add(tie);
      const leader = leaderOf(tie);
      if (first === undefined) first = leader;
      else if (leader !== first) leaders.set(leader, first);
    }
  }
  const keyOf = (diagnostic: Diagnostic) => {
    const tie = liveTies.size > 0 ? tiesOf(diagnostic).find((each) => liveTies.has(each)) : undefined;
    return tie === undefined ? cures(diagnostic) : `now ${leaderOf(tie)}`;
  };
  return [...groupBy(diagnostics, keyOf).values()].map((group) => group.sort(byTelling));
}

/** What a story is known by. It outlasts changes to the findings in it. */
export function identityOf(group: Group): string {
  const live = group.find(({ finding }) => finding.when === "now")?.finding;
  if (!live) return cures(group[0]);
  return live.cause ? refKey(live.cause) : live.id;
}
