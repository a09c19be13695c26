import { compareText, uniqueBy } from "@/lib/base/collections";
import type { Finding } from "@/lib/model/finding";
import type { HealthCheck } from "@/lib/model/health";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import { traitsOf } from "@/lib/model/rule-traits";
import type { Headline, NodeReport, UnitDetail, UnitSummary, Unresolved } from "@/lib/model/report";
import { limitEvidence, limitRemedy, worstFindingFirst } from "./limit-findings";
import type { Remaining } from "./remaining";
import type { Visibility } from "./visibility";

export function limitCheck(check: HealthCheck, visible: Visibility): HealthCheck {
  return visible.ref(check.carrier) ? check : { ...check, carrier: undefined, source: undefined };
}

export function limitUnresolved(unresolved: Unresolved[], visible: Visibility): Unresolved[] {
  return unresolved
    .flatMap(({ unit, ...entry }) => (unit && visible.ref(unit) ? { unit, ...entry } : []))
    .sort((a, b) => compareText(unitId(a.unit), unitId(b.unit)))
    .map((entry) => ({ ...entry, source: visible.source(entry.source) }));
}

export function limitHeadline(headline: Headline, { stories, leadOf, storyOf }: Remaining): Headline {
  if (!headline.story) return headline;
  const finding = leadOf(headline.story, headline.title);
  if (finding) {
    const { severity, message, detail, since, id } = finding;
    return { tone: severity, title: message, detail, since, story: storyOf.get(id)?.id };
  }
  const story = stories.get(headline.story);
  if (!story) return { tone: headline.tone, title: ["A problem here involves units outside your access."] };
  return { tone: story.severity, title: story.title, detail: story.detail, story: story.id, since: story.since };
}

export function countsOf(findings: readonly Finding[]): UnitSummary["counts"] {
  const counts = { now: { error: 0, warning: 0, note: 0 }, rebuild: { error: 0, warning: 0, note: 0 } };
  for (const { when, severity } of findings) counts[when === "now" ? "now" : "rebuild"][severity]++;
  return counts;
}

/** A controller labels a unit with the name of the unit that applied it. */
function labelsOf({ labels, parent }: UnitSummary, visible: Visibility): UnitSummary["labels"] {
  if (!parent || visible.unit(parent)) return labels;
  const [, namespace, name] = parent.split(/[/@]/);
  const namesParent = (value: string) => [namespace, name, `${namespace}_${name}`].includes(value);
  return Object.fromEntries(
    Object.entries(labels).filter(([, value]) => !namesParent(value) || visible.isOwnWord(value)),
  );
}

/** `related` are the viewer's findings about the unit. `hiddenChildren` are counted by wave id. */
export function limitSummary(
  unit: UnitSummary,
  related: readonly Finding[],
  hiddenChildren: ReadonlyMap<string, number> | undefined,
  remaining: Remaining,
): UnitSummary {
  const { visible } = remaining;
  return {
    ...unit,
    parent: visible.unit(unit.parent) || visible.part(unit.parent) ? unit.parent : undefined,
    source: visible.source(unit.source),
    labels: labelsOf(unit, visible),
    counts: countsOf(related),
    waves: unit.waves.map((wave) => {
      const size = wave.size - (hiddenChildren?.get(wave.id) ?? 0);
      return { ...wave, size, failed: Math.min(wave.failed, size) };
    }),
    needs: unit.needs.filter((need) => visible.unit(need.unit)),
    dependsOn: unit.dependsOn?.filter((entry) => visible.unit(entry.unit)),
    uses: unit.uses?.filter((entry) => visible.unit(entry.unit)),
  };
}

/** The mark that the viewer's own findings give a node. The Report's may be another tenant's, which takes it for a cause. */
function markOf({ mark, ref, actual }: NodeReport, own: readonly Finding[]): NodeReport["mark"] {
  const marking = own.filter(({ when, severity }) => severity !== "note" && (when === "now" || !actual));
  const [worst] = marking.sort(worstFindingFirst);
  if (!mark || !worst) return undefined;
  const isNode = (other: Ref | undefined) => other !== undefined && refKey(other) === refKey(ref);
  const isCause = isNode(worst.cause) || (mark.as === "cause" && !worst.subjects.some(isNode));
  return { as: isCause ? "cause" : traitsOf(worst).runsAhead ? "ran-ahead" : "subject", severity: worst.severity };
}

function limitNode(node: NodeReport, { visible, findings }: Remaining): NodeReport {
  const { actual } = node;
  const own = node.findings.flatMap((id) => findings.get(id) ?? []);
  return {
    ...node,
    source: visible.source(node.source),
    check: limitCheck(node.check, visible),
    actual: actual && {
      ...actual,
      evidence: limitEvidence(actual.evidence, visible),
      remedy: limitRemedy(actual.remedy, actual.evidence, visible),
    },
    mark: markOf(node, own),
    findings: [...new Set(own.map(({ id }) => id))].sort(),
  };
}

export function limitDetail(detail: UnitDetail, unit: UnitSummary, remaining: Remaining): UnitDetail {
  const { visible, findings, storyOf } = remaining;
  const limitNodes = (nodes: NodeReport[]) =>
    nodes
      .filter(
        (node) =>
          (visible.unit(node.unit) || (node.child && visible.part(node.unit))) &&
          (!node.child || visible.unit(node.child)),
      )
      .map((node) => limitNode(node, remaining));
  const nodes = limitNodes(detail.nodes);
  const outside = limitNodes(detail.outside);
  const listed = detail.findings.flatMap((finding) => findings.get(finding.id) ?? []);
  const own = uniqueBy(listed, ({ id }) => id).sort(worstFindingFirst);
  const ids = new Set([...nodes, ...outside].map((node) => node.id));
  return {
    unit,
    nodes,
    outside,
    needs: detail.needs.filter((need) => ids.has(need.provider) && ids.has(need.consumer)),
    findings: own,
    stories: uniqueBy(
      own.flatMap(({ id }) => storyOf.get(id) ?? []),
      ({ id }) => id,
    ),
    unresolved: limitUnresolved(detail.unresolved, visible),
  };
}
