import { groupBy, uniqueBy } from "@/lib/base/collections";
import { reportedWords } from "@/lib/model/names";
import { unitId } from "@/lib/model/ref";
import type { UnitSummary, Unresolved } from "@/lib/model/report";
import { holdsEveryWord, holdsWords, namesOf } from "@/lib/model/search-words";
import { unitMark } from "@/lib/present/layout/unit-mark";
import { ACTUAL_MARKS, markOf, SEVERITY_MARKS, type Mark } from "@/lib/view/marks";
import { byStory, countSuffix } from "@/lib/view/stories";
import type { SearchView } from "@/lib/view/views";
import { shortKind, unitCount, unitName } from "@/lib/view/words";
import type { Parameters } from "@/components/data/use-address";

export interface Result {
  title: string;
  /** On the title's line. */
  hint?: string;
  /** Under the title. */
  says?: string;
  mark?: Mark;
  /** Where it leads, or else what it does. */
  to: [page: string, parameters?: Parameters] | (() => void);
  keepsOpen?: boolean;
}

type Unit = UnitSummary<string>;

function unitHolds(unit: Unit, words: string[]): boolean {
  const { ref, status, reported, project, cluster, namespace, source, sync } = unit;
  const said = [status, reported && reportedWords(reported), sync?.message];
  return holdsWords([namesOf(ref), project, cluster, namespace, source?.file, ...said], words);
}

/** Names come before other matches, and otherwise the worst first. An app's two units of one name are one result. */
export function unitResults(units: readonly Unit[], words: string[]): Result[] {
  const rank = ({ ref }: Unit) => (words.includes(ref.name) ? 0 : holdsEveryWord(ref, words) ? 1 : 2);
  const matches = units.filter((unit) => unitHolds(unit, words)).sort((a, b) => rank(a) - rank(b));
  const appOf = ({ id, parent }: Unit) => (parent && unitName(parent) === unitName(id) ? parent : id);
  return uniqueBy(matches, appOf).map((unit) => ({
    title: unit.ref.name,
    hint: [unit.ref.kind, unit.ref.namespace, unit.ref.cluster, unit.status].filter(Boolean).join(" · "),
    mark: unitMark(unit),
    to: ["/waves", { unit: unit.id }],
  }));
}

export function objectResults(hits: SearchView["hits"]): Result[] {
  return hits
    .filter(({ ref, unit }) => unit !== unitId(ref))
    .map(({ ref, unit, node, says, isRootCause }) => ({
      title: ref.name,
      hint: `${shortKind(ref.kind)}${isRootCause ? ", root cause" : ""} in ${unitName(unit)}`,
      says,
      mark: isRootCause ? ACTUAL_MARKS.failed : undefined,
      to: ["/waves", { unit, node }],
    }));
}

export function findingResults(findings: SearchView["findings"]): Result[] {
  return byStory(findings).map((story) => {
    const [{ id, message, rule, severity }] = story;
    return {
      title: message,
      says: rule + countSuffix(story),
      mark: SEVERITY_MARKS[severity],
      to: ["/findings", { finding: id }],
    };
  });
}

export function unreadResults(unresolved: readonly Unresolved[], words: string[], query: string): Result[] {
  const matches = unresolved.filter(({ reason, hint }) => words.length > 0 && holdsWords([reason, hint], words));
  return [...groupBy(matches, ({ reason }) => reason)].map(([reason, [{ unit }, ...others]]) => ({
    title: reason,
    hint: others.length > 0 ? unitCount(others.length + 1) : unit?.name,
    mark: markOf("unknown", "unread"),
    to: ["/findings", { severity: "unread", find: query }],
  }));
}
