/** Searches a View, never the Report behind it, so a viewer finds only what their pages say. */
import { uniqueBy } from "@/lib/base/collections";
import type { Finding } from "@/lib/model/finding";
import type { Evidence } from "@/lib/model/health";
import { refKey, unitId } from "@/lib/model/ref";
import type { NodeReport } from "@/lib/model/report";
import { holdsEveryWord, holdsWords, namesOf, searchWords } from "@/lib/model/search-words";
import { findingHolds } from "./finding-words";
import type { View } from "./view";
import type { SearchHit, SearchView } from "./views";
import { deepestFault } from "./words";

/** A unit's details are made on request, so only those of the worst units are, up to this many resources. */
const RESOURCES_OPENED = 5_000;

type Place = Pick<SearchHit, "unit" | "node">;

function evidenceHits(evidence: readonly Evidence<string>[], place: Place, words: string[]): SearchHit[] {
  const root = deepestFault(evidence)?.step;
  return evidence.flatMap((step) => {
    const { ref, summary, state, events = [] } = step;
    const said = [summary, ...events.map(({ reason, message }) => `${reason}: ${message}`)];
    const says = said.find((text) => holdsWords([namesOf(ref), text], words));
    const isRootCause = (step === root && state !== "unknown" && evidence.length > 1) || undefined;
    return says === undefined ? [] : { ref, ...place, says, isRootCause };
  });
}

function nodeHits(node: NodeReport<string>, words: string[]): SearchHit[] {
  const { id, ref, unit, child, actual, believed, result, source, provides = [], inferred } = node;
  if (child) return [];
  const said = [inferred, result?.message, believed?.message, actual?.notice, source?.file, ...provides];
  const says = holdsEveryWord(ref, words) ? inferred : said.find((text) => holdsWords([namesOf(ref), text], words));
  const own = says === undefined ? [] : [{ ref, unit, node: id, says }];
  return [...evidenceHits(actual?.evidence ?? [], { unit, node: id }, words), ...own];
}

function openedNodes(view: View): NodeReport<string>[] {
  let room = RESOURCES_OPENED;
  return view.units().flatMap(({ id, waves }) => {
    const size = waves.reduce((sum, wave) => sum + wave.size, 1);
    if (size > room) return [];
    room -= size;
    return view.detail(id)?.nodes ?? [];
  });
}

/** What is found by more than a resource's own name: Pods and the like, what they say, and files. */
function explainedHits(view: View, findings: Finding<string>[], words: string[]): SearchHit[] {
  const hits = [
    ...openedNodes(view).flatMap((node) => nodeHits(node, words)),
    ...view
      .stories()
      .flatMap(({ evidence, unit, node }) => (unit ? evidenceHits(evidence, { unit, node }, words) : [])),
    ...findings.flatMap(({ evidence = [], unit }) =>
      unit ? evidenceHits(evidence, { unit: unitId(unit) }, words) : [],
    ),
  ];
  return uniqueBy(hits, ({ ref }) => refKey(ref));
}

export function searchView(view: View, query: string, limit: number): SearchView {
  const words = searchWords(query);
  if (words.length === 0) return { hits: [], findings: [] };
  const all = view.findings();
  const findings = [...all.findings, ...all.ignored.map(({ finding }) => finding)];
  const explained = new Map(explainedHits(view, findings, words).map((hit) => [refKey(hit.ref), hit]));
  const named = view.search(query, limit).map((hit): SearchHit => {
    const { says, isRootCause } = explained.get(refKey(hit.ref)) ?? {};
    explained.delete(refKey(hit.ref));
    return { ...hit, says, isRootCause };
  });
  const rank = ({ ref, unit, isRootCause }: SearchHit) =>
    [unit === unitId(ref), words.includes(ref.name), isRootCause, holdsEveryWord(ref, words), true].findIndex(Boolean);
  return {
    hits: [...named, ...explained.values()].sort((a, b) => rank(a) - rank(b)).slice(0, limit),
    findings: findings
      .filter((finding) => findingHolds(finding, words))
      .slice(0, limit)
      .map(({ id, story, rule, severity, message }) => ({ id, story, rule, severity, message })),
  };
}
