import { RESOURCE_ACTIONS, type ChangePlan, type PlannedUnit, type ResourceAction } from "@/lib/model/change-plan";
import type { Severity } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { mergeAlternatives, type Rooted } from "./alternatives";
import type { View } from "./view";

/** The plans of all alternative roots as one. */
export interface ChangeSummary {
  when: ChangePlan["when"];
  /** `unsafe`: an error. `risky`: a warning. `unknown`: neither, but something that it touches was not read. */
  verdict: "safe" | "unknown" | "risky" | "unsafe";
  counts: Record<ResourceAction, number>;
  units: Rooted<PlannedUnit>[];
  /** How many units that it touches, or may, were not read in full. */
  unread: number;
}

/** Undefined unless the Views are of a change or a teardown. */
export function changeSummaryOf(
  alternatives: View[],
  findings: readonly { severity: Severity }[],
): ChangeSummary | undefined {
  const when = alternatives[0]?.change()?.when;
  if (!when) return undefined;
  const units = mergeAlternatives(
    alternatives.map((each) => ({ root: each.head().root, items: each.change()?.units ?? [] })),
    (unit) => JSON.stringify(unit),
  );
  const counts = { create: 0, update: 0, replace: 0, prune: 0, delete: 0, orphan: 0 };
  for (const { waves } of units)
    for (const { resources } of waves) for (const { action } of resources) counts[action]++;
  const has = (wanted: Severity) => findings.some(({ severity }) => severity === wanted);
  const unlisted = alternatives.reduce((sum, each) => sum + (each.change()?.unread ?? 0), 0);
  const unread = units.filter((unit) => unit.unread).length + unlisted;
  const verdict = has("error") ? "unsafe" : has("warning") ? "risky" : unread > 0 ? "unknown" : "safe";
  return { when, verdict, counts, units, unread };
}

/** "Plan: 2 to create, 1 to prune, in 2 units." */
export function planSentence({ counts, units }: ChangeSummary): string {
  const parts = RESOURCE_ACTIONS.filter((action) => counts[action] > 0).map(
    (action) => `${counts[action]} to ${action}`,
  );
  if (units.length === 0) return "Plan: nothing that was read changes.";
  return `Plan: ${parts.join(", ") || "no known resource changes"}, in ${countOf(units.length, "unit")}.`;
}

export function verdictSentence({ when, verdict, unread }: ChangeSummary): string {
  const what = when === "teardown" ? "The teardown" : "This change";
  return {
    safe: when === "teardown" ? "Nothing is known to hang." : "Nothing is known to be lost, refused or left hanging.",
    unknown: `${what} is not known to be safe: ${countOf(unread, "unit")} that it may touch ${unread > 1 ? "were" : "was"} not read in full.`,
    risky: `${what} carries a risk.`,
    unsafe: `${what} is not safe.`,
  }[verdict];
}
