import { compareText, groupBy } from "@/lib/base/collections";
import { isSameData, isSameList } from "@/lib/base/same-data";
import { shortHash } from "@/lib/base/short-hash";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Story } from "@/lib/model/finding";
import { countOf, say, type Message } from "@/lib/model/message";
import { holdersOf } from "@/lib/model/unit-tree";
import { weakLinkOf } from "../order/declared-order";
import { isResource } from "../rules/shared/finding-draft";
import type { Diagnostic } from "../rules/shared/rule";
import type { Cell, Tracker } from "../status/cells";
import { providerPhrase } from "../wording/phrases";
import { heldUpBy, stoppedUnitOf } from "./held-up";
import { afterIgnores } from "./ignores";
import { nodeId } from "./node-id";
import { groupsOf, identityOf, type Group } from "./story-groups";
import { urgencyOf } from "./telling-order";

/** Where one fault fails many units alike, no single finding speaks for them. */
function titleOf(lead: Diagnostic, diagnostics: readonly Diagnostic[], { structure }: Tracker): Message {
  const { message, unit } = lead.finding;
  const { culprit } = lead.draft;
  const racing = diagnostics.filter(({ rule }) => rule.story?.raceClause);
  const ending = lead.rule.story?.raceClause;
  const units = new Set(racing.map(({ draft }) => draft.unit));
  if (!ending || !culprit || units.size < 2 || racing[0] !== lead) return message;
  const kinds = new Set([...units].map((one) => one?.ref.kind));
  const counted = countOf(units.size, kinds.size === 1 && unit ? unit.kind : "unit");
  const weak = lead.draft.order && weakLinkOf(lead.draft.order);
  if (weak && racing.some(({ draft }) => draft.culprit?.unit !== culprit.unit)) {
    const why = CONTROLLERS[weak.unit.controller].words.passesTooSoon(weak);
    return say`${counted} can start before what they need is ready, because ${why}.`;
  }
  const isOne = racing.every(({ draft }) => draft.culprit === culprit || draft.cause === lead.draft.cause);
  const provider = isOne ? providerPhrase(culprit, structure) : say`what is`;
  return say`${counted} need ${provider} in ${culprit.unit.ref}, and ${ending}.`;
}

/** A broken operator's story goes on to say what has become of the syncs that wait for it. */
function detailOf({ rule, finding }: Diagnostic, diagnostics: readonly Diagnostic[]): Message | undefined {
  if (rule.holdsUp !== "consumers") return finding.detail;
  const consequences = [...groupBy(diagnostics, (diagnostic) => diagnostic.rule)].flatMap(
    ([{ story }, [first, ...others]]) =>
      story?.consequence ? say` ${story.consequence([first.finding, ...others.map((other) => other.finding)])}` : [],
  );
  return consequences.length > 0 ? say`${finding.detail ?? []}${consequences}` : finding.detail;
}

function storyOf(group: Group, tracker: Tracker): Story {
  const [{ finding, draft }] = group;
  const alike = group.filter(
    (diagnostic) =>
      diagnostic.finding.when === finding.when &&
      (diagnostic.finding.severity !== "note" || finding.severity === "note"),
  );
  const findings = alike.map((diagnostic) => diagnostic.finding);
  const firstSubject = draft.subjects.find(isResource);
  // The picture that shows it best is that of the unit whose gate failed.
  const unit = (draft.order?.providerFirst ? draft.order.later?.unit : undefined) ?? draft.unit;
  const node = [draft.culprit, firstSubject]
    .flatMap((resource) => (resource ? holdersOf(resource) : []))
    .find((holder) => holder.unit === unit && holder.wave.step >= 0);
  const times = findings.flatMap(({ since }) => since ?? []);
  return {
    id: `story-${shortHash(identityOf(group))}`,
    when: finding.when,
    severity: finding.severity,
    rule: finding.rule,
    title: titleOf(group[0], alike, tracker),
    detail: detailOf(group[0], alike),
    cause: finding.cause,
    unit: unit?.id,
    node: node && nodeId(node),
    findings: group.map((diagnostic) => diagnostic.finding.id),
    since: times.length > 0 ? Math.min(...times) : undefined,
    evidence: findings.find(({ evidence }) => evidence?.length)?.evidence ?? [],
    remedy: findings.find(({ remedy }) => remedy)?.remedy,
    advice: group.find((diagnostic) => diagnostic.finding.advice)?.finding.advice,
    heldUp: heldUpBy(alike, tracker),
  };
}

/** By leading finding. Groups come and go, so they cannot be the keys of a cell. */
const told = new WeakMap<Diagnostic, { group: Group; story: Story }>();

/** The same object for as long as it says the same. */
function lastingStoryOf(group: Group, tracker: Tracker): Story {
  const last = told.get(group[0]);
  // What a fault holds up changes with statuses and needs, while its finding stays the same.
  const holdsUpMore = (diagnostic: Diagnostic) => diagnostic.rule.holdsUp === "consumers" || stoppedUnitOf(diagnostic);
  if (last && isSameList(last.group, group) && !group.some(holdsUpMore)) return last.story;
  const next = storyOf(group, tracker);
  const story = last && isSameData(last.story, next) ? last.story : next;
  told.set(group[0], { group, story });
  return story;
}

/** One story for each thing to do, ranked by severity and by what it holds up. */
export const stories: Cell<undefined, Story[]> = (_, tracker) =>
  groupsOf(tracker.read(afterIgnores, undefined).diagnostics)
    .map((group) => lastingStoryOf(group, tracker))
    .sort(
      (a, b) =>
        urgencyOf(a) - urgencyOf(b) ||
        b.heldUp.units.length - a.heldUp.units.length ||
        b.heldUp.resources - a.heldUp.resources ||
        compareText(a.id, b.id),
    );

export const storyByFinding: Cell<undefined, Map<string, Story>> = (_, tracker) => {
  const byFinding = new Map<string, Story>();
  for (const story of tracker.read(stories, undefined)) for (const id of story.findings) byFinding.set(id, story);
  return byFinding;
};
