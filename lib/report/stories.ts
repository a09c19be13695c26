import { compareText, groupBy } from "../model/collections";
import type { RuleName, Story } from "../model/finding";
import { countOf, say, type Message } from "../model/message";
import { refKey } from "../model/ref";
import { resourcesOf, type Resource, type Unit } from "../model/unit";
import { isResource, type Result } from "../rules/draft";
import { providerPhrase } from "../rules/phrases";
import { rootCauseOf } from "../rules/root-cause";
import { urgencyOf } from "../rules/run-rules";
import { shortHash } from "../rules/short-hash";
import type { Cell, Reader } from "../status/cells";
import { observe } from "../status/observation";
import { holdersOf } from "../structure/link-units";
import { sifted } from "./ignores";
import { nodeId } from "./node-id";

/** Among equally urgent findings, the one that says most leads the story. */
const TELLING_ORDER: readonly RuleName[] = [
  "early-wave",
  "dry-run-blocked",
  "deadlock",
  "missing-provider",
  "operator-down",
  "unmet-need",
  "operator-stuck",
  "stuck-sync",
];

const tellingRank = ({ finding }: Result) =>
  TELLING_ORDER.includes(finding.rule) ? TELLING_ORDER.indexOf(finding.rule) : TELLING_ORDER.length;

export const byTelling = (a: Result, b: Result) =>
  urgencyOf(a.finding) - urgencyOf(b.finding) || tellingRank(a) - tellingRank(b);

/** The objects through which findings turn out to share a cause. */
function tiesOf({ finding, draft }: Result): string[] {
  const stops =
    finding.when === "now" && ["deadlock", "dry-run-blocked", "missing-provider", "unmet-need"].includes(finding.rule);
  const refs = [
    finding.cause,
    ...(draft.alsoAtFault ?? []),
    rootCauseOf(finding.evidence),
    ...(stops ? finding.subjects : []),
  ].filter((ref) => ref !== undefined);
  if (refs.length > 0) return refs.map(refKey);
  return [finding.rule === "missing-provider" ? `api ${draft.unit?.cluster} ${draft.identity}` : finding.id];
}

function groupsOf(results: readonly Result[]): [Result, ...Result[]][] {
  const leaders = new Map<string, string>();
  const leaderOf = (key: string): string => {
    const leader = leaders.get(key);
    return leader === undefined ? key : leaderOf(leader);
  };
  const tied = results.map((result) => ({ result, ties: tiesOf(result) }));
  for (const { ties } of tied) {
    const [first = "", ...others] = new Set(ties.map(leaderOf));
    for (const other of others) leaders.set(other, first);
  }
  return [...groupBy(tied, ({ ties: [tie = ""] }) => leaderOf(tie)).values()].map(
    (group) => group.map(({ result }) => result).sort(byTelling) as [Result, ...Result[]],
  );
}

/** What waits behind a sync that has stopped: everything that it has not got to. */
function notReached(unit: Unit, reader: Reader): Resource[] {
  const { sync, resources } = reader.read(observe, unit);
  const reached = Math.max(
    -1,
    ...new Set([...sync.results].filter(([, result]) => !result.atDryRun).map(([{ wave }]) => wave.step)),
  );
  return sync.phase === "succeeded"
    ? []
    : resourcesOf(unit).filter(
        (resource) =>
          resource.wave.step > reached && resource.wave.phase !== "SyncFail" && !resources.get(resource)?.exists,
      );
}

function heldUpBy(results: readonly Result[], reader: Reader): Story["heldUp"] {
  const resources = new Set<Resource>();
  const units = new Set<Unit>();
  const culprits = new Set(results.map(({ draft }) => draft.culprit));
  for (const { draft, finding } of results) {
    const stopped =
      finding.when === "now" && draft.unit && ["early-wave", "unmet-need", "stuck-sync"].includes(finding.rule);
    for (const unit of [...(draft.heldUnits ?? []), ...(draft.unit ? [draft.unit] : [])]) units.add(unit);
    for (const subject of [
      ...draft.subjects.filter(isResource),
      ...(stopped && draft.unit ? notReached(draft.unit, reader) : []),
    ])
      if (!culprits.has(subject)) resources.add(subject);
  }
  if (results.some(({ finding }) => finding.rule === "operator-down" || finding.rule === "operator-stuck"))
    for (const { consumer, offers } of reader.structure.needs)
      if (offers.some(({ resource }) => culprits.has(resource))) resources.add(consumer);
  for (const { unit, child } of resources) units.add(child ?? unit);
  return { units: [...units].map(({ id }) => id).sort(), resources: resources.size };
}

