import { addTo, groupBy, memoize } from "@/lib/base/collections";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import { traitsOf } from "@/lib/model/rule-traits";
import { reaches } from "@/lib/model/severity";
import type { StoriedFinding } from "@/lib/view/views";
import type { Comparable, FindingChange, ReportDiff } from "./model";

/** How bad the order of a need is. Below zero for a finding that is not about order. */
const rankOf = (finding: StoriedFinding) => traitsOf(finding).order?.rank ?? -1;
const idOf = (ref: Ref | undefined) => ref && unitId(ref);
const isBlock = (finding: StoriedFinding) => traitsOf(finding).order?.outcome === "block";
const lacksApi = (finding: StoriedFinding) => traitsOf(finding).lacks === "api";

/** A finding's id follows its rule, unit and cause, so a need is followed from one to the next by its consumer. */
function bySubjectOnlyIn(findings: StoriedFinding[], others: ReadonlyMap<string, StoriedFinding>) {
  const bySubject = new Map<string, StoriedFinding[]>();
  for (const finding of findings) {
    const shared = new Set(others.get(finding.id)?.subjects.map(refKey));
    for (const key of finding.subjects.map(refKey)) if (!shared.has(key)) addTo(bySubject, key, finding);
  }
  return (subject: Ref) => bySubject.get(refKey(subject)) ?? [];
}

/** An order that was added, even one whose gate still leaks. */
export function addsOrder({ before, after }: FindingChange): boolean {
  return traitsOf(after).order?.isDeclared === true && rankOf(after) < rankOf(before);
}

/** The same fault under another id, or half a fix. */
function goesOn(change: FindingChange): boolean {
  const { before, after } = change;
  if (before.rule === after.rule) return before.reason === after.reason && traitsOf(before).lacks !== "manifests";
  return addsOrder(change) || (rankOf(after) >= 0 && rankOf(after) < rankOf(before) && reaches(before, after.severity));
}

/** The earlier findings that a new one goes on from. None if it is also about a need that had no finding. */
function forerunnersOf(after: StoriedFinding, formerly: (subject: Ref) => StoriedFinding[]): StoriedFinding[] {
  const hasSameCause = ({ cause }: StoriedFinding) => idOf(cause) === idOf(after.cause);
  const bySubject = after.subjects.map((subject) => {
    const candidates = formerly(subject).filter((before) => goesOn({ before, after }));
    return candidates.some(hasSameCause) ? candidates.filter(hasSameCause) : candidates;
  });
  const all = [...new Set(bySubject.flat())];
  const isSameFault = all.some((before) => hasSameCause(before) && idOf(before.unit) === idOf(after.unit));
  return isSameFault || bySubject.every(({ length }) => length > 0) ? all : [];
}

/** The types of a resource's needs that nothing is sure to meet. */
function openNeedsIn(side: Comparable) {
  const inUnit = memoize((unit: string) => {
    const { needs = [], nodes = [] } = side.detail(unit) ?? {};
    const open = groupBy(
      needs.filter(({ verdict, gate }) => verdict !== "guaranteed" && !gate),
      ({ consumer }) => consumer,
    );
    return new Map(nodes.map(({ id, ref }) => [refKey(ref), new Set(open.get(id)?.map(({ type }) => type))]));
  });
  return (unit: Ref, subject: Ref) => inUnit(unitId(unit)).get(refKey(subject));
}

/**
 * One finding can cover a resource's need for a CRD and for an operator. Where only one of them gains an order, the
 * earlier finding stays, and the other comes of it.
 */
function splitFrom(base: Comparable, head: Comparable): (after: StoriedFinding) => StoriedFinding[] {
  const [openBefore, openAfter] = [openNeedsIn(base), openNeedsIn(head)];
  const byUnit = groupBy(base.findings().findings, ({ unit }) => idOf(unit));
  return (after) => {
    const { unit, subjects } = after;
    const covers = (earlier: StoriedFinding) => {
      const covered = new Set(earlier.subjects.map(refKey));
      return subjects.every((subject) => covered.has(refKey(subject)));
    };
    const before = byUnit.get(idOf(unit))?.find((before) => addsOrder({ before, after }) && covers(before));
    if (!unit || !before) return [];
    const gainsNone = (subject: Ref) =>
      [...(openAfter(unit, subject) ?? [])].every((type) => openBefore(unit, subject)?.has(type));
    return subjects.every(gainsNone) ? [before] : [];
  };
}

