import { upperFirst } from "@/lib/base/upper-first";
import { regressions } from "@/lib/features/diff/diff-alternatives";
import { mergeVerdict, type MergeDiff } from "@/lib/features/diff/merge";
import type { ReviewView } from "@/lib/features/diff/views";
import { countOf } from "@/lib/model/message";
import type { Headline } from "@/lib/model/report";
import { tally } from "@/lib/model/severity";
import { isAlarm } from "@/lib/present/layout/change-marks";
import { planSentence, verdictSentence } from "@/lib/view/change-summary";

/** Whether to merge, in the words of `wavegate diff`. The merge's own findings stand right under it. */
export function verdictOf(diff: MergeDiff): Headline<string> {
  const { merge, blind } = diff;
  const plan = planSentence(merge);
  const alarms = merge.findings.filter(isAlarm);
  const verdict = upperFirst(mergeVerdict(diff));
  if (alarms[0]) return { tone: alarms[0].severity, title: `${verdict}: ${tally(alarms)}.`, detail: plan };
  const title = `${verdict}.`;
  if (blind) return { tone: "unknown", title, detail: blind };
  const worst = regressions(diff).find(isAlarm);
  if (worst) return { tone: worst.severity, title, detail: `${worst.message} ${plan}` };
  if (merge.verdict === "safe") return { tone: "ok", title, detail: `${verdictSentence(merge)} ${plan}` };
  const unread = `Nothing is wrong in what was read, but it may touch ${countOf(merge.unread, "unit")} not read in full.`;
  return { tone: "unknown", title, detail: `${unread} ${plan}` };
}

/** Which commits the names stood for. */
export function commitsText({ commits: { base, isMergeBase, head }, roots }: ReviewView): string {
  const from = `${base.slice(0, 7)}${isMergeBase ? " (the merge base)" : ""}`;
  const scope = roots.length > 1 ? `, under all ${roots.length} roots` : "";
  return `From ${from} to ${head?.slice(0, 7) ?? "the working folder"}${scope}, judged from Git alone.`;
}
