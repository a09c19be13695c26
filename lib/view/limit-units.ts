import { SEVERITIES, type Finding, type Story } from "@/lib/model/finding";
import type { HealthCheck } from "@/lib/model/health";
import type { Headline, NodeReport, UnitDetail, UnitSummary, Unresolved } from "@/lib/model/report";
import { limitEvidence, limitRemedy } from "./limit-findings";
import type { Visibility } from "./visibility";

/** What is left of the findings and stories, by their ids in the whole Report. */
export interface Remaining {
  visible: Visibility;
  findings: ReadonlyMap<string, Finding>;
  stories: ReadonlyMap<string, Story>;
}

export function limitCheck(check: HealthCheck, visible: Visibility): HealthCheck {
  return visible.ref(check.carrier) ? check : { ...check, carrier: undefined, source: undefined };
}

export function limitUnresolved(unresolved: Unresolved[], visible: Visibility): Unresolved[] {
  return unresolved
    .filter((entry) => visible.ref(entry.unit))
    .map((entry) => ({ ...entry, source: visible.source(entry.source) }));
}

function limitHeadline(headline: Headline, { stories }: Remaining): Headline {
  if (!headline.story) return headline;
  const story = stories.get(headline.story);
  if (!story) return { tone: headline.tone, title: ["A problem here involves units outside your access."] };
  if (story.id === headline.story) return headline;
  return { tone: story.severity, title: story.title, detail: story.detail, story: story.id, since: story.since };
}

/** `related` are the viewer's findings that the unit's detail lists. `hiddenChildren` are counted by wave id. */
export function limitSummary(
  unit: UnitSummary,
  related: readonly Finding[],
  hiddenChildren: ReadonlyMap<string, number> | undefined,
  remaining: Remaining,
): UnitSummary {
  const { visible } = remaining;
  const count = (when: keyof UnitSummary["counts"]) => {
    const counts = { ...unit.counts[when] };
    for (const severity of SEVERITIES) {
      const own = related.filter((finding) => finding.when === when && finding.severity === severity);
      counts[severity] = Math.min(counts[severity], own.length);
    }
    return counts;
  };
  return {
    ...unit,
    parent: visible.unit(unit.parent) ? unit.parent : undefined,
    source: visible.source(unit.source),
    // A controller labels a unit with the name of the unit that applied it.
    labels: Object.fromEntries(Object.entries(unit.labels).filter(([, value]) => !visible.isHiddenWord(value))),
    headline: limitHeadline(unit.headline, remaining),
    counts: { now: count("now"), rebuild: count("rebuild") },
    waves: unit.waves.map((wave) => {
      const size = wave.size - (hiddenChildren?.get(wave.id) ?? 0);
      return { ...wave, size, failed: Math.min(wave.failed, size) };
    }),
    needs: unit.needs.filter((need) => visible.unit(need.unit)),
    dependsOn: unit.dependsOn?.filter((entry) => visible.unit(entry.unit)),
    uses: unit.uses?.filter((entry) => visible.unit(entry.unit)),
  };
}

function limitNode(node: NodeReport, { visible, findings }: Remaining): NodeReport {
  const { actual } = node;
  const own = node.findings.filter((id) => findings.has(id));
  return {
    ...node,
    source: visible.source(node.source),
    check: limitCheck(node.check, visible),
    actual: actual && {
      ...actual,
      evidence: limitEvidence(actual.evidence, visible),
      remedy: limitRemedy(actual.remedy, actual.evidence, visible),
    },
    mark: own.length ? node.mark : undefined,
    findings: own,
  };
}

export function limitDetail(detail: UnitDetail, unit: UnitSummary, remaining: Remaining): UnitDetail {
  const { visible, findings, stories } = remaining;
  const limitNodes = (nodes: NodeReport[]) =>
    nodes
      .filter((node) => visible.unit(node.unit) && (!node.child || visible.unit(node.child)))
      .map((node) => limitNode(node, remaining));
  const nodes = limitNodes(detail.nodes);
  const outside = limitNodes(detail.outside);
  const ids = new Set([...nodes, ...outside].map((node) => node.id));
  return {
    unit,
    nodes,
    outside,
    needs: detail.needs.filter((need) => ids.has(need.provider) && ids.has(need.consumer)),
    findings: detail.findings.flatMap((finding) => findings.get(finding.id) ?? []),
    stories: detail.stories.flatMap((story) => stories.get(story.id) ?? []),
    unresolved: limitUnresolved(detail.unresolved, visible),
  };
}
