import { destinationClusterOf } from "../application-spec";
import type { Bucket, ClusterState, LiveObject } from "@/lib/model/cluster";
import { byIdentity } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Manifest, RenderedUnit, Rendering, UnreadPart } from "@/lib/model/rendering";
import { clueOfChart, clueOfObject, isArgoCdChart, PARAMETERS_NAME, SETTINGS_NAME, type Clue } from "./clues";
import { versionOfChart, versionOfUrl } from "./version";

const isClue = (clue: Clue | undefined) => clue !== undefined;

function ofManifests(manifests: readonly Manifest[], namespace?: string): Clue[] {
  return manifests.flatMap(({ object, source }) => clueOfObject(object, namespace, source) ?? []);
}

function ofUnread(parts: readonly UnreadPart[], unit?: RenderedUnit, namespace?: string): Clue[] {
  return parts.flatMap((part) => {
    const version = versionOfUrl(part.name);
    return version
      ? { namespace: part.namespace ?? namespace, version }
      : (clueOfChart(part, unit?.ref, namespace) ?? []);
  });
}

/** The release of Argo CD that an Application's source or a HelmRelease's chart pins. */
function pinnedVersions(definition: KubeObject, namespace?: string): Clue[] {
  const sources = [fieldsAt(definition, "spec", "source"), fieldsAt(definition, "spec", "chart", "spec")];
  return [...itemsAt(definition, "spec", "sources"), ...sources].flatMap((source) => {
    const pin = textAt(source, "targetRevision") ?? textAt(source, "version");
    const version = isArgoCdChart(textAt(source, "chart") ?? "")
      ? versionOfChart(pin)
      : versionOfUrl(`${textAt(source, "repoURL")}?ref=${pin}`);
    return version ? { namespace, version } : [];
  });
}

const cluesOfUnit = byIdentity((unit: RenderedUnit): Clue[] => {
  const { object } = unit.definition;
  const namespace = textAt(object, "spec", "destination", "namespace") ?? textAt(object, "spec", "targetNamespace");
  return [
    ...ofManifests(unit.manifests, namespace),
    ...ofUnread(unit.unread, unit, namespace),
    ...pinnedVersions(object, namespace),
  ];
});

/**
 * The repository's clues, in tiers. What is applied to the controller's own cluster comes first, then files that
 * nothing reaches, then what is applied to other clusters, where it may set up another Argo CD altogether.
 */
export const cluesInRepository = byIdentity((rendering: Rendering): Clue[][] => {
  const deploysAtHome = ({ definition }: RenderedUnit) =>
    destinationClusterOf(definition.object, rendering.clusters) === HOME_CLUSTER;
  return [
    [
      ...ofManifests(rendering.bootstrap),
      ...ofUnread(rendering.unread),
      ...rendering.units.filter(deploysAtHome).flatMap(cluesOfUnit),
    ],
    [...ofManifests(rendering.settings), ...ofUnread(rendering.settingCharts)],
    rendering.units.filter((unit) => !deploysAtHome(unit)).flatMap(cluesOfUnit),
  ];
});

/** Where the root Applications are. A root chart's namespace is Wavegate's guess, so it tells nothing. */
export function rootNamespaceOf({ units }: Rendering): string | undefined {
  const tops = units.filter(
    ({ ref, parent, definition }) => !parent && ref.group === "argoproj.io" && definition.source && !definition.chart,
  );
  const [only, ...others] = new Set(tops.map(({ definition }) => definition.object.metadata.namespace));
  return others.length === 0 ? only : undefined;
}

const clueOfLive = byIdentity((object: LiveObject) => [clueOfObject(object)].filter(isClue));
const cluesOfBucket = byIdentity((bucket: Bucket) => [...bucket.values()].flatMap((object) => clueOfLive(object)));

export function cluesInCluster(cluster: ClusterState | undefined): Clue[] {
  const buckets = (kind: string) => [...(cluster?.kinds.get(kind)?.namespaces.values() ?? [])];
  const named = (bucket: Bucket) => [SETTINGS_NAME, PARAMETERS_NAME].flatMap((name) => bucket.get(name) ?? []);
  return [
    ...[KIND.statefulSet, KIND.deployment, KIND.argoCd].flatMap(buckets).flatMap((bucket) => cluesOfBucket(bucket)),
    ...buckets(KIND.configMap)
      .flatMap(named)
      .flatMap((object) => clueOfLive(object)),
  ];
}
