import { groupBy, uniqueBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import { type Ref, unitId } from "@/lib/model/ref";
import type { UnitCoverage, UnitSummary, Unresolved } from "@/lib/model/report";
import {
  asSentence,
  blindnessOf,
  coverageOf,
  hintSentence,
  isUnread,
  unreadCount,
} from "@/lib/analysis/report/coverage";
import { fullName, listSome } from "@/lib/model/names";

/** What one step would make readable. */
export interface Cure {
  cure: string;
  /** The units that count as not read. One that several roots hold is listed for each. */
  units: Ref[];
  /** The unread parts, even those that cost no whole unit, such as a file of values. */
  parts: Unresolved[];
}

/** How much a run saw, as every command and page tells it. */
export interface CoverageReport {
  coverage: UnitCoverage;
  /** The cure for most units comes first. */
  notRead: Cure[];
  /** What was taken for granted in order to read the repository. */
  assumptions: string[];
  /** Why the run cannot pass, whatever it found. */
  blind?: string;
}

/** One alternative root. */
export interface Seen {
  units: readonly UnitSummary<string>[];
  unresolved: readonly Unresolved[];
  assumptions?: readonly string[];
}

const FLAG_CURES: Record<string, string> = {
  "--chart": "Pass a local copy of each chart with --chart NAME=PATH.",
  "--repo": "Pass a local copy of each repository with --repo URL=PATH.",
  "--root": "Name each root with --root, and a chart's values with --values.",
  "--allow-host": "Allow each host with --allow-host HOST.",
};

function cureOf({ missingProgram, reason, hint }: Unresolved): string {
  if (missingProgram) return `Install ${missingProgram}.`;
  if (reason.includes("while offline")) return "Run without --offline, or pass local copies.";
  if (!hint) return "Wavegate knows no cure.";
  return FLAG_CURES[hint.split(" ")[0] ?? ""] ?? hintSentence(hint);
}

/** Each unit that was not read counts once, under the cure of its first unread part. */
function curesIn({ units, unresolved }: Seen): Cure[] {
  const parts = unresolved.filter(({ standIn }) => !standIn);
  const byUnit = groupBy(parts, ({ unit }) => unit && unitId(unit));
  const cureOfUnit = ({ id, reading }: UnitSummary<string>) => {
    if (reading === "broken") return "Mend what render-failed reports.";
    const own = byUnit.get(id);
    const part = own?.find(({ minor }) => !minor) ?? own?.[0];
    return part ? cureOf(part) : "Pass the repository that defines what each one applies.";
  };
  return [
    ...units.filter(isUnread).map((unit) => ({ cure: cureOfUnit(unit), units: [unit.ref], parts: [] })),
    ...parts.map((part) => ({ cure: cureOf(part), units: [], parts: [part] })),
  ];
}

export function coverageReportOf(alternatives: readonly Seen[]): CoverageReport {
  const coverage = coverageOf(alternatives.flatMap(({ units }) => units));
  const notRead = [...groupBy(alternatives.flatMap(curesIn), ({ cure }) => cure)].map(([cure, group]) => ({
    cure,
    units: group.flatMap(({ units }) => units),
    parts: uniqueBy(
      group.flatMap(({ parts }) => parts),
      unresolvedSentence,
    ),
  }));
  return {
    coverage,
    notRead: notRead.sort((a, b) => b.units.length - a.units.length || b.parts.length - a.parts.length),
    assumptions: [...new Set(alternatives.flatMap(({ assumptions = [] }) => assumptions))],
    blind: blindnessOf(
      coverage,
      alternatives.flatMap(({ unresolved }) => unresolved),
    ),
  };
}

/** The fields that every JSON format has. The parts are under `unresolved`. */
export function coverageJson({ coverage, notRead, assumptions, blind }: CoverageReport) {
  const cures = notRead.filter(({ units }) => units.length > 0).map(({ cure, units }) => ({ cure, units }));
  return { coverage, notRead: cures, assumptions, blind };
}

/** "145 units: 78 read, 20 judged from the catalog, 47 not read". */
export function coverageText(coverage: UnitCoverage): string {
  const { units, read, fromCatalog } = coverage;
  return `${countOf(units, "unit")}: ${read} read, ${fromCatalog} judged from the catalog, ${unreadCount(coverage)} not read`;
}

/** "45 units: Run without --offline." */
export function cureText({ cure, units, parts }: Cure): string {
  return `${units.length > 0 ? countOf(units.length, "unit") : countOf(parts.length, "part")}: ${cure}`;
}

export function unresolvedSentence({ unit, reason, hint }: Unresolved): string {
  return `${unit ? `${fullName(unit)}: ` : ""}${asSentence(reason)}${hint ? ` ${hintSentence(hint)}` : ""}`;
}

/** A line for each reason behind a cure, the most common first, with up to `named` of its units. */
export function reasonLines({ cure, units, parts }: Cure, named: number): string[] {
  const names = (refs: Ref[]) => listSome([...new Set(refs.map(fullName))], named);
  if (parts.length === 0) return [names(units)];
  return [...groupBy(parts, ({ reason, hint }) => `${reason}\n${hint}`).values()]
    .sort((a, b) => b.length - a.length)
    .map((group) => {
      const [{ reason, hint }] = group;
      const whose = names(group.flatMap(({ unit }) => unit ?? []));
      const cause = unresolvedSentence({ reason, hint: hint && hintSentence(hint) !== cure ? hint : undefined });
      return whose ? `${whose}: ${cause}` : cause;
    });
}

/** All of it as plain sentences, for formats that have no layout. */
export function coverageSentences({ coverage, notRead, assumptions }: CoverageReport): string[] {
  return [
    `Coverage of ${coverageText(coverage)}.`,
    ...notRead.map((cure) => `Not read, ${cureText(cure)}`),
    ...assumptions.map((sentence) => `Assumed: ${sentence}`),
  ];
}
