import type { EstateView } from "@/lib/view/views";
import type { WallboardTile, WallboardView } from "./views";
import { clusterName, deepestFault, unitCount } from "@/lib/view/words";
import type { Story } from "@/lib/model/finding";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { UnitState, UnitSummary } from "@/lib/model/report";
import { describeFilter, passes, type UnitFilter } from "./filter";
import { silencedUnits } from "./silenced";
import { isOutOfReach, sourceOf } from "./source";

type Unit = UnitSummary<string>;
type Group = keyof WallboardView["counts"];
export type BoardHeadline = WallboardView["verdict"];

const GROUPS: Record<UnitState, Group> = {
  failing: "trouble",
  stuck: "trouble",
  warning: "trouble",
  "rollout-failed": "trouble",
  deleting: "syncing",
  pending: "syncing",
  "not-created": "unknown",
  "waits-for-person": "syncing",
  ignored: "unknown",
  syncing: "syncing",
  unknown: "unknown",
  planned: "unknown",
  ready: "ready",
};

export const STALE_HEADLINE: BoardHeadline = { tone: "unknown", title: "The present state is unknown" };

const BLIND_HEADLINES: Partial<Record<WallboardView["source"]["state"], BoardHeadline>> = {
  stale: STALE_HEADLINE,
  reading: { tone: "unknown", title: "Reading the estate", detail: "What is shown is partial." },
  git: { tone: "unknown", title: "No cluster is connected", detail: "The wallboard shows live state only." },
};

const unitsOf = ({ unit, heldUp }: Story<string>) => [...new Set([unit ?? [], heldUp.units].flat())];

/** The causes that no tile tells: the GitOps controller itself, or an operator that no unit installs. */
function untoldStories(stories: Story<string>[], groups: Map<string, Group>, isFiltered: boolean) {
  return stories.filter((story) => {
    if (story.unit !== undefined) return false;
    const held = story.heldUp.units.map((id) => groups.get(id));
    if (held.length === 0) return !isFiltered;
    return !held.includes("trouble") && held.some((group) => group === "ready" || group === "syncing");
  });
}

/** When many tiles have one cause, that is the news. */
function sharedCause(stories: Story<string>[], groups: Map<string, Group>): string | undefined {
  const [widest] = stories
    .map((story) => ({ story, reach: unitsOf(story).filter((id) => groups.get(id) === "trouble").length }))
    .sort((a, b) => b.reach - a.reach);
  return widest && widest.reach > 2 ? `${unitCount(widest.reach)} share a cause: ${widest.story.title}` : undefined;
}

function calmHeadline(
  { source, counts }: Pick<WallboardView, "source" | "counts">,
  isFiltered: boolean,
): BoardHeadline {
  if (source.state === "snapshot")
    return { tone: "unknown", title: "No problem seen", detail: "This is a snapshot, not the present state." };
  if (counts.unknown > 0 || source.warning) {
    const detail = counts.unknown > 0 ? `The state of ${unitCount(counts.unknown)} is unknown.` : undefined;
    return { tone: "unknown", title: "No problem seen", detail };
  }
  if (counts.silenced > 0) return { tone: "ok", title: "Nothing needs attention" };
  if (counts.syncing > 0) return { tone: "ok", title: "Nothing is wrong" };
  if (counts.ready > 0) return { tone: "ok", title: "Everything is ready" };
  return { tone: "unknown", title: isFiltered ? "No unit matches these filters" : "There are no units" };
}

function alarmOf(
  tiles: WallboardTile[],
  untold: Story<string> | undefined,
  shared?: string,
): BoardHeadline | undefined {
  if (tiles.length === 0 && !untold) return undefined;
  const isError = untold?.severity === "error" || tiles.some(({ state }) => state !== "warning");
  const subject = tiles.length > 0 ? unitCount(tiles.length) : "The cluster";
  return {
    tone: isError ? "error" : "warning",
    title: `${subject} ${tiles.length > 1 ? "need" : "needs"} attention`,
    detail: untold?.title ?? shared,
  };
}

function tileOf(unit: Unit, story: Story<string> | undefined, showsCluster: boolean): WallboardTile {
  const { id, ref, state, status, headline, cluster, project } = unit;
  const place = [showsCluster && cluster !== HOME_CLUSTER && cluster, project !== "default" && project];
  const fault = story && deepestFault(story.evidence);
  return {
    id,
    name: ref.name,
    place: place.filter(Boolean).join(" · "),
    state,
    status,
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
  const units = estate.units.filter((unit) => passes(unit, filter));
  const source = sourceOf(estate, units, now);
  const isOld = isOutOfReach(estate);
  const silenced = silencedUnits(estate.units);
  const groupOf = (unit: Unit): Group => {
    // A stale board keeps what it last saw. A live one must not pass old news off as present.
    if (source.state !== "stale" && isOld(unit)) return "unknown";
    return silenced.has(unit.id) ? "silenced" : GROUPS[unit.state];
  };
  const groups = new Map(units.map((unit) => [unit.id, groupOf(unit)]));
  const counts = { trouble: 0, syncing: 0, unknown: 0, silenced: 0, ready: 0 };
  for (const group of groups.values()) counts[group]++;

  const stories = estate.stories.filter(({ when, severity }) => when === "now" && severity !== "note");
  const storyById = new Map(stories.map((story) => [story.id, story]));
  const showsCluster = new Set(units.map(({ cluster }) => cluster)).size > 1;
  const tiles = units
    .filter(({ id }) => groups.get(id) === "trouble")
    .map((unit) => tileOf(unit, storyById.get(unit.headline.story ?? ""), showsCluster));

  const isFiltered = describeFilter(filter).length > 0;
  const [untold] = untoldStories(stories, groups, isFiltered);
  return {
    now: source.state === "snapshot" ? estate.now : now,
    build: estate.server.build,
    title: titleOf(estate, filter),
    source,
    verdict:
      BLIND_HEADLINES[source.state] ??
      alarmOf(tiles, untold, sharedCause(stories, groups)) ??
      calmHeadline({ source, counts }, isFiltered),
    tiles,
    counts,
  };
}
