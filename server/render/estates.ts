import { posix } from "node:path";
import { hubAliases } from "@/lib/argocd/hub-aliases";
import type { KnownCluster } from "@/lib/model/config";
import { makeRef } from "@/lib/model/ref";
import type { Manifest, RenderedUnit, Rendering } from "@/lib/model/rendering";
import { findBootstrapStep } from "./bootstrap/bootstrap-step";
import { joinContents, type Contents } from "./contents";
import { rendererFor } from "./dialects";
import { isOthersSample } from "./roots/candidates";
import { chooseRoots } from "./roots/choose";
import type { RootSet } from "./roots/discover";
import { findPlugins } from "./roots/plugins";
import { readRoot } from "./roots/read-root";
import { Scan } from "./roots/scan";
import { findClusters, findSettings } from "./roots/settings";
import type { Session } from "./session";
import { parentPath } from "./sources/tree";
import type { WorkingFolder } from "./sources/working-folder";
import { summaryOf } from "./summary";
import { unitsAmong, walkEstate, type Walk } from "./walk";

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
async function walkWithClusters(session: Session, root: Contents, known: KnownCluster[], withLive: boolean) {
  const walk = (clusters: KnownCluster[]) => {
    const informed = { ...session, clusters: byName([...session.config.clusters, ...clusters]) };
    return walkEstate(informed, root.manifests, [
      unitsAmong(informed, root.manifests),
      withLive ? session.live.units : [],
    ]);
  };
  const before = byName([...(root.clusters ?? []), ...known]);
  const first = await walk(before);
  const registered = [...before, ...first.clusters];
  const aliases = hubAliases(first.units, [...session.config.clusters, ...registered]);
  const clusters = byName([...registered, ...aliases]);
  const hasLearnt = clusters.length > before.length || aliases.length > 0;
  return { walk: hasLearnt ? await walk(clusters) : first, clusters };
}

/** Manifests that no unit holds are shown as one Application would sync them. */
function implicitUnit(name: string, root: Contents): RenderedUnit {
  const spec = {
    project: "default",
    destination: { name: "in-cluster", namespace: "default" },
    source: { path: name },
    syncPolicy: { automated: {} },
  };
  const ref = makeRef(
    "argoproj.io",
    "Application",
    "argocd",
    posix.basename(name).replace(/\.(ya?ml|json)$/, "") || "repository",
  );
  const object = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name: ref.name, namespace: ref.namespace },
    spec,
  };
  return { ref, definition: { object }, manifests: root.manifests, unread: root.unread, failures: root.failures };
}

function filesOf({ root, walk }: Walked): Set<string> {
  return new Set([root, ...walk.units].flatMap(({ manifests }) => summaryOf(manifests).files));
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
function likeness({ live }: Session, { walk }: Walked): number {
  const place = ({ spec }: Manifest["object"]) =>
    JSON.stringify(spec)
      ?.match(/"path":"[^"]*"/g)
      ?.join();
  return walk.units.reduce((sum, { ref, definition }) => {
    const running = live.find(ref)?.whole;
    return sum + (running ? 1 + Number(place(running) === place(definition.object)) : -0.1);
  }, 0);
}

export async function renderFolder(bare: Session, working: WorkingFolder): Promise<Rendering[]> {
  const scan = new Scan(bare, working);
  const known = findClusters(scan);
  const config = { ...bare.config, plugins: { ...findPlugins(scan), ...bare.config.plugins } };
  const session = { ...bare, config, clusters: byName([...bare.config.clusters, ...known]) };
  const hasLive = session.live.units.length > 0;
  const sets = await chooseRoots(session, scan, working);
  const all = await Promise.all(
    sets.map(async (set): Promise<Walked> => {
      const root = joinContents(await Promise.all(set.roots.map((entry) => readRoot(session, scan.tree, entry))));
      return { set, root, ...(await walkWithClusters(session, root, known, hasLive && sets.length === 1)) };
    }),
  );
  if (hasLive && sets.length > 1) {
    const [best] = all.sort((a, b) => likeness(session, b) - likeness(session, a));
    if (best) Object.assign(best, await walkWithClusters(session, best.root, known, true));
  }

  // Settings in a file or kustomization that only another alternative reads are that alternative's.
  const reached = all.map(filesOf);
  const reads = ({ root, walk }: Walked, folder: string) => walk.folders.has(folder) || root.folders?.includes(folder);
  const repository = await working.state;
  return all.map((walked) => {
    const isOthers = (folder: string) => !reads(walked, folder) && all.some((other) => reads(other, folder));
    const isReached = (file: string) => reached.some((files) => files.has(file)) || isOthers(parentPath(file));
    return { ...toRendering(scan, walked, isReached), repository };
  });
}

export async function renderCluster(session: Session): Promise<Rendering[]> {
  const { walk, clusters } = await walkWithClusters(session, joinContents([]), [], true);
  return [{ ...NOTHING, name: "cluster", units: walk.units, clusters }];
}