/** The block that a need is now part of. A circle is one finding, which need not name every consumer in it. */
function blockOf(gone: StoriedFinding, blocks: StoriedFinding[], blockedIn: (unit: string) => Ref[]) {
  const unit = idOf(gone.unit);
  if (!unit || blocks.length === 0) return undefined;
  const subjects = new Set(gone.subjects.map(refKey));
  const isBlocked = blockedIn(unit).some((ref) => subjects.has(refKey(ref)) || subjects.has(refKey(gone.unit ?? ref)));
  const names = (block: StoriedFinding) => [block.unit, block.causeUnit, ...block.subjects].map(idOf).includes(unit);
  // A unit in a circle of dependsOn never starts, whatever the verdicts inside it.
  const circle = blocks.find((block) => traitsOf(block).order?.isCycle && block.subjects.map(idOf).includes(unit));
  return circle ?? (isBlocked ? (blocks.find(names) ?? blocks[0]) : undefined);
}

/** A finding is fixed only if it was seen to be gone: its units are still read, and its need has no other finding. */
export function diffFindings(
  base: Comparable,
  head: Comparable,
  isLost: (unit: string | undefined) => boolean,
): ReportDiff["findings"] {
  const byId = (side: Comparable) => new Map(side.findings().findings.map((finding) => [finding.id, finding]));
  const [earlier, later] = [byId(base), byId(head)];
  const formerly = bySubjectOnlyIn([...earlier.values()], later);
  const newly = bySubjectOnlyIn([...later.values()], earlier);
  const result: ReportDiff["findings"] = { new: [], fixed: [], changed: [], replaced: [], unseen: [], unchanged: 0 };
  const splitOff = splitFrom(base, head);
  const continued = new Set<StoriedFinding>();
  for (const after of later.values()) {
    const same = earlier.get(after.id);
    // A race that now hangs keeps its id.
    if (same && rankOf(after) > rankOf(same)) {
      continued.add(same);
      result.new.push(after);
      result.replaced.push({ before: same, after });
      continue;
    }
    const forerunners = same ? [same] : forerunnersOf(after, formerly);
    const [before] = forerunners.length > 0 ? forerunners : splitOff(after);
    for (const forerunner of forerunners) continued.add(forerunner);
    if (!before) result.new.push(after);
    else if (same?.severity === after.severity && same.rule === after.rule) result.unchanged++;
    else result.changed.push({ before, after });
  }

  const blocks = [...later.values()].filter(isBlock).sort((a, b) => +earlier.has(a.id) - +earlier.has(b.id));
  const blockedIn = memoize((unit: string) => {
    const { needs = [], nodes = [] } = head.detail(unit) ?? {};
    const blocked = new Set(needs.filter(({ verdict }) => verdict === "deadlock").map(({ consumer }) => consumer));
    return nodes.filter(({ id }) => blocked.has(id)).map(({ ref }) => ref);
  });
  const successorOf = (before: StoriedFinding) => {
    if (rankOf(before) < 0 && !lacksApi(before)) return undefined;
    const onSameNeed = (after: StoriedFinding) =>
      rankOf(before) < 0 ? isBlock(after) : rankOf(after) >= 0 || lacksApi(after);
    return before.subjects.flatMap(newly).find(onSameNeed) ?? blockOf(before, blocks, blockedIn);
  };
  for (const before of earlier.values()) {
    if (continued.has(before)) continue;
    const isUnseen = isLost(idOf(before.unit)) || isLost(idOf(before.causeUnit));
    const after = isUnseen ? undefined : successorOf(before);
    if (isUnseen) result.unseen.push(before);
    else if (after) result.replaced.push({ before, after });
    else result.fixed.push(before);
  }
  return result;
}
