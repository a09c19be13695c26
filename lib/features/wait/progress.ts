import { groupBy } from "@/lib/base/collections";
import { describeRef, HOME_CLUSTER, unitId } from "@/lib/model/ref";
import { listSome } from "@/lib/model/names";
import type { UnitSummary } from "@/lib/model/report";
import { traitsOf } from "@/lib/model/rule-traits";
import type { View } from "@/lib/view/view";
import type { StoriedFinding } from "@/lib/view/views";
import { clusterName, shortHashes } from "@/lib/view/words";
import { findUnit } from "./find-unit";

type Unit = UnitSummary<string>;

export interface Goal {
  unit: string;
  /** A commit, or the start of one, that the unit must have reached. */
  revision?: string;
}

export interface Progress {
  /** `failed` cannot heal by itself. `unseeable` cannot be told with the clusters that were given. */
  outcome: "ready" | "waiting" | "failed" | "unseeable";
  unit?: Unit;
  /** What it waits for, or why it is over. */
  reason: string;
  /** The errors and warnings about the unit and those inside it. */
  findings: StoriedFinding[];
}

/** The unit and all inside it, parents first. */
function familyOf(unit: Unit, units: readonly Unit[]): Unit[] {
  const children = groupBy(units, ({ parent }) => parent);
  const family = new Set([unit]);
  for (const { id } of family) for (const child of children.get(id) ?? []) family.add(child);
  return [...family];
}

/** Old data proves neither success nor failure. */
function blindSpotOf(view: View, family: readonly Unit[]): string | undefined {
  const used = view
    .head()
    .clusters.filter(({ id }) => id === HOME_CLUSTER || family.some(({ cluster }) => cluster === id));
  const old = used.find(
    ({ connection, gaps }) => connection?.state === "lost" || gaps.some(({ coverage }) => coverage.state === "stale"),
  );
  return old && `Cluster ${clusterName(old)} cannot be reached.`;
}

function lagOf({ ref, reported }: Unit, revision?: string): string | undefined {
  if (reported?.lag) return `${describeRef(ref)} ${reported.lag}.`;
  // Flux writes "main@sha1:4f2d", and Argo CD a list for several sources.
  const at = reported?.revision;
  if (
    !reported ||
    !revision ||
    (at && (at === revision || at.split(/[@:, ]+/).some((part) => part.startsWith(revision))))
  )
    return undefined;
  return `${describeRef(ref)} is ${at ? `at ${shortHashes(at)}, and ` : ""}not yet at ${shortHashes(revision)}.`;
}

const hasFailedForGood = ({ state, sync, reported }: Unit) =>
  state === "rollout-failed" ? reported?.means === "failed" : sync?.phase === "failed";

/** Whether a newer spec or commit is about to replace what has failed. */
const isChanging = ({ sync, reported }: Unit) =>
  reported?.lag !== undefined ||
  (sync?.phase === "failed" && Boolean(reported?.revision && sync.revision) && reported?.revision !== sync.revision);

const isFinal = (finding: StoriedFinding) =>
  finding.severity === "error" && !finding.uncertain && (finding.isFinal || traitsOf(finding).order?.isCycle);

const sentenceOf = ({ headline: { title, detail } }: Unit) => [title, detail].filter(Boolean).join(" ");

function missing(wanted: string, units: readonly Unit[]): string {
  const name = wanted.replace(/^.*\//, "");
  const alike = units.filter(({ ref }) => ref.name.includes(name) || name.includes(ref.name)).map(({ id }) => id);
  return `No unit is named ${wanted} yet.${alike.length > 0 ? ` There ${alike.length > 1 ? "are" : "is"} ${listSome(alike, 3)}.` : ""}`;
}

/** How far a unit is from being ready at its current spec, with all the units inside it. */
export function progressOf(view: View, goal: Goal): Progress {
  const units = view.units();
  const unit = findUnit(units, goal.unit);
  if (!unit) return { outcome: "waiting", reason: blindSpotOf(view, []) ?? missing(goal.unit, units), findings: [] };
  const family = familyOf(unit, units);
  const ids = new Set(family.map(({ id }) => id));
  const findings = view
    .findings()
    .findings.filter(
      ({ when, severity, unit: about }) => when === "now" && severity !== "note" && about && ids.has(unitId(about)),
    );
  const progress = (outcome: Progress["outcome"], reason: string): Progress => ({ outcome, unit, reason, findings });

  const unsettled = blindSpotOf(view, family) ?? lagOf(unit, goal.revision);
  if (unsettled) return progress("waiting", unsettled);
  const failure = findings.find(isFinal)?.message ?? family.find(hasFailedForGood)?.headline.title;
  if (failure && !family.some(isChanging)) return progress("failed", failure);

  const unready = family.filter(({ state }) => state !== "ready");
  const unseen = unready.find(({ cluster }) =>
    view.head().clusters.some(({ id, connection }) => id === cluster && !connection),
  );
  if (unseen && unready.every(({ state }) => state === "unknown"))
    return progress(
      "unseeable",
      `${describeRef(unseen.ref)} goes to ${unseen.cluster}, which is not connected. Add its --context.`,
    );
  const halt = view
    .stories()
    .find(
      (story) =>
        story.when === "now" && story.severity === "error" && !story.unit && story.heldUp.units.includes(unit.id),
    );
  const [first] = unready;
  const reason = halt?.title ?? (first && sentenceOf(first)) ?? family.map((each) => lagOf(each)).find(Boolean);
  return reason ? progress("waiting", reason) : progress("ready", `${describeRef(unit.ref)} is ready.`);
}
