/* What a patch did, from the analyses of the tree before and after it. */
import { worstFirst } from "@/lib/model/severity";
import { byIdentity, groupBy, uniqueBy } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import { describeRef, type Ref, refKey } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { Report } from "@/lib/model/report";
import type { Resource } from "@/lib/model/unit";

/** The estate under one alternative root, and its Report. */
export interface RootAnalysis {
  estate: Estate;
  report: Report;
}

/** A finding that is not fixed yet, with the analysis that has it. */
export interface OpenFinding extends RootAnalysis {
  finding: Finding;
}

/** Something that was read before a patch, and is not after it. */
export interface LostContent {
  about: Ref[];
  /** What the patch does, in words that complete "it would …". */
  effect: string;
}

function sameRootIn(analysis: RootAnalysis, others: RootAnalysis[]): RootAnalysis | undefined {
  return others.length === 1 ? others[0] : others.find(({ report }) => report.root === analysis.report.root);
}

export const worstOpenFirst = (a: OpenFinding, b: OpenFinding) => worstFirst(a.finding, b.finding);

/** For each id, that finding under every root that has it. Both the ids and the roots come worst first. */
export const findingsById = byIdentity((analyses: RootAnalysis[]) =>
  groupBy(
    analyses
      .flatMap((analysis) => analysis.report.findings.map((finding): OpenFinding => ({ ...analysis, finding })))
      .sort(worstOpenFirst),
    ({ finding }) => finding.id,
  ),
);

/** The findings that are new or worse under any root. Worst first. */
export function newOrWorseFindings(before: RootAnalysis[], after: RootAnalysis[]): OpenFinding[] {
  const open = after.flatMap((analysis) => {
    const earlier = new Map(sameRootIn(analysis, before)?.report.findings.map((finding) => [finding.id, finding]));
    const isNewOrWorse = (finding: Finding) => {
      const was = earlier.get(finding.id);
      return !was || worstFirst(finding, was) < 0;
    };
    return analysis.report.findings.filter(isNewOrWorse).map((finding) => ({ ...analysis, finding }));
  });
  return uniqueBy(open.sort(worstOpenFirst), ({ finding }) => finding.id);
}

/** The units that `other` lacks or renders differently. The renderer reuses the object of an untouched unit. */
function changedUnits({ estate }: RootAnalysis, other: RootAnalysis): RenderedUnit[] {
  const same = new Set(other.estate.rendering?.units);
  return estate.rendering?.units.filter((unit) => !same.has(unit)) ?? [];
}

function changedResources(analysis: RootAnalysis, other: RootAnalysis): { ref: Ref; unit: Ref }[] {
  const changed = new Set(changedUnits(analysis, other).map(({ ref }) => refKey(ref)));
  const plans = analysis.report.plan().filter(({ ref }) => changed.has(refKey(ref)));
  return plans.flatMap(({ ref: unit, waves }) =>
    waves.flatMap(({ resources }) => resources.map((ref) => ({ ref, unit }))),
  );
}

function unreadUnits(analysis: RootAnalysis, patched: RootAnalysis): LostContent[] {
  const byUnit = ({ report }: RootAnalysis) => groupBy(report.unresolved, ({ unit }) => unit && refKey(unit));
  const before = byUnit(analysis);
  return [...byUnit(patched)]
    .filter(([key, parts]) => parts.length > (before.get(key)?.length ?? 0))
    .map(([, [{ unit }]]) => ({
      about: unit ? [unit] : [],
      effect: `leave ${unit ? describeRef(unit) : "a root"} unread`,
    }));
}

/** What a patch removed or made unreadable. A finding that vanishes in this way is not fixed. */
export function lossesOf(before: RootAnalysis[], after: RootAnalysis[]): LostContent[] {
  return before.flatMap((analysis): LostContent[] => {
    const patched = sameRootIn(analysis, after);
    if (!patched) return [{ about: [], effect: `take away the root ${analysis.report.root}` }];
    if (patched === analysis) return [];
    const kept = new Set(changedResources(patched, analysis).map(({ ref }) => refKey(ref)));
    // What the change would only have created was never there to lose, as under a release name that a patch takes back.
    const planned = analysis.report.change?.units.flatMap(({ waves }) => waves.flatMap(({ resources }) => resources));
    for (const { ref, action } of planned ?? []) if (action === "create") kept.add(refKey(ref));
    const dropped = changedResources(analysis, patched)
      .filter(({ ref }) => !kept.has(refKey(ref)))
      .map(({ ref, unit }) => ({ about: [ref, unit], effect: `take ${describeRef(ref)} out of ${describeRef(unit)}` }));
    return [...unreadUnits(analysis, patched), ...dropped];
  });
}

const manifestsByName = byIdentity((analyses: RootAnalysis[]) =>
  groupBy(
    analyses.flatMap(({ estate }) => estate.rendering?.units ?? []).flatMap(({ manifests }) => manifests),
    ({ object }) => `${object.kind}/${object.metadata.name}`,
  ),
);

/** Whether an object that has moved to another unit is still the same. */
export function rendersAlike({ ref, object: wanted }: Resource, after: RootAnalysis[]): boolean {
  const content = ({ metadata, ...rest }: NonNullable<Resource["object"]>) =>
    JSON.stringify([rest, metadata.name, metadata.labels, metadata.annotations]);
  const namesakes = manifestsByName(after).get(`${ref.kind}/${ref.name}`) ?? [];
  return wanted !== undefined && namesakes.some(({ object }) => content(object) === content(wanted));
}
