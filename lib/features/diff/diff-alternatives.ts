import type { StoriedFinding } from "@/lib/view/views";
import { mergeAlternatives, type Rooted } from "@/lib/view/alternatives";
import { coverageReportOfViews } from "@/lib/view/check-result";
import type { CoverageReport } from "@/lib/view/coverage";
import { worstFirst } from "@/lib/model/severity";
import { uniqueBy } from "@/lib/base/collections";
import type { UnitCoverage } from "@/lib/model/report";
import { missingProgramsOf } from "@/lib/analysis/report/coverage";
import type { View } from "@/lib/view/view";
import { addsOrder } from "./diff-findings";
import { diffReports } from "./diff-reports";
import type { Comparable, ReportDiff } from "./model";
import { traitsOf } from "@/lib/model/rule-traits";

/** The differences under all alternative roots, each told once, and how much of the newer revision was read. */
export interface RevisionDiff extends ReportDiff, CoverageReport {
  roots: string[];
  baseCoverage: UnitCoverage;
}

/** Stands for a root that one revision lacks. What that revision could not read outside its units may hide it. */
function absentFrom(side: View[]): Comparable {
  const findings = side
    .flatMap((each) => each.findings().findings)
    .filter((finding) => traitsOf(finding).lacks === "manifests" && !finding.unit);
  const unresolved = side.flatMap((each) => each.head().unresolved).filter(({ unit }) => !unit);
  return {
    head: () => ({ now: 0, live: false, clusters: [], unresolved }),
    findings: () => ({ findings: [], ignored: findings.map((finding) => ({ finding, reason: "" })) }),
    units: () => [],
    plan: () => [],
    detail: () => undefined,
  };
}

function pairs(base: View[], head: View[]): { root?: string; diff: ReportDiff }[] {
  // A lone root is the same estate, even if its file was renamed.
  if (base.length <= 1 && head.length <= 1) {
    const diff = diffReports(base[0] ?? absentFrom([]), head[0] ?? absentFrom([]));
    return [{ root: (head[0] ?? base[0])?.head().root, diff }];
  }
  const named = (side: View[], root?: string) => side.find((each) => each.head().root === root) ?? absentFrom(side);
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
  const byId = ({ id }: StoriedFinding) => id;
  const idsOf = (side: View[]) => new Set(side.flatMap((each) => each.findings().findings.map(byId)));
  const rootsOf = (side: View[]) => new Set(side.map((each) => each.head().root));
  const [baseRoots, headRoots] = [rootsOf(base), rootsOf(head)];
  const [earlier, later] = [idsOf(base), idsOf(head)];
  // What a root brings along when it is renamed is neither new nor fixed.
  const onlyMoved = ({ id, roots }: Rooted<StoriedFinding>, others: Set<string>, known: Set<string | undefined>) =>
    others.has(id) && roots !== undefined && !roots.some((root) => known.has(root));
  const isRenamed = [...baseRoots].some((root) => !headRoots.has(root));
  const unseen = merged((diff) => diff.findings.unseen, byId).sort(worstFirst);
  const replaced = merged(
    (diff) => diff.findings.replaced,
    ({ before }) => before.id,
  );
  const inDoubt = new Set([...unseen, ...replaced.map(({ before }) => before)].map(byId));
  const findings = {
    new: merged((diff) => diff.findings.new, byId)
      .filter((finding) => !isRenamed || !onlyMoved(finding, earlier, baseRoots))
      .sort(worstFirst),
    fixed: merged((diff) => diff.findings.fixed, byId)
      .filter((finding) => !inDoubt.has(finding.id) && !onlyMoved(finding, later, headRoots))
      .sort(worstFirst),
    replaced,
    unseen,
    changed: merged(
      (diff) => diff.findings.changed,
      ({ after }) => after.id,
    ),
  };
  const touched = new Set([...findings.new, ...findings.changed.map(({ after }) => after)].map(byId));
  const unchanged = [...later].filter((id) => !touched.has(id)).length;
  const coverageReport = coverageReportOfViews(head);
  return {
    ...coverageReport,
    blind: coverageReport.blind ?? missingProgramsOf(base.flatMap((each) => each.head().unresolved)),
    baseCoverage: coverageReportOfViews(base).coverage,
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

/** The findings that a change brings or makes worse. Adding an order for a need is never among them. */
export function regressions({ findings }: ReportDiff): Rooted<StoriedFinding>[] {
  const worse = [...findings.changed, ...findings.replaced].filter(
    (change) => worstFirst(change.after, change.before) < 0 && !addsOrder(change),
  );
  return uniqueBy([...findings.new, ...worse.map(({ after }) => after)], ({ id }) => id).sort(worstFirst);
}
