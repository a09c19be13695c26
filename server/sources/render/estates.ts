import type { KnownCluster, RootConfig } from "@/lib/model/config";
import type { Manifest, RenderedUnit, Rendering, WantedValues } from "@/lib/model/rendering";
import { findBootstrapStep } from "./bootstrap/bootstrap-step";
import { joinContents, type Contents } from "./model/contents";
import { CONTROLLERS, implicitUnit, rendererFor } from "./renderers/controllers";
import { missingClusters, excuseFailures, type MissingInput } from "./model/missing-inputs";
import { Memo } from "@/server/base/memo";
import { Progress } from "./walk/progress";
import { chooseRoots } from "./roots/choose";
import type { RootSet } from "./roots/discover";
import { readRoot } from "./roots/read-root";
import { isOthersSample } from "./parse/samples";
import { Scan } from "./parse/scan";
import { findInstallation, findSettings } from "./roots/installation";
import { valuesHint, wantedValues } from "./roots/wanted-values";
import { isBelow, parentPath } from "@/server/base/files/tree";
import type { WorkingFolder } from "./fetch/working-folder";
import { summaryOf } from "./walk/summary";
import { unitsAmong, walkEstate, type Walk, type WalkContext } from "./walk/walk";

interface Walked {
  set: RootSet;
  root: Contents;
  walk: Walk;
  /** Those that the repository registers. */
  clusters: KnownCluster[];
}

const NOTHING = { bootstrap: [], settings: [], settingCharts: [], failures: [], unread: [] };

function byName(clusters: readonly KnownCluster[]): KnownCluster[] {
  const merged = new Map<string, KnownCluster>();
  for (const cluster of clusters) merged.set(cluster.name, { ...cluster, ...merged.get(cluster.name) });
  return [...merged.values()];
}

/**
 * A unit may register a cluster that others deploy to or generate from, or show that a destination is the home
 * cluster. A walk that learns either is done again.
 */
async function walkWithClusters(context: WalkContext, root: Contents, known: KnownCluster[], withLive: boolean) {
  const walk = (clusters: KnownCluster[]) => {
    const informed = { ...context, clusters: byName([...context.config.clusters, ...clusters]) };
    return walkEstate(informed, root.manifests, [
      unitsAmong(context.live, root.manifests),
      withLive ? context.live.units : [],
    ]);
  };
  const before = byName([...(root.clusters ?? []), ...known]);
  const first = await walk(before);
  const registered = [...before, ...first.clusters];
  const all = [...context.config.clusters, ...registered];
  const aliases = CONTROLLERS.flatMap((controller) => controller.homeAliases?.(first.units, all) ?? []);
  const clusters = byName([...registered, ...aliases]);
  const hasLearnt = clusters.length > before.length || aliases.length > 0;
  return { walk: hasLearnt ? await walk(clusters) : first, clusters };
}

function filesOf({ root, walk }: Walked): Set<string> {
  return new Set([root, ...walk.units].flatMap(({ manifests }) => summaryOf(manifests).files));
}

const lackOfValues = ({ chart, keys }: WantedValues) =>
  keys.length === 0
    ? `The root chart ${chart} was rendered with its default values.`
    : `The root chart ${chart} was rendered with no value for ${keys.slice(0, 3).join(", ")}${keys.length > 3 ? " and more" : ""}.`;

/** The units, with no failure that may rest on a value or a cluster that Wavegate was not given. */
function certainUnits(
  { config, live }: WalkContext,
  { walk }: Walked,
  wanted: readonly WantedValues[],
): RenderedUnit[] {
  const knowsClusters = config.clusters.length > 0 || live.units.length > 0;
  return excuseFailures(walk.units, ({ definition }, parent): MissingInput | undefined => {
    if (parent) return knowsClusters ? undefined : missingClusters(parent);
    const lack = wanted.find(({ chart }) => chart === "." || isBelow(chart, definition.source?.file ?? ""));
    return lack && { reason: lackOfValues(lack), hint: valuesHint(lack) };
  });
}

/** What the user should know about how an estate was read. */
function withProvenance(context: WalkContext, scan: Scan, walked: Walked, rendering: Rendering): Rendering {
  const { set, walk } = walked;
  const wanted = walk.units.length > 0 ? set.roots.flatMap((root) => wantedValues(scan, root) ?? []) : [];
  const asked = wanted.map((lack) => `${lackOfValues(lack)} If its installer sets any, pass ${valuesHint(lack)}.`);
  return {
    ...rendering,
    units: walk.units.length > 0 ? certainUnits(context, walked, wanted) : rendering.units,
    roots: set.roots,
    wantedValues: [...wanted, ...(set.wantedValues ?? [])],
    assumptions: [...walk.assumptions, ...asked, ...(set.assumptions ?? [])],
  };
}

