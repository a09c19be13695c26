import { refKey } from "@/lib/model/ref";
import type { Rooted } from "@/lib/view/alternatives";
import type { ChangeSummary } from "@/lib/view/change-summary";
import type { ReportedFinding } from "@/lib/view/check-result";
import { regressions, type RevisionDiff } from "./diff-alternatives";
import type { OrderSettingChange } from "./model";

/** What a merge does to a cluster that has converged at its base. */
export interface Merge extends ChangeSummary {
  /** Worst first. */
  findings: ReportedFinding[];
}

/** The merge itself, and how a rebuild differs after it. */
export interface MergeDiff extends RevisionDiff {
  merge: Merge;
  settings: Rooted<OrderSettingChange>[];
}

const faultOf = ({ rule, unit, subjects }: ReportedFinding) =>
  [rule, ...(unit ? [unit] : []).concat(subjects).map(refKey)].join();

/** The new findings about a rebuild, without those that the merge's own findings have told. */
export function newOnRebuild({ merge, findings }: MergeDiff): ReportedFinding[] {
  const told = new Set(merge.findings.map(faultOf));
  return findings.new.filter((finding) => !told.has(faultOf(finding)));
}

/** Whether to merge, in a few words. */
export function mergeVerdict(diff: MergeDiff): string {
  const { verdict } = diff.merge;
  if (verdict === "unsafe") return "not safe to merge";
  if (verdict === "risky") return "this merge carries a risk";
  if (diff.blind) return "no verdict, since too little was read";
  const [worst] = regressions(diff);
  const rebuild = { error: "breaks a rebuild", warning: "puts a rebuild at risk", note: undefined }[
    worst?.severity ?? "note"
  ];
  if (verdict === "unknown") return `not known to be safe to merge${rebuild ? `, and it ${rebuild}` : ""}`;
  return rebuild ? `safe for a running cluster, but it ${rebuild}` : "safe to merge";
}
