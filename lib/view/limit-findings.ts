import type { Finding, Story } from "@/lib/model/finding";
import type { Evidence, Remedy } from "@/lib/model/health";
import type { Message } from "@/lib/model/message";
import { refKey, unitId } from "@/lib/model/ref";
import type { Visibility } from "./visibility";

function isWhollyVisible(message: Message | undefined, visible: Visibility): boolean {
  return !message || message.every((part) => typeof part === "string" || visible.ref(part.ref));
}

export function limitEvidence(evidence: Evidence[], visible: Visibility): Evidence[] {
  return evidence.filter((step) => visible.ref(step.ref));
}

/** A remedy acts on the root cause, so it is only for those who see the whole chain. */
export function limitRemedy(remedy: Remedy | undefined, evidence: Evidence[], visible: Visibility): Remedy | undefined {
  const isOwn = evidence.every((step) => visible.ref(step.ref));
  return isOwn && isWhollyVisible(remedy?.advice, visible) && isWhollyVisible(remedy?.command, visible)
    ? remedy
    : undefined;
}

/** Undefined when the finding is about other tenants. */
export function limitFinding(finding: Finding, visible: Visibility): Finding | undefined {
  const subjects = finding.subjects.filter((subject) => visible.ref(subject));
  const seesCause = visible.ref(finding.cause);
  if (finding.unit ? !visible.ref(finding.unit) : !subjects.length && !seesCause) return undefined;
  const seesCauseUnit = visible.ref(finding.causeUnit);
  const isOwn = seesCause || !finding.cause;
  return {
    ...finding,
    subjects,
    cause: seesCause ? finding.cause : undefined,
    causeUnit: seesCauseUnit ? finding.causeUnit : undefined,
    source: subjects[0] === finding.subjects[0] ? visible.source(finding.source) : undefined,
    causeSource: seesCause && seesCauseUnit ? visible.source(finding.causeSource) : undefined,
    // The file lies outside every unit, so it is no tenant's.
    mayBeSupplied: undefined,
    path: finding.path?.filter((step) => isWhollyVisible(step, visible)),
    evidence: finding.evidence && limitEvidence(finding.evidence, visible),
    remedy: isOwn ? limitRemedy(finding.remedy, finding.evidence ?? [], visible) : undefined,
  };
}

/** A story that involves other tenants is told anew from the viewer's own findings, so that its counts are theirs. */
export function limitStory(story: Story, own: readonly Finding[], visible: Visibility): Story | undefined {
  const [leading] = own;
  if (!leading) return undefined;
  const units = story.heldUp.units.filter((unit) => visible.unit(unit));
  const seesUnit = visible.unit(story.unit);
  const isOwn =
    own.length === story.findings.length &&
    units.length === story.heldUp.units.length &&
    (seesUnit || !story.unit) &&
    (!story.cause || visible.ref(story.cause));
  if (isOwn) {
    const remedy = limitRemedy(story.remedy, story.evidence, visible);
    return { ...story, evidence: limitEvidence(story.evidence, visible), remedy };
  }
  const subjects = own.flatMap((finding) => finding.subjects);
  const resources = new Set(subjects.filter((ref) => !visible.unit(unitId(ref))).map(refKey)).size;
  return {
    id: leading.id,
    when: leading.when,
    severity: leading.severity,
    rule: leading.rule,
    title: leading.message,
    detail: leading.detail,
    cause: leading.cause,
    unit: leading.unit && unitId(leading.unit),
    findings: own.map((finding) => finding.id),
    since: leading.since,
    evidence: leading.evidence ?? [],
    remedy: leading.remedy,
    advice: leading.advice,
    heldUp: { units, resources: Math.min(resources, story.heldUp.resources) },
  };
}
