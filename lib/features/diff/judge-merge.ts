import { analyze } from "@/lib/analysis/analyze";
import { analyzeChange } from "@/lib/analysis/analyze-change";
import { pairRoots } from "@/lib/analysis/change/pair-roots";
import { byIdentity } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import { mergeAlternatives } from "@/lib/view/alternatives";
import { checkResult } from "@/lib/view/check-result";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { diffAlternatives } from "./diff-alternatives";
import { diffSettings } from "./diff-settings";
import type { Merge, MergeDiff } from "./merge";

const viewOf = (report: Report) => view(report, UNLIMITED);

/** Each argument holds one Estate for each alternative root of a revision. */
export function judgeMerge(base: readonly Estate[], head: readonly Estate[]): Merge {
  const views = pairRoots(base, head).map((pair) => viewOf(analyzeChange(...pair)));
  const { change, findings } = checkResult(views, () => false);
  if (!change) throw new Error("Neither revision has a root.");
  return { ...change, findings };
}

export const rebuildOf = byIdentity((estate: Estate) => viewOf(analyze(estate)));

export function diffRevisions(base: readonly Estate[], head: readonly Estate[]): MergeDiff {
  const settings = mergeAlternatives(
    pairRoots(base, head).map(([from, to]) => ({ root: to.rendering?.name, items: diffSettings(from, to) })),
    (change) => JSON.stringify(change),
  );
  const rebuilt = (estates: readonly Estate[]) => estates.map((estate) => rebuildOf(estate));
  return { merge: judgeMerge(base, head), settings, ...diffAlternatives(rebuilt(base), rebuilt(head)) };
}
