import type { RuleName } from "@/lib/model/finding";
import type { Result } from "../rules/draft";
import { urgencyOf } from "../rules/run-rules";

/** Among equally urgent findings, the one that says most leads the story. */
const TELLING_ORDER: readonly RuleName[] = [
  "early-wave",
  "dry-run-blocked",
  "deadlock",
  "missing-provider",
  "operator-down",
  "unmet-need",
  "operator-stuck",
  "stuck-sync",
];

const tellingRank = ({ finding }: Result) =>
  TELLING_ORDER.includes(finding.rule) ? TELLING_ORDER.indexOf(finding.rule) : TELLING_ORDER.length;

export const byTelling = (a: Result, b: Result) =>
  urgencyOf(a.finding) - urgencyOf(b.finding) || tellingRank(a) - tellingRank(b);
