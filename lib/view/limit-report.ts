import { worstFirst } from "@/lib/analysis/report/unit-summary";
import { addTo, byIdentity, compareText, groupBy, uniqueBy } from "@/lib/base/collections";
import { isSameData, isSameList } from "@/lib/base/same-data";
import type { Finding } from "@/lib/model/finding";
import { KIND } from "@/lib/model/kinds";
import { clusterOf, kindKey, unitId, type Ref } from "@/lib/model/ref";
import type { ClusterSummary, Report, UnitDetail, UnitPlan, UnitSummary } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";
import { limitChecks } from "./limit-checks";
import { limitFinding, worstFindingFirst, worstStoryFirst } from "./limit-findings";
import { partSummary } from "./limit-parts";
import { countsOf, limitDetail, limitHeadline, limitSummary, limitUnresolved } from "./limit-units";
import { maskedObject, maskedText } from "./mask";
import { remainingOf, type Remaining } from "./remaining";
import type { Grant } from "./scope";
import { textConverter, type TextConverter } from "./to-text";
import { sightOf, Visibility, type Sight } from "./visibility";

/** A unit's limited summary, with the inputs besides the unit that it was made from. */
interface LimitedSummary {
  related: readonly Finding[];
  summary: UnitSummary;
}

/** What depends only on which units hold what, and so outlasts changes of status. */
function limitStructure(sight: Sight, wholePlan: UnitPlan[]) {
  const visible = new Visibility(sight, wholePlan);
  const hiddenUnits = new Set(wholePlan.map(({ ref }) => unitId(ref)).filter((id) => !visible.unit(id)));
  const plan: UnitPlan[] = [];
  const hiddenChildren = new Map<string, Map<string, number>>();
  const kinds = new Map<string, number>();
  for (const { ref, waves } of wholePlan) {
    if (!visible.ref(ref) && !visible.part(unitId(ref))) continue;
    const own = waves.map((wave) => ({
      ...wave,
      resources: wave.resources.filter((resource) => !hiddenUnits.has(unitId(resource))),
    }));
    plan.push({ ref, waves: own });
    const hiddenIn = (resources: Ref[]) => resources.filter((resource) => hiddenUnits.has(unitId(resource))).length;
    hiddenChildren.set(unitId(ref), new Map(waves.map((wave) => [waveId(wave), hiddenIn(wave.resources)])));
    for (const kind of own.flatMap((wave) => wave.resources.map(kindKey))) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  }
  return {
    wholePlan,
    neighbours: sight.neighbours,
    visible,
    plan,
    kinds,
    hiddenChildren,
    converter: textConverter((message) => maskedText(message, visible)),
    summaries: new WeakMap<UnitSummary, LimitedSummary>(),
    finding: byIdentity((finding: Finding) => limitFinding(finding, visible)),
  };
}

type Structure = ReturnType<typeof limitStructure>;

const structures = new WeakMap<readonly Grant[], Structure>();

const isSameSet = (a: ReadonlySet<string>, b: ReadonlySet<string>) =>
  a.size === b.size && [...a].every((id) => b.has(id));

function structureFor(grants: readonly Grant[], sight: Sight, plan: UnitPlan[]): Structure {
  const last = structures.get(grants);
  // A unit's project and namespaces are structure too, so they cannot change while the plan stays.
  const structure =
    last?.wholePlan === plan && isSameSet(last.neighbours, sight.neighbours) ? last : limitStructure(sight, plan);
  structures.set(grants, structure);
  return structure;
}

/** An unchanged summary keeps its identity, so that its texts are not masked and compared again on every change. */
function summaryFor(unit: UnitSummary, related: readonly Finding[], structure: Structure, remaining: Remaining) {
  const headline = limitHeadline(unit.headline, remaining);
  const last = structure.summaries.get(unit);
  if (last && isSameList(last.related, related) && isSameData(last.summary.headline, headline)) return last.summary;
  const summary = limitSummary({ ...unit, headline }, related, structure.hiddenChildren.get(unit.id), remaining);
  structure.summaries.set(unit, { related, summary });
  return summary;
}

function limitClusters(
  clusters: ClusterSummary[],
  units: readonly UnitSummary[],
  { kinds }: Structure,
): ClusterSummary[] {
  const used = new Set(units.flatMap((unit) => [unit.cluster, clusterOf(unit.ref)]));
  // The home cluster's connection tells a viewer with no units whether that can be believed.
  return clusters
    .filter((cluster, index) => used.has(cluster.id) || (index === 0 && !used.size && cluster.connection))
    .map(({ id, connection, gaps }) => ({
      id,
      connection: connection && { state: connection.state, since: connection.since },
      gaps: gaps
        .filter(({ kind }) => kinds.has(kind) || units.some((unit) => kindKey(unit.ref) === kind))
        .map(({ kind, coverage }) => ({ kind, coverage: { state: coverage.state, since: coverage.since } })),
    }));
}

