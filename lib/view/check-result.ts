import type { StoriedFinding } from "./views";
import type { Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { refKey, unitId } from "@/lib/model/ref";
import type { Unresolved } from "@/lib/model/report";
import { coverageOf, missingProgramsOf, unreadCount } from "@/lib/analysis/report/coverage";
import type { View } from "./view";
import { mergeAlternatives, type Rooted } from "./alternatives";
import { changeSummaryOf, type ChangeSummary } from "./change-summary";
import { type CoverageReport, coverageJson, coverageReportOf } from "./coverage";
import { listSome } from "@/lib/model/names";
import { tally, worstFirst } from "@/lib/model/severity";
import { byStory } from "./stories";

export type ReportedFinding = Rooted<StoriedFinding>;

/** The outcome of `check` over all alternatives, which every format prints. */
export interface CheckResult {
  alternatives: View[];
  /** Worst first. */
  findings: ReportedFinding[];
  /** The findings that the baseline accepts. */
  baselined: ReportedFinding[];
  ignored: { finding: Finding<string>; reason: string }[];
  unresolved: Rooted<Unresolved>[];
  coverageReport: CoverageReport;
  /** Set when a change or a teardown was judged. */
  change?: ChangeSummary;
}

function perRoot<Item>(alternatives: View[], itemsOf: (alternative: View) => Item[]) {
  return alternatives.map((alternative) => ({ root: alternative.head().root, items: itemsOf(alternative) }));
}

/** The alternatives, as the JSON formats list them. */
export function rootsOf(alternatives: View[]) {
  return alternatives.map((each) => {
    const { root, live, argocd } = each.head();
    return { name: root, live, argocd, coverage: coverageOf(each.units()) };
  });
}

export function unresolvedOf(alternatives: View[]): Rooted<Unresolved>[] {
  return mergeAlternatives(
    perRoot(alternatives, (each) => each.head().unresolved),
    ({ unit, reason }) => `${unit ? unitId(unit) : ""} ${reason}`,
  );
}

export function coverageReportOfViews(alternatives: View[]): CoverageReport {
  const coverageReport = coverageReportOf(alternatives.map((each) => ({ ...each.head(), units: each.units() })));
  // A cluster with no unit may still have operators, which are judged all the same.
  const hasOnlyOperators = coverageReport.coverage.units === 0 && alternatives.some((each) => each.operatorCount() > 0);
  return hasOnlyOperators
    ? { ...coverageReport, blind: missingProgramsOf(unresolvedOf(alternatives)) }
    : coverageReport;
}

export function checkResult(alternatives: View[], isAccepted: (finding: Finding<string>) => boolean): CheckResult {
  const findings = mergeAlternatives(
    perRoot(alternatives, (each) => each.findings().findings),
    ({ id }) => id,
    (first, second) => (worstFirst(first, second) <= 0 ? first : second),
  ).sort(worstFirst);
  const reported = findings.filter((finding) => !isAccepted(finding));
  return {
    alternatives,
    change: changeSummaryOf(alternatives, reported),
    findings: reported,
    baselined: findings.filter(isAccepted),
    ignored: mergeAlternatives(
      perRoot(alternatives, (each) => each.findings().ignored),
      ({ finding }) => finding.id,
    ),
    unresolved: unresolvedOf(alternatives),
    coverageReport: coverageReportOfViews(alternatives),
  };
}

/** The findings of each story, the leading one first. */
export function groupByStory(
  findings: ReportedFinding[],
  alternatives: View[],
): [ReportedFinding, ...ReportedFinding[]][] {
  const ranks = new Map<string, number>();
  for (const story of alternatives.flatMap((alternative) => alternative.stories()))
    for (const id of story.findings) if (!ranks.has(id)) ranks.set(id, ranks.size);
  const rankOf = ({ id }: ReportedFinding) => ranks.get(id) ?? ranks.size;
  return byStory(findings.toSorted((a, b) => worstFirst(a, b) || rankOf(a) - rankOf(b)));
}

/** "20 warnings, 2 notes; 1 thing to do; 3 in the baseline". */
export function summaryOf({ findings, baselined, ignored, coverageReport }: CheckResult): string {
  const faults = findings.filter(({ severity }) => severity !== "note");
  const stories = byStory(faults).length;
  const unread = unreadCount(coverageReport.coverage);
  return [
    coverageReport.blind && faults.length === 0 ? "no verdict, since too little was read" : tally(findings),
    stories < faults.length && `${countOf(stories, "thing")} to do`,
    baselined.length > 0 && `${baselined.length} in the baseline`,
    ignored.length > 0 && `${ignored.length} ignored`,
    unread > 0 && `${countOf(unread, "unit")} not read`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** What was judged, as sentences. */
export function scopeOf(alternatives: View[]): string[] {
  const heads = alternatives.map((each) => each.head());
  const distinct = (values: (string | undefined)[]) => [...new Set(values.filter((value) => value !== undefined))];
  const roots = distinct(heads.map(({ root }) => root));
  const origins = distinct(heads.flatMap(({ clusters }) => clusters.map(({ origin }) => origin)));
  const versions = distinct(heads.map(({ argocd }) => argocd && `${argocd.version} (${argocd.from})`));
  const live = heads.some((head) => head.live) ? `the live state in ${origins.join(", ")}` : undefined;
  const when = alternatives[0]?.change()?.when;
  const state = when
    ? `${when === "change" ? "the change to" : "a teardown of"} ${live ?? "a converged cluster"}`
    : (live ?? "a fresh cluster");
  return [
    `Judged ${state}${versions.length > 0 ? `, with Argo CD ${versions.join(", ")}` : ""}.`,
    ...(roots.length === 1 ? [`Root: ${roots[0] === "." ? "the whole folder" : roots.join()}.`] : []),
    ...(roots.length > 1
      ? [`${roots.length} roots, each analysed apart (--root picks one): ${listSome(roots, 8)}.`]
      : []),
  ];
}

/** With live state: every unit, worst first. */
export function liveUnitsOf(alternatives: View[]) {
  return mergeAlternatives(
    perRoot(alternatives, (each) => (each.head().live && !each.change() ? each.units() : [])),
    ({ id }) => id,
  );
}

export function checkJson({
  alternatives,
  findings,
  baselined,
  ignored,
  unresolved,
  coverageReport,
  change,
}: CheckResult) {
  return {
    schemaVersion: 1,
    roots: rootsOf(alternatives),
    findings,
    units: liveUnitsOf(alternatives).map(({ ref, state, status, reported }) => ({ ref, state, status, reported })),
    change,
    resources: mergeAlternatives(
      perRoot(alternatives, (each) => each.resources()),
      ({ unit, ref }) => `${unitId(unit)} ${refKey(ref)}`,
    ),
    unresolved,
    ...coverageJson(coverageReport),
    baselined,
    ignored,
  };
}
