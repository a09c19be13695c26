import { mergeAlternatives, type Rooted } from "@/lib/format/alternatives";
import { worstFirst } from "@/lib/format/severity";
import type { Finding } from "@/lib/model/finding";
import type { View } from "@/lib/view/view";
import { diffReports } from "./diff-reports";
import type { Comparable, ReportDiff } from "./model";

/** The differences under all alternative roots, each told once. */
export interface RevisionDiff extends ReportDiff {
  roots: string[];
}

const NOTHING: Comparable = { findings: () => ({ findings: [], ignored: [] }), units: () => [], plan: () => [] };

function pairs(base: View[], head: View[]): { root?: string; diff: ReportDiff }[] {
  // A lone root is the same estate, even if its file was renamed.
  if (base.length <= 1 && head.length <= 1)
    return [{ root: (head[0] ?? base[0])?.head().root, diff: diffReports(base[0] ?? NOTHING, head[0] ?? NOTHING) }];
  const named = (side: View[], root?: string) => side.find((each) => each.head().root === root) ?? NOTHING;
  const roots = [...new Set([...head, ...base].map((each) => each.head().root))];
  return roots.map((root) => ({ root, diff: diffReports(named(base, root), named(head, root)) }));
}

export function diffAlternatives(base: View[], head: View[]): RevisionDiff {
  const diffs = pairs(base, head);
  const merged = <Item extends object>(
    pick: (diff: ReportDiff) => Item[],
    keyOf: (item: Item) => string = JSON.stringify,
  ) =>
    mergeAlternatives(
      diffs.map(({ root, diff }) => ({ root, items: pick(diff) })),
      keyOf,
    );
  const byId = ({ id }: Finding<string>) => id;
  const findings = {
    new: merged((diff) => diff.findings.new, byId).sort(worstFirst),
    fixed: merged((diff) => diff.findings.fixed, byId).sort(worstFirst),
    changed: merged(
      (diff) => diff.findings.changed,
      ({ after }) => after.id,
    ),
  };
  const touched = new Set([...findings.new, ...findings.changed.map(({ after }) => after)].map(byId));
  const unchanged = new Set(head.flatMap((each) => each.findings().findings.map(byId)).filter((id) => !touched.has(id)))
    .size;
  return {
    roots: diffs.flatMap(({ root }) => root ?? []),
    units: { added: merged((diff) => diff.units.added), removed: merged((diff) => diff.units.removed) },
    resources: {
      moved: merged((diff) => diff.resources.moved),
      added: merged((diff) => diff.resources.added),
      removed: merged((diff) => diff.resources.removed),
    },
    gates: merged((diff) => diff.gates),
    findings: { ...findings, unchanged },
  };
}

/** The findings that a change brings or makes worse. */
export function regressions({ findings }: ReportDiff): Rooted<Finding<string>>[] {
  const worse = findings.changed.filter(({ before, after }) => worstFirst(after, before) < 0);
  return [...findings.new, ...worse.map(({ after }) => after)].sort(worstFirst);
}