/** The findings about each unit: its own, and those about now whose cause it holds. */
function findingsByUnit(findings: readonly Finding[]): Map<string, Finding[]> {
  const byUnit = new Map<string, Finding[]>();
  for (const finding of findings) {
    const about = [finding.unit, finding.when === "now" ? finding.causeUnit : undefined];
    for (const id of new Set(about.flatMap((unit) => (unit ? unitId(unit) : [])))) addTo(byUnit, id, finding);
  }
  return byUnit;
}

function summariesOf(
  { granted, parts }: Sight,
  findings: readonly Finding[],
  structure: Structure,
  remaining: Remaining,
) {
  const related = findingsByUnit(findings);
  const own = granted
    .map((unit) => summaryFor(unit, related.get(unit.id) ?? [], structure, remaining))
    .sort(worstFirst);
  const byParent = groupBy(own, ({ parent }) => parent);
  const plans = new Map(parts.length > 0 ? structure.plan.map((plan) => [unitId(plan.ref), plan]) : []);
  const shared = parts.flatMap((unit) => {
    const inside = byParent.get(unit.id);
    return inside ? partSummary(unit, plans.get(unit.id), inside, countsOf(related.get(unit.id) ?? [])) : [];
  });
  return new Map([...own, ...shared].sort(worstFirst).map((unit) => [unit.id, unit]));
}

/** The Report as if the other tenants' units were not there, and the converter that takes their names out of texts. */
export function limitReport(whole: Report, grants: readonly Grant[]): { report: Report; converter: TextConverter } {
  const sight = sightOf(whole, grants);
  const structure = structureFor(grants, sight, whole.plan());
  const { visible, plan } = structure;
  const remaining = remainingOf(whole, visible, structure.finding, structure.converter);
  const findings = [...remaining.shown.values()].sort(worstFindingFirst);
  const units = summariesOf(sight, findings, structure, remaining);
  const detailOf = byIdentity((detail: UnitDetail) => {
    const unit = units.get(detail.unit.id);
    return unit && limitDetail(detail, unit, remaining);
  });
  const detail = (unit: string) => {
    const found = units.has(unit) ? whole.detail(unit) : undefined;
    return found && detailOf(found);
  };
  const isOwnHit = ({ ref, unit }: { ref: Ref; unit: string }) =>
    units.has(unit) && (visible.ref(ref) || visible.part(unitId(ref)));
  const ignored = whole.ignored.flatMap(({ finding, reason }) => {
    const own = structure.finding(finding);
    return own ? { finding: own, reason } : [];
  });

  const report: Report = {
    now: whole.now,
    live: whole.live,
    argocd: sight.granted.some(({ ref }) => kindKey(ref) === KIND.application) ? whole.argocd : undefined,
    clusters: limitClusters(whole.clusters, sight.granted, structure),
    unresolved: limitUnresolved(whole.unresolved, visible),
    findings,
    ignored: ignored.sort((a, b) => worstFindingFirst(a.finding, b.finding)),
    stories: () => uniqueBy([...remaining.stories.values()].sort(worstStoryFirst), ({ id }) => id),
    units: () => [...units.values()],
    detail,
    plan: () => plan,
    resources: () => whole.resources().filter(({ ref, unit }) => isOwnHit({ ref, unit: unitId(unit) })),
    healthChecks: () =>
      limitChecks(
        whole.healthChecks(),
        [...units.keys()].sort(compareText).flatMap((id) => detail(id) ?? []),
      ),
    search: (query, limit) =>
      whole
        .search(query, Infinity, (unit) => units.has(unit))
        .filter(isOwnHit)
        .slice(0, limit),
    problems: () => [],
    operators: () => [],
    objects(unit, id) {
      const node = detail(unit)?.nodes.find((each) => each.id === id);
      const objects = node && whole.objects(unit, id);
      if (!node || !objects?.live) return objects;
      // Naming another tenant's object in one's own manifests must not open its live state.
      return { ...objects, live: visible.isOthers(node.ref) ? undefined : maskedObject(objects.live, visible) };
    },
  };
  return { report, converter: structure.converter };
}
