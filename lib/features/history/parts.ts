import { compareText, memoize, once } from "@/lib/base/collections";
import type { Seen } from "@/lib/model/estate";
import type { Finding, Story } from "@/lib/model/finding";
import { durationText } from "@/lib/model/message";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { Report, ReportHead, UnitDetail, UnitSummary, Unresolved } from "@/lib/model/report";
import { holdsEveryWord, searchWords } from "@/lib/model/search-words";

/*
 * A Report is recorded in parts, each with a history of its own. They hold the model as it is before `view`, so a
 * change to the model that is not an added, optional field needs a new format version and a conversion here.
 */

export const PART = { overview: "overview", plan: "plan", seen: "seen", unit: (id: string) => `unit ${id}` };

interface Overview extends Pick<Report, "findings" | "ignored"> {
  head: Omit<ReportHead, "now">;
  stories: Story[];
  units: UnitSummary[];
}

/** Its summary, findings and stories are the overview's. */
type UnitPart = Pick<UnitDetail, "nodes" | "outside" | "needs" | "unresolved"> &
  Record<"findings" | "stories", string[]>;

type PlanPart = { plan: ReturnType<Report["plan"]>; healthChecks: ReturnType<Report["healthChecks"]> };

type Entries<Table> = Table extends ReadonlyMap<infer Key, infer Value> ? (Value & { id: Key })[] : never;
type SeenPart = { [Name in keyof Seen]: Entries<Seen[Name]> };

export function overviewPart(report: Report): Overview {
  const { live, root, repository, argocd, clusters, assumptions, unresolved, findings, ignored } = report;
  const head = { live, root, repository, argocd, clusters, assumptions, unresolved };
  return { head, findings, ignored, stories: report.stories(), units: report.units() };
}

export const planPart = (report: Report): PlanPart => ({ plan: report.plan(), healthChecks: report.healthChecks() });

export function unitPart({ nodes, outside, needs, unresolved, findings, stories }: UnitDetail): UnitPart {
  const ids = (items: (Finding | Story)[]) => items.map(({ id }) => id);
  return { nodes, outside, needs, unresolved, findings: ids(findings), stories: ids(stories) };
}

export function seenPart({ earlyWaves, readyOperators }: Seen): SeenPart {
  return {
    earlyWaves: [...earlyWaves.values()],
    readyOperators: [...readyOperators].map(([id, operator]) => ({ id, ...operator })),
  };
}

export function seenFrom(part: unknown): Seen {
  const { earlyWaves, readyOperators } = part as SeenPart;
  return {
    earlyWaves: new Map(earlyWaves.map((wave) => [wave.id, wave])),
    readyOperators: new Map(readyOperators.map(({ id, ...operator }) => [id, operator])),
  };
}

export interface RecordedPart {
  value: unknown;
  /** Set when it had changed by the moment asked for, and recording had not caught up: how old this value is. */
  ageMs?: number;
}

const NOT_RECORDED: UnitPart = { nodes: [], outside: [], needs: [], unresolved: [], findings: [], stories: [] };
const MOST_HITS = 500;

function caveatsOf(part: RecordedPart | undefined, unit: Ref): Unresolved[] {
  if (!part) return [{ unit, reason: "Its resources had not been recorded yet at this moment." }];
  if (part.ageMs === undefined) return [];
  const age = durationText(Math.max(part.ageMs, 1000));
  return [{ unit, reason: `Its resources are shown as they were ${age} earlier: recording was catching up.` }];
}

function search(
  report: Report,
  query: string,
  limit: number,
  within: (unit: string) => boolean,
): ReturnType<Report["search"]> {
  const words = searchWords(query);
  if (words.length === 0) return [];
  const matches = (ref: Ref) => holdsEveryWord(ref, words);
  const byUnit = (a: { unit: string }, b: { unit: string }) => compareText(a.unit, b.unit);
  const units = report
    .units()
    .flatMap(({ id, ref }) => (within(id) && matches(ref) ? { ref, unit: id } : []))
    .sort(byUnit);
  const resources = report
    .plan()
    .filter(({ ref }) => within(unitId(ref)))
    .flatMap(({ ref: unit, waves }) =>
      waves.flatMap((wave) => wave.resources.filter(matches).map((ref) => ({ ref, unit: unitId(unit) }))),
    );
  const nodes = resources
    .sort(byUnit)
    .slice(0, Math.min(limit, MOST_HITS))
    .flatMap(({ ref, unit }) => {
      const node = report
        .detail(unit)
        ?.nodes.find((each) => each.ref.name === ref.name && refKey(each.ref) === refKey(ref));
      return node && !node.child ? { ref, unit, node: node.id } : [];
    });
  return [...units, ...nodes].slice(0, limit);
}

/** The Report of a recorded moment. Manifests are not recorded, nor what only commands and fixes read. */
export function replayedReport(now: number, read: (key: string) => RecordedPart | undefined): Report | undefined {
  const overview = read(PART.overview)?.value as Overview | undefined;
  if (!overview) return undefined;
  const { head, findings, ignored, stories, units } = overview;
  const plan = once(() => read(PART.plan)?.value as PlanPart | undefined);
  const byId = <Item extends { id: string }>(items: Item[]) =>
    once(() => new Map(items.map((item) => [item.id, item])));
  const [findingById, storyById, unitById] = [byId(findings), byId(stories), byId(units)];
  const report: Report = {
    ...head,
    now,
    findings,
    ignored,
    stories: () => stories,
    units: () => units,
    detail: memoize((id: string) => {
      const unit = unitById().get(id);
      if (!unit) return undefined;
      const recorded = read(PART.unit(id));
      const part = (recorded?.value as UnitPart | undefined) ?? NOT_RECORDED;
      return {
        ...part,
        unit,
        findings: part.findings.flatMap((finding) => findingById().get(finding) ?? []),
        stories: part.stories.flatMap((story) => storyById().get(story) ?? []),
        unresolved: [...caveatsOf(recorded, unit.ref), ...part.unresolved],
      };
    }),
    plan: () => plan()?.plan ?? [],
    healthChecks: () => plan()?.healthChecks ?? [],
    search: (query, limit, within = () => true) => search(report, query, limit, within),
    resources: () => [],
    problems: () => [],
    operators: () => [],
    objects: () => ({}),
  };
  return report;
}
