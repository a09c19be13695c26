import { urgencyOf } from "@/lib/analysis/report/telling-order";
import { compareText } from "@/lib/base/collections";
import { shortHash } from "@/lib/base/short-hash";
import type { Finding, Story } from "@/lib/model/finding";
import type { Evidence, Remedy } from "@/lib/model/health";
import type { Message } from "@/lib/model/message";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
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

/** An id is a hash of its cause's name, against which guesses could be tried. */
function idWithoutCause({ rule, unit, when, reason }: Finding, [subject]: readonly Ref[]): string {
  const parts = [unit && unitId(unit), subject && refKey(subject), when, when === "now" ? "" : reason];
  return `${rule}-${shortHash(parts.join("\n"))}`;
}

/** Undefined when the finding is about other tenants. */
export function limitFinding(finding: Finding, visible: Visibility): Finding | undefined {
  const subjects = finding.subjects.filter((subject) => visible.ref(subject));
  const seesCause = visible.ref(finding.cause);
  // What is wrong with a whole set of units may be any tenant's doing.
  const isOfOwnPart =
    visible.part(finding.unit && unitId(finding.unit)) &&
    finding.when !== "now" &&
    subjects.length > 0 &&
    subjects.length === finding.subjects.length;
  if (finding.unit ? !visible.ref(finding.unit) && !isOfOwnPart : !subjects.length && !seesCause) return undefined;
  const seesCauseUnit = visible.ref(finding.causeUnit);
  const isOwn = seesCause || !finding.cause;
  return {
    ...finding,
    id: isOwn ? finding.id : idWithoutCause(finding, subjects),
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

const unitOf = ({ unit }: Finding) => (unit ? unitId(unit) : "");

/** The Report's own order, by the ids that the viewer gets. */
export const worstFindingFirst = (a: Finding, b: Finding) =>
  urgencyOf(a) - urgencyOf(b) || compareText(unitOf(a), unitOf(b)) || compareText(a.id, b.id);

export const worstStoryFirst = (a: Story, b: Story) =>
  urgencyOf(a) - urgencyOf(b) ||
  b.heldUp.units.length - a.heldUp.units.length ||
  b.heldUp.resources - a.heldUp.resources ||
  compareText(a.id, b.id);

/** A story is always told anew from the viewer's own findings, or it would show whether others have a part in it. */
export function limitStory(story: Story, told: readonly Finding[], visible: Visibility): Story | undefined {
  // The rules keep their order of telling. Within one, the order came of ids that the viewer does not get.
  const rules = [...new Set(told.map((finding) => `${urgencyOf(finding)} ${finding.rule}`))];
  const rankOf = (finding: Finding) => rules.indexOf(`${urgencyOf(finding)} ${finding.rule}`);
  const own = told.toSorted((a, b) => rankOf(a) - rankOf(b) || worstFindingFirst(a, b));
  const [leading] = own;
  if (!leading) return undefined;
  const alike = own.filter(
    ({ when, severity }) => when === leading.when && (severity !== "note" || leading.severity === "note"),
  );
  // Other tenants' findings in the story can hold up the viewer's units too, so only a fault outside all units counts them.
  const units = [...alike.map(unitOf), ...(leading.unit ? [] : story.heldUp.units)].filter((unit) =>
    visible.unit(unit),
  );
  const held = alike
    .flatMap(({ subjects, cause }) => subjects.filter((ref) => !cause || refKey(ref) !== refKey(cause)))
    .filter((ref) => !visible.unit(unitId(ref)));
  return {
    id: `story-${shortHash(leading.id)}`,
    when: leading.when,
    severity: leading.severity,
    rule: leading.rule,
    title: leading.message,
    detail: leading.detail,
    cause: leading.cause,
    unit: leading.unit && unitId(leading.unit),
    findings: [...new Set(own.map((finding) => finding.id))],
    since: leading.since,
    evidence: alike.find(({ evidence }) => evidence?.length)?.evidence ?? [],
    remedy: alike.find(({ remedy }) => remedy)?.remedy,
    advice: own.find(({ advice }) => advice)?.advice,
    heldUp: { units: [...new Set(units)].sort(), resources: new Set(held.map(refKey)).size },
  };
}
