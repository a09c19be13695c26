import type { EstateView } from "../api/views";
import type { WallboardTile, WallboardView } from "../api/wallboard-view";
import { figure } from "../layout/fold-cell";
import { countOf } from "../model/message";
import { clusterOf, HOME_CLUSTER } from "../model/ref";
import type { UnitState, UnitSummary } from "../model/report";
import { describeFilter, FILTER_NAMES, passes, type UnitFilter } from "./filter";

type Unit = UnitSummary<string>;
type Group = keyof WallboardView["counts"];

const MOST_TILES = 90;
/** The engine analyses at least every 2 s. */
const OVERDUE_MS = 12_000;

const GROUPS: Record<UnitState, Group> = {
  failing: "trouble",
  stuck: "trouble",
  warning: "trouble",
  syncing: "syncing",
  unknown: "unknown",
  planned: "unknown",
  ready: "ready",
};

/** A silence hides bad news only: a silenced unit that is well counts as ready. */
const groupOf = ({ state, silenced }: Unit): Group => (silenced && state !== "ready" ? "silenced" : GROUPS[state]);

const unitCount = (count: number) => `${figure(count)} ${count === 1 ? "unit" : "units"}`;

function sourceOf(estate: EstateView, units: Unit[], now: number): WallboardView["source"] {
  const used = new Set(units.flatMap((unit) => [unit.cluster, clusterOf(unit.ref)]));
  const clusters = estate.clusters.filter(({ id, connection }) => connection && (used.size === 0 || used.has(id)));
  const lost = clusters.filter(({ connection }) => connection?.state === "lost");
  const [first] = lost;
  if (first) {
    const name = lost.length > 1 ? countOf(lost.length, "cluster") : `Cluster ${first.origin ?? first.id}`;
    const isAllOld = units.every((unit) => lost.some(({ id }) => id === unit.cluster || id === clusterOf(unit.ref)));
    return {
      state: isAllOld ? "stale" : "live",
      warning: `${name} cannot be reached.`,
      since: first.connection?.since,
    };
  }
  if (estate.loading.length > 0) return { state: "reading" };
  if (!estate.live) return { state: "git" };
  if (clusters.some(({ connection }) => connection?.state === "recorded"))
    return { state: "snapshot", since: estate.now };
  if (now - estate.now > OVERDUE_MS) return { state: "stale", warning: "The analysis has stopped.", since: estate.now };
  const isLagging = clusters.some(({ gaps }) => gaps.some(({ coverage }) => coverage.state === "stale"));
  return { state: "live", warning: isLagging ? "Some kinds are not being watched." : undefined };
}

function verdictOf(
  { source, counts, tiles }: Pick<WallboardView, "source" | "counts" | "tiles">,
  whenEmpty: string,
  unowned: EstateView["stories"],
): WallboardView["verdict"] {
  if (source.state === "stale") return { tone: "unknown", title: "The present state is unknown" };
  if (source.state === "reading") return { tone: "unknown", title: "Reading the estate" };
  if (source.state === "git")
    return { tone: "unknown", title: "No cluster is connected", detail: "The wallboard shows live state only." };
  const [story] = unowned;
  const isError = story?.severity === "error" || tiles.some(({ state }) => state !== "warning");
  const tone = isError ? "error" : "warning";
  if (counts.trouble > 0) {
    const title = `${unitCount(counts.trouble)} ${counts.trouble === 1 ? "needs" : "need"} attention`;
    return { tone, title, detail: story?.title };
  }
  if (story) return { tone, title: "The cluster needs attention", detail: story.title };
  if (counts.unknown > 0)
    return {
      tone: "unknown",
      title: "No problem seen",
      detail: `The state of ${unitCount(counts.unknown)} is unknown.`,
    };
  if (source.warning) return { tone: "unknown", title: "No problem seen" };
  if (counts.silenced > 0) return { tone: "ok", title: "Nothing needs attention" };
  if (counts.syncing > 0) return { tone: "ok", title: "Nothing is wrong" };
  return counts.ready > 0 ? { tone: "ok", title: "Everything is ready" } : { tone: "unknown", title: whenEmpty };
}

function tileOf(unit: Unit, showsCluster: boolean): WallboardTile {
  const { id, ref, state, status, headline, cluster, project } = unit;
  const place = [showsCluster && cluster !== HOME_CLUSTER && cluster, project !== "default" && project];
  return {
    ...{ id, name: ref.name, place: place.filter(Boolean).join(" · "), state, status },
    cause: headline.title,
    since: headline.since,
    waves: unit.waves.map((wave) => ({ ...wave, gate: undefined })),
  };
}

/** What is wrong now, and nothing else of the estate: this is all that the wallboard token opens. */
export function wallboardOf(estate: EstateView, filter: UnitFilter, now: number): WallboardView {
  const units = estate.units.filter((unit) => passes(unit, filter));
  const isFiltered = FILTER_NAMES.some((name) => filter[name].length > 0);
  const counts = { trouble: 0, syncing: 0, unknown: 0, silenced: 0, ready: 0 };
  for (const unit of units) counts[groupOf(unit)]++;
  const showsCluster = new Set(units.map(({ cluster }) => cluster)).size > 1;
  const troubled = units.filter((unit) => groupOf(unit) === "trouble");
  const tiles = troubled.slice(0, MOST_TILES).map((unit) => tileOf(unit, showsCluster));
  const source = sourceOf(estate, units, now);
  // An operator that no unit installs, or the GitOps controller itself, has no tile to be on.
  const unowned = estate.stories.filter(
    ({ when, severity, unit, heldUp }) => when === "now" && severity !== "note" && !unit && heldUp.units.length === 0,
  );
  const whenEmpty = isFiltered ? "No unit matches these filters" : "There are no units";
  const home = estate.clusters.find(({ connection }) => connection && connection.state !== "recorded");
  return {
    now: source.state === "snapshot" ? estate.now : now,
    build: estate.server.build,
    title: [home?.origin ?? [], describeFilter(filter)].flat().join(" · "),
    source,
    verdict: verdictOf({ source, counts, tiles }, whenEmpty, isFiltered ? [] : unowned),
    tiles,
    counts,
  };
}