/** Where one provider fails many units alike, no single finding speaks for them. */
function titleOf(lead: Result, results: readonly Result[], { structure }: Reader): Message {
  const { rule, message, unit } = lead.finding;
  const { culprit } = lead.draft;
  const racing = results.filter(({ finding }) => finding.rule === "leaky-gate" || finding.rule === "unordered");
  const units = new Set(racing.map(({ draft }) => draft.unit));
  if (!culprit || units.size < 2 || racing[0] !== lead) return message;
  const kinds = new Set([...units].map((one) => one?.ref.kind));
  const ending = rule === "leaky-gate" ? "the gate after it opens too soon" : "nothing puts that first";
  return say`${countOf(units.size, kinds.size === 1 && unit ? unit.kind : "unit")} need ${providerPhrase(culprit, structure)} in ${culprit.unit.ref}, and ${ending}.`;
}

function storyOf(group: [Result, ...Result[]], reader: Reader): Story {
  const [{ finding, draft }] = group;
  const alike = group.filter(
    (result) =>
      result.finding.when === finding.when && (result.finding.severity !== "note" || finding.severity === "note"),
  );
  const findings = alike.map((result) => result.finding);
  const firstSubject = draft.subjects.find(isResource);
  // The picture that shows it best is that of the unit whose gate failed.
  const unit = (draft.order?.providerFirst ? draft.order.later?.unit : undefined) ?? draft.unit;
  const node = [draft.culprit, firstSubject]
    .flatMap((resource) => (resource ? holdersOf(resource) : []))
    .find((holder) => holder.unit === unit && holder.wave.step >= 0);
  const times = findings.flatMap(({ since }) => since ?? []);
  const stall = finding.rule.startsWith("operator-") ? findings.find(({ rule }) => rule === "stuck-sync") : undefined;
  const queued = findings.find(({ reason }) => reason === "fix-queued");
  return {
    id: `story-${shortHash(finding.cause ? refKey(finding.cause) : finding.id)}`,
    when: finding.when,
    severity: finding.severity,
    rule: finding.rule,
    title: titleOf(group[0], alike, reader),
    detail: stall
      ? say`${finding.detail ?? []} ${stall.message}${queued?.remedy ? say` ${queued.remedy.advice}` : ""}`
      : finding.detail,
    cause: finding.cause,
    unit: unit?.id,
    node: node && nodeId(node),
    findings: group.map((result) => result.finding.id),
    since: times.length > 0 ? Math.min(...times) : undefined,
    evidence: findings.find(({ evidence }) => evidence?.length)?.evidence ?? [],
    remedy: findings.find(({ remedy }) => remedy)?.remedy,
    advice: group.find((result) => result.finding.advice)?.finding.advice,
    heldUp: heldUpBy(alike, reader),
  };
}

/** One story for each cause, ranked by severity and by what it holds up. */
export const stories: Cell<undefined, Story[]> = (_, reader) =>
  groupsOf(reader.read(sifted, undefined).results)
    .map((group) => storyOf(group, reader))
    .sort(
      (a, b) =>
        urgencyOf(a) - urgencyOf(b) ||
        b.heldUp.units.length - a.heldUp.units.length ||
        b.heldUp.resources - a.heldUp.resources ||
        compareText(a.id, b.id),
    );

export const storyByFinding: Cell<undefined, Map<string, Story>> = (_, reader) =>
  new Map(reader.read(stories, undefined).flatMap((story) => story.findings.map((id) => [id, story])));
