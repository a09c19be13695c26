import { groupBy } from "@/lib/model/collections";
import type { Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { refKey, unitId } from "@/lib/model/ref";
import type { Unresolved } from "@/lib/model/report";
import type { View } from "@/lib/view/view";
import { mergeAlternatives, type Rooted } from "./alternatives";
import { fullName } from "./names";
import { tally, worstFirst } from "./severity";

export type ToldFinding = Rooted<Finding<string>>;

/** The outcome of `check` over all alternatives, which every format prints. */
export interface CheckResult {
  alternatives: View[];
  /** Worst first. */
  findings: ToldFinding[];
  /** Those that the baseline accepts. */
  baselined: ToldFinding[];
  ignored: { finding: Finding<string>; reason: string }[];
  unresolved: Rooted<Unresolved>[];
}

function perRoot<Item>(alternatives: View[], itemsOf: (alternative: View) => Item[]) {
  return alternatives.map((alternative) => ({ root: alternative.head().root, items: itemsOf(alternative) }));
}

/** The alternatives, as the JSON formats list them. */
export function rootsOf(alternatives: View[]) {
  return alternatives.map((each) => each.head()).map(({ root, live, argocd }) => ({ name: root, live, argocd }));
}

export function unresolvedOf(alternatives: View[]): Rooted<Unresolved>[] {
  return mergeAlternatives(
    perRoot(alternatives, (each) => each.head().unresolved),
    ({ unit, reason }) => `${unit ? unitId(unit) : ""} ${reason}`,
  );
}

export function unresolvedSentence({ unit, reason, hint }: Unresolved): string {
  const closed = (text: string) => text.replace(/[^.!?]$/, "$&.");
  return `${unit ? `${fullName(unit)}: ` : ""}${closed(reason)}${hint ? ` ${hint.startsWith("--") ? "Pass " : ""}${closed(hint)}` : ""}`;
}

export function checkResult(alternatives: View[], isAccepted: (finding: Finding<string>) => boolean): CheckResult {
  const findings = mergeAlternatives(
    perRoot(alternatives, (each) => each.findings().findings),
    ({ id }) => id,
    (first, second) => (worstFirst(first, second) <= 0 ? first : second),
  ).sort(worstFirst);
  return {
    alternatives,
    findings: findings.filter((finding) => !isAccepted(finding)),
    baselined: findings.filter(isAccepted),
    ignored: mergeAlternatives(
      perRoot(alternatives, (each) => each.findings().ignored),
      ({ finding }) => finding.id,
    ),
    unresolved: unresolvedOf(alternatives),
  };
}

/** Findings that share a cause, the leading one first. */
export function groupByStory(findings: ToldFinding[], alternatives: View[]): [ToldFinding, ...ToldFinding[]][] {
  const told = new Map<string, { story: string; rank: number }>();
  for (const { id: story, findings: ids } of alternatives.flatMap((alternative) => alternative.stories()))
    for (const id of ids) if (!told.has(id)) told.set(id, { story, rank: told.size });
  const rankOf = ({ id }: ToldFinding) => told.get(id)?.rank ?? told.size;
  const ranked = findings.toSorted((a, b) => worstFirst(a, b) || rankOf(a) - rankOf(b));
  return [...groupBy(ranked, ({ id }) => told.get(id)?.story ?? id).values()];
}

/** "1 error, 2 notes; 3 in the baseline". */
export function summaryOf({ findings, baselined, ignored, unresolved }: CheckResult): string {
  return [
    tally(findings),
    baselined.length > 0 && `${baselined.length} in the baseline`,
    ignored.length > 0 && `${ignored.length} ignored`,
    unresolved.length > 0 && `${countOf(unresolved.length, "part")} not read`,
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
  const state = heads.some(({ live }) => live) ? `the live state in ${origins.join(", ")}` : "a fresh cluster";
  return [
    `Judged ${state}${versions.length > 0 ? `, with Argo CD ${versions.join(", ")}` : ""}.`,
    ...(roots.length === 1 ? [`Root: ${roots[0] === "." ? "the whole folder" : roots.join()}.`] : []),
    ...(roots.length > 1
      ? [`${roots.length} roots, each analysed apart (--root picks one): ${roots.join(", ")}.`]
      : []),
  ];
}

export function checkJson({ alternatives, findings, baselined, ignored, unresolved }: CheckResult) {
  return {
    schemaVersion: 1,
    roots: rootsOf(alternatives),
    findings,
    resources: mergeAlternatives(
      perRoot(alternatives, (each) => each.resources()),
      ({ unit, ref }) => `${unitId(unit)} ${refKey(ref)}`,
    ),
    unresolved,
    baselined,
    ignored,
  };
}
