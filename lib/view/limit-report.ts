import { byIdentity } from "@/lib/base/collections";
import { isSameData, isSameList } from "@/lib/base/same-data";
import type { Finding, Story } from "@/lib/model/finding";
import { clusterOf, kindKey, unitId, type Ref } from "@/lib/model/ref";
import type { ClusterSummary, Report, UnitDetail, UnitPlan, UnitSummary } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";
import { limitFinding, limitStory } from "./limit-findings";
import { limitCheck, limitDetail, limitSummary, limitUnresolved, type Remaining } from "./limit-units";
import { maskedText } from "./mask";
import type { Grant } from "./scope";
import { textConverter, type TextConverter } from "./to-text";
import { isGranted, Visibility } from "./visibility";

/** A unit's limited summary, with the inputs besides the unit that it was made from. */
interface LimitedSummary {
  related: readonly Finding[];
  story?: Story;
  summary: UnitSummary;
}

/** What depends only on which units hold what, and so outlasts changes of status. */
function limitStructure(granted: UnitSummary[], wholePlan: UnitPlan[]) {
  const visible = new Visibility(granted, wholePlan);
  const hiddenUnits = new Set(wholePlan.map(({ ref }) => unitId(ref)).filter((id) => !visible.unit(id)));
  const plan: UnitPlan[] = [];
  const hiddenChildren = new Map<string, Map<string, number>>();
  const kinds = new Map<string, number>();
  for (const { ref, waves } of wholePlan.filter((unit) => visible.ref(unit.ref))) {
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

function structureFor(grants: readonly Grant[], granted: UnitSummary[], plan: UnitPlan[]): Structure {
  const last = structures.get(grants);
  // A unit's project and namespaces are structure too, so they cannot change while the plan stays.
  const structure = last?.wholePlan === plan ? last : limitStructure(granted, plan);
  structures.set(grants, structure);
  return structure;
}

/** An unchanged summary keeps its identity, so that its texts are not masked and compared again on every change. */
function summaryFor(unit: UnitSummary, related: readonly Finding[], structure: Structure, remaining: Remaining) {
  const story = remaining.stories.get(unit.headline.story ?? "");
  const last = structure.summaries.get(unit);
  if (last && isSameList(last.related, related) && isSameData(last.story, story)) return last.summary;
  const summary = limitSummary(unit, related, structure.hiddenChildren.get(unit.id), remaining);
  structure.summaries.set(unit, { related, story, summary });
  return summary;
}

function limitClusters(clusters: ClusterSummary[], units: UnitSummary[], { kinds }: Structure): ClusterSummary[] {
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

/** The findings of each unit: those of its own, of the units inside it, and those whose cause it holds. */
function findingsByUnit(findings: Iterable<Finding>, units: UnitSummary[]): Map<string, Finding[]> {
  const parents = new Map(units.map((unit) => [unit.id, unit.parent]));
  const byUnit = new Map(units.map((unit): [string, Finding[]] => [unit.id, []]));
  for (const finding of findings) {
    const holders = new Set(finding.causeUnit ? [unitId(finding.causeUnit)] : []);
    for (let id = finding.unit && unitId(finding.unit); id; id = parents.get(id)) holders.add(id);
    for (const id of holders) byUnit.get(id)?.push(finding);
  }
  return byUnit;
}

/** The Report as if the other tenants' units were not there, and the converter that takes their names out of texts. */
export function limitReport(whole: Report, grants: readonly Grant[]): { report: Report; converter: TextConverter } {
  const granted = whole.units().filter((unit) => isGranted(unit, grants));
  const structure = structureFor(grants, granted, whole.plan());
  const { visible, plan, kinds } = structure;

  const findings = new Map<string, Finding>();
  for (const finding of whole.findings.flatMap((each) => structure.finding(each) ?? []))
    findings.set(finding.id, finding);
  const stories = new Map<string, Story>();
  for (const story of whole.stories()) {
    const own = limitStory(
      story,
      story.findings.flatMap((id) => findings.get(id) ?? []),
      visible,
    );
    if (own) stories.set(story.id, own);
  }
  const remaining: Remaining = { visible, findings, stories };

  const related = findingsByUnit(findings.values(), granted);
  const units = new Map(
    granted.map((unit) => [unit.id, summaryFor(unit, related.get(unit.id) ?? [], structure, remaining)]),
  );
  const detailOf = byIdentity((detail: UnitDetail) => {
    const unit = units.get(detail.unit.id);
    return unit && limitDetail(detail, unit, remaining);
  });
  const detail = (unit: string) => {
    const found = visible.unit(unit) ? whole.detail(unit) : undefined;
    return found && detailOf(found);
  };
  const isOwnHit = (hit: { ref: Ref; unit: string }) => visible.unit(hit.unit) && visible.ref(hit.ref);

  const report: Report = {
    now: whole.now,
    live: whole.live,
    argocd: whole.argocd,
    clusters: limitClusters(whole.clusters, granted, structure),
    unresolved: limitUnresolved(whole.unresolved, visible),
    findings: [...findings.values()],
    ignored: whole.ignored.flatMap(({ finding, reason }) => {
      const own = structure.finding(finding);
      return own ? { finding: own, reason } : [];
    }),
    stories: () => [...stories.values()],
    units: () => [...units.values()],
    detail,
    plan: () => plan,
    resources: () => whole.resources().filter(({ ref, unit }) => isOwnHit({ ref, unit: unitId(unit) })),
    healthChecks: () =>
      whole
        .healthChecks()
        .filter((use) => kinds.has(use.kind))
        .map((use) => ({
          ...use,
          check: limitCheck(use.check, visible),
          resources: Math.min(use.resources, kinds.get(use.kind) ?? 0),
          gates: use.gates.filter((unit) => visible.unit(unit)),
        })),
    search: (query, limit) => whole.search(query, Infinity).filter(isOwnHit).slice(0, limit),
    problems: () => [],
    operators: () => [],
    objects(unit, id) {
      const node = detail(unit)?.nodes.find((each) => each.id === id);
      const objects = node && whole.objects(unit, id);
      // Naming another tenant's object in one's own manifests must not open its live state.
      return objects && visible.isOthers(node.ref) ? { wanted: objects.wanted } : objects;
    },
  };
  return { report, converter: structure.converter };
}
