/* What a patch did, from the analyses of the tree before and after it. */
import { worstFirst } from "@/lib/model/severity";
import { byIdentity, groupBy, uniqueBy } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import { describeRef, type Ref, refKey } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { Report } from "@/lib/model/report";
import type { Resource } from "@/lib/model/unit";

/** Of one alternative root. */
export interface Analysis {
  estate: Estate;
  report: Report;
}

export interface Open extends Analysis {
  finding: Finding;
}

/** Something that was read before a patch, and is not after it. */
export interface Loss {
  about: Ref[];
  /** Completes "it would …". */
  effect: string;
}

function namesake(analysis: Analysis, others: Analysis[]): Analysis | undefined {
  return others.length === 1 ? others[0] : others.find(({ report }) => report.root === analysis.report.root);
}

export const worstOpenFirst = (a: Open, b: Open) => worstFirst(a.finding, b.finding);

/** Each finding under every root that has it. Both the ids and the roots come worst first. */
export const findingsById = byIdentity((analyses: Analysis[]) =>
  groupBy(
    analyses
      .flatMap((analysis) => analysis.report.findings.map((finding): Open => ({ ...analysis, finding })))
      .sort(worstOpenFirst),
    ({ finding }) => finding.id,
  ),
);

/** The findings that are new or worse under any root. Worst first. */
export function gained(before: Analysis[], after: Analysis[]): Open[] {
  const open = after.flatMap((analysis) => {
    const earlier = new Map(namesake(analysis, before)?.report.findings.map((finding) => [finding.id, finding]));
    const isGained = (finding: Finding) => {
      const was = earlier.get(finding.id);
      return !was || worstFirst(finding, was) < 0;
    };
    return analysis.report.findings.filter(isGained).map((finding) => ({ ...analysis, finding }));
  });
  return uniqueBy(open.sort(worstOpenFirst), ({ finding }) => finding.id);
}

/** The units that the other analysis lacks or has otherwise. An untouched unit keeps its identity. */
function changedUnits({ estate }: Analysis, other: Analysis): RenderedUnit[] {
  const same = new Set(other.estate.rendering?.units);
  return estate.rendering?.units.filter((unit) => !same.has(unit)) ?? [];
}

function changedResources(analysis: Analysis, other: Analysis): { ref: Ref; unit: Ref }[] {
  const changed = new Set(changedUnits(analysis, other).map(({ ref }) => refKey(ref)));
  const plans = analysis.report.plan().filter(({ ref }) => changed.has(refKey(ref)));
  return plans.flatMap(({ ref: unit, waves }) =>
    waves.flatMap(({ resources }) => resources.map((ref) => ({ ref, unit }))),
  );
}

function unreadUnits(analysis: Analysis, patched: Analysis): Loss[] {
  const byUnit = ({ report }: Analysis) => groupBy(report.unresolved, ({ unit }) => unit && refKey(unit));
  const before = byUnit(analysis);
  return [...byUnit(patched)]
    .filter(([key, parts]) => parts.length > (before.get(key)?.length ?? 0))
    .map(([, [{ unit }]]) => ({
      about: unit ? [unit] : [],
      effect: `leave ${unit ? describeRef(unit) : "a root"} unread`,
    }));
}

/** A finding also vanishes when its subject does, or can no longer be read. That is no fix. */
export function lossesOf(before: Analysis[], after: Analysis[]): Loss[] {
  return before.flatMap((analysis): Loss[] => {
    const patched = namesake(analysis, after);
    if (!patched) return [{ about: [], effect: `take away the root ${analysis.report.root}` }];
    if (patched === analysis) return [];
    const kept = new Set(changedResources(patched, analysis).map(({ ref }) => refKey(ref)));
    const dropped = changedResources(analysis, patched)
      .filter(({ ref }) => !kept.has(refKey(ref)))
      .map(({ ref, unit }) => ({ about: [ref, unit], effect: `take ${describeRef(ref)} out of ${describeRef(unit)}` }));
    return [...unreadUnits(analysis, patched), ...dropped];
  });
}

const manifestsByName = byIdentity((analyses: Analysis[]) =>
  groupBy(
    analyses.flatMap(({ estate }) => estate.rendering?.units ?? []).flatMap(({ manifests }) => manifests),
    ({ object }) => `${object.kind}/${object.metadata.name}`,
  ),
);

/** Whether an object that has moved to another unit is still the same. */
export function rendersAlike({ ref, object: wanted }: Resource, after: Analysis[]): boolean {
  const content = ({ metadata, ...rest }: NonNullable<Resource["object"]>) =>
    JSON.stringify([rest, metadata.name, metadata.labels, metadata.annotations]);
  const namesakes = manifestsByName(after).get(`${ref.kind}/${ref.name}`) ?? [];
  return wanted !== undefined && namesakes.some(({ object }) => content(object) === content(wanted));
}
