import type { EstateView } from "@/lib/view/views";
import type { CalmState, WallboardCause, WallboardTile, WallboardView } from "./views";
import { clusterName, deepestFault, nameClusters, unitCount } from "@/lib/view/words";
import type { Story } from "@/lib/model/finding";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { countOf } from "@/lib/model/message";
import { isTroubled, type UnitState, type UnitSummary } from "@/lib/model/report";
import { causesOf } from "./causes";
import { describeFilter, passes, type UnitFilter } from "./filter";
import { silencedUnits } from "./silenced";
import { lossOf, sourceOf } from "./source";

type Unit = UnitSummary<string>;
type Group = keyof WallboardView["counts"];
export type BoardHeadline = WallboardView["verdict"];

const NO_UNITS: WallboardView["counts"] = {
  trouble: 0,
  syncing: 0,
  deleting: 0,
  pending: 0,
  "not-created": 0,
  "waits-for-person": 0,
  ignored: 0,
  unknown: 0,
  silenced: 0,
  ready: 0,
};

const isCalm = (state: UnitState): state is CalmState => state in NO_UNITS;

const groupOfState = (state: UnitState): Group => (isCalm(state) ? state : isTroubled(state) ? "trouble" : "unknown");

export const STALE_HEADLINE: BoardHeadline = { tone: "unknown", title: "The present state is unknown" };

const BLIND_HEADLINES: Partial<Record<WallboardView["source"]["state"], BoardHeadline>> = {
  stale: STALE_HEADLINE,
  reading: { tone: "unknown", title: "Reading the estate", detail: "What is shown is partial." },
  git: { tone: "unknown", title: "No cluster is connected", detail: "The wallboard shows live state only." },
};

/** The causes that no tile tells: the GitOps controller itself, or an operator that no unit installs. */
function untoldStories(stories: Story<string>[], groups: Map<string, Group>, isFiltered: boolean) {
  return stories.filter((story) => {
    if (story.unit !== undefined) return false;
    const held = story.heldUp.units.map((id) => groups.get(id));
    if (held.length === 0) return !isFiltered;
    return !held.includes("trouble") && held.some((group) => group !== undefined && group !== "silenced");
  });
}

/** What keeps a board with no tile from being green. */
function doubtOf(estate: EstateView, counts: WallboardView["counts"], isFiltered: boolean): string | undefined {
  // A filter cannot tell whether a unit that was never seen would match it.
  const blind = estate.clusters.filter(({ hidesUnits }) => hidesUnits);
  if (blind.length > 0) return `${nameClusters(blind)} may have units that Wavegate cannot read.`;
  if (counts.unknown > 0) return `The state of ${unitCount(counts.unknown)} is unknown.`;
  if (counts.ignored > 0 || (estate.ignoredAlarms && !isFiltered)) return "What is wrong is ignored in wavegate.yaml.";
  if (counts["not-created"] > 0) return `The cluster lacks ${unitCount(counts["not-created"])}.`;
  return undefined;
}

function calmHeadline(
  { source, counts }: Pick<WallboardView, "source" | "counts">,
  doubt: string | undefined,
  isFiltered: boolean,
): BoardHeadline {
  if (source.state === "snapshot")
    return { tone: "unknown", title: "No problem seen", detail: "This is a snapshot, not the present state." };
  if (doubt || source.warning) return { tone: "unknown", title: "No problem seen", detail: doubt };
  if (counts.silenced > 0) return { tone: "unknown", title: "Nothing needs attention" };
  const units = Object.values(counts).reduce((sum, count) => sum + count);
  if (units > 0) return { tone: "ok", title: counts.ready === units ? "Everything is ready" : "Nothing is wrong" };
  return { tone: "unknown", title: isFiltered ? "No unit matches these filters" : "There are no units" };
}

function alarmOf(tiles: WallboardTile[], causes: WallboardCause[]): BoardHeadline | undefined {
  const [worst] = causes;
  if (!worst) return undefined;
  const subject = tiles.length > 0 ? unitCount(tiles.length) : "The cluster";
  return {
    tone: worst.severity,
    title: `${subject} ${tiles.length > 1 ? "need" : "needs"} attention`,
    detail: tiles.length > causes.length ? countOf(causes.length, "cause") : undefined,
  };
}

function tileOf(
  unit: Unit,
  story: Story<string> | undefined,
  showsCluster: boolean,
  lastSeenAt?: number,
): WallboardTile {
  const { id, ref, state, status, headline, cluster, project, controller, reported } = unit;
  const place = [showsCluster && cluster !== HOME_CLUSTER && cluster, project !== "default" && project];
  const fault = story && deepestFault(story.evidence);
  return {
    id,
    name: ref.name,
    place: place.filter(Boolean).join(" · "),
    state,
    status,
    controller,
    reported,
    lastSeenAt,
    cause: headline.title,
    rootCause: fault ? `${fault.name}: ${fault.step.summary}` : headline.detail,
    since: headline.since ?? story?.since,
    waves: unit.waves.map(({ gate, ...wave }) => ({ ...wave, gate: gate?.leakingNow ? gate : undefined })),
  };
}

function titleOf({ example, clusters }: EstateView, filter: UnitFilter): string {
  const names = clusters.filter(({ connection }) => connection).map(clusterName);
  const all = names.length > 1 ? `${names.length} clusters` : names;
  return [example ? "Example" : [], filter.cluster.length > 0 ? [] : all, describeFilter(filter)].flat().join(" · ");
}

/** What is wrong now, and nothing else of the estate: this is all that the wallboard token opens. */
export function wallboardOf(estate: EstateView, filter: UnitFilter, now: number): WallboardView {
  const units = estate.units.filter((unit) => passes(unit, filter, estate.clusters));
  const source = sourceOf(estate, units, now);
  const lostAt = lossOf(estate);
  const silenced = silencedUnits(estate.units);
  const groupOf = ({ id, state, lastSeen = state }: Unit): Group =>
    // A stale board keeps what it last saw. A live one must not pass old good news off as present.
    silenced.has(id) ? "silenced" : groupOfState(source.state === "stale" ? lastSeen : state);
  const groups = new Map(units.map((unit) => [unit.id, groupOf(unit)]));
  const counts = { ...NO_UNITS };
  for (const group of groups.values()) counts[group]++;

  const stories = estate.stories.filter(({ when, severity }) => when === "now" && severity !== "note");
  const storyById = new Map(stories.map((story) => [story.id, story]));
  const showsCluster = new Set(units.map(({ cluster }) => cluster)).size > 1;
  const troubles = units
    .filter(({ id }) => groups.get(id) === "trouble")
    .map((unit) => {
      const story = storyById.get(unit.headline.story ?? "");
      return { story, tile: tileOf(unit, story, showsCluster, lostAt(unit)) };
    });
  const tiles = troubles.map(({ tile }) => tile);

  const isFiltered = describeFilter(filter).length > 0;
  const causes = causesOf([...troubles, ...untoldStories(stories, groups, isFiltered).map((story) => ({ story }))]);
  return {
    now: source.state === "snapshot" ? estate.now : now,
    build: estate.server.build,
    title: titleOf(estate, filter),
    source,
    verdict:
      BLIND_HEADLINES[source.state] ??
      alarmOf(tiles, causes) ??
      calmHeadline({ source, counts }, doubtOf(estate, counts, isFiltered), isFiltered),
    tiles,
    causes,
    counts,
  };
}