function toRendering(scan: Scan, walked: Walked, isReached: (file: string) => boolean): Rendering {
  const { set, root, walk, clusters } = walked;
  const name = set.name || ".";
  const step = findBootstrapStep(scan, walk.units, isReached);
  const paths = set.roots.map(({ path }) => path);
  const isPassedOver = (file: string) => isReached(file) || isOthersSample(file, paths);
  const found = { ...findSettings(scan, isPassedOver), bootstrapGroups: step.groups, bootstrapSigns: step.signs };
  // Beside the object that the estate applies, another of its name is a patch for it or a leftover.
  const isApplied = ({ object: { kind, metadata } }: Manifest) =>
    [root, ...walk.units].some(({ manifests }) =>
      manifests.some(({ object }) => object.kind === kind && object.metadata.name === metadata.name),
    );
  const settings = { ...found, settings: found.settings.filter((setting) => !isApplied(setting)) };
  if (walk.units.length === 0 && root.manifests.length > 0)
    return { ...NOTHING, name, units: [implicitUnit(set.name, root)], ...settings, clusters };
  if (walk.units.length + [set, root].flatMap(({ failures, unread }) => [...failures, ...unread]).length === 0) {
    const reason = `No Application, ApplicationSet, Kustomization or HelmRelease was found in ${name}.`;
    const hint = "--root PATH, with --values FILE for a chart";
    return { ...NOTHING, name, units: [], ...settings, clusters, unread: [{ type: "path", name, reason, hint }] };
  }
  // What a unit that manages the root reports is not reported twice.
  const key = (entry: unknown) => JSON.stringify(entry);
  const reported = new Set(
    walk.units
      .flatMap((unit) => [...unit.failures, ...unit.unread.map(({ name, source }) => ({ name, source }))])
      .map(key),
  );
  return {
    name,
    units: walk.units,
    bootstrap: [...root.manifests.filter(({ object }) => !rendererFor(object)), ...step.namespaces],
    ...settings,
    clusters,
    failures: [...set.failures, ...root.failures].filter((failure) => !reported.has(key(failure))),
    unread: [...set.unread, ...root.unread].filter(({ name, source }) => !reported.has(key({ name, source }))),
  };
}

/** Positive when the clusters run most of an alternative's units, from the same places. */
function likeness({ live }: WalkContext, { walk }: Walked): number {
  const place = ({ spec }: Manifest["object"]) =>
    JSON.stringify(spec)
      ?.match(/"path":"[^"]*"/g)
      ?.join();
  return walk.units.reduce((sum, { ref, definition }) => {
    const running = live.find(ref)?.whole;
    return sum + (running ? 1 + Number(place(running) === place(definition.object)) : -0.1);
  }, 0);
}

function walkSets(context: WalkContext, scan: Scan, sets: readonly RootSet[], known: KnownCluster[], withLive = false) {
  return Promise.all(
    sets.map(async (set): Promise<Walked> => {
      const root = joinContents(await Promise.all(set.roots.map((entry) => readRoot(context, scan, entry))));
      return { set, root, ...(await walkWithClusters(context, root, known, withLive)) };
    }),
  );
}

/**
 * The alternatives that `--root` left out. Their files must not pass for loose settings or for a bootstrap's, or the
 * root would be judged otherwise than when it is found. Nothing is fetched for them.
 */
async function unaskedAlternatives(
  asking: WalkContext,
  scan: Scan,
  working: WorkingFolder,
  asked: readonly RootSet[],
  known: KnownCluster[],
) {
  const context = {
    ...asking,
    fetcher: asking.fetcher.localOnly(),
    memo: new Memo(),
    progress: new Progress(),
  };
  const found = await chooseRoots(context, scan, working);
  const others = found.filter(({ name }) => !asked.some((set) => set.name === name));
  return others.length < found.length ? walkSets(context, scan, others, known) : [];
}

export async function renderFolder(
  bare: WalkContext,
  working: WorkingFolder,
  roots: readonly RootConfig[] = [],
): Promise<Rendering[]> {
  const scan = new Scan(bare.cache, working);
  const { clusters: known, plugins } = findInstallation(scan);
  const config = { ...bare.config, plugins: { ...plugins, ...bare.config.plugins } };
  const context = { ...bare, config, clusters: byName([...bare.config.clusters, ...known]) };
  const hasLive = context.live.units.length > 0;
  const sets = await chooseRoots(context, scan, working, roots);
  const all = await walkSets(context, scan, sets, known, hasLive && sets.length === 1);
  if (hasLive && sets.length > 1) {
    const [best] = all.sort((a, b) => likeness(context, b) - likeness(context, a));
    if (best) Object.assign(best, await walkWithClusters(context, best.root, known, true));
  }

  // Settings in a file or kustomization that only another alternative reads are that alternative's.
  const every = [...all, ...(roots.length > 0 ? await unaskedAlternatives(context, scan, working, sets, known) : [])];
  const reached = every.map(filesOf);
  const reads = ({ root, walk }: Walked, folder: string) => walk.folders.has(folder) || root.folders?.includes(folder);
  const repository = await working.state;
  return all.map((walked) => {
    const isOthers = (folder: string) => !reads(walked, folder) && every.some((other) => reads(other, folder));
    const isReached = (file: string) => reached.some((files) => files.has(file)) || isOthers(parentPath(file));
    return { ...withProvenance(context, scan, walked, toRendering(scan, walked, isReached)), repository };
  });
}

export async function renderCluster(context: WalkContext): Promise<Rendering[]> {
  const { walk, clusters } = await walkWithClusters(context, joinContents([]), [], true);
  return [{ ...NOTHING, name: "cluster", units: walk.units, clusters }];
}
