/* What a patch did, from the analyses of the tree before and after it. */
import { worstFirst } from "@/lib/format/severity";
import { uniqueBy } from "@/lib/model/collections";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import { refKey } from "@/lib/model/ref";
import type { Manifest, RenderedUnit } from "@/lib/model/rendering";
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

function namesake(analysis: Analysis, others: Analysis[]): Analysis | undefined {
  return others.length === 1 ? others[0] : others.find(({ report }) => report.root === analysis.report.root);
}

/** The finding `id` if it is still there, and all that are new or worse under any root. Worst first. */
export function stillOpen(id: string, before: Analysis[], after: Analysis[]): Open[] {
  const open = after.flatMap((analysis) => {
    const earlier = new Map(namesake(analysis, before)?.report.findings.map((finding) => [finding.id, finding]));
    const isOpen = (finding: Finding) => {
      const was = earlier.get(finding.id);
      return finding.id === id || !was || worstFirst(finding, was) < 0;
    };
    return analysis.report.findings.filter(isOpen).map((finding) => ({ ...analysis, finding }));
  });
  return uniqueBy(
    open.sort((a, b) => worstFirst(a.finding, b.finding)),
    ({ finding }) => finding.id,
  );
}

/** The units that the other analysis lacks or has otherwise. An untouched unit keeps its identity. */
function changedUnits({ estate }: Analysis, other: Analysis): RenderedUnit[] {
  const same = new Set(other.estate.rendering?.units);
  return estate.rendering?.units.filter((unit) => !same.has(unit)) ?? [];
}

function resourceKeys(analysis: Analysis, other: Analysis): Set<string> {
  const changed = new Set(changedUnits(analysis, other).map(({ ref }) => refKey(ref)));
  const plans = analysis.report.plan().filter(({ ref }) => changed.has(refKey(ref)));
  return new Set(plans.flatMap(({ waves }) => waves.flatMap(({ resources }) => resources.map(refKey))));
}

function rendersAlike(resource: Resource, after: Analysis[]): boolean {
  const content = ({ metadata, ...rest }: NonNullable<Resource["object"]>) =>
    JSON.stringify([rest, metadata.name, metadata.labels, metadata.annotations]);
  const wanted = resource.object && content(resource.object);
  const isIt = ({ object }: Manifest) =>
    object.kind === resource.ref.kind && object.metadata.name === resource.ref.name && content(object) === wanted;
  return after.flatMap(({ estate }) => estate.rendering?.units ?? []).some(({ manifests }) => manifests.some(isIt));
}

/** A finding also vanishes when its subject does, or can no longer be read. That is no fix. */
export function losesSomething(before: Analysis[], after: Analysis[], moved: Resource[] = []): boolean {
  const shrinks = (analysis: Analysis) => {
    const patched = namesake(analysis, after);
    if (!patched || patched.report.unresolved.length > analysis.report.unresolved.length) return true;
    const kept = resourceKeys(patched, analysis);
    return [...resourceKeys(analysis, patched)].some((key) => !kept.has(key));
  };
  return before.some(shrinks) || !moved.every((resource) => rendersAlike(resource, after));
}
