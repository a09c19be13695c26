import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { usualPlural } from "@/lib/kube/catalog/plural";
import { isClusterScoped } from "@/lib/kube/catalog/scope";
import type { ClusterState } from "@/lib/model/cluster";
import { uniqueBy } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import { objectsIn } from "@/lib/model/kind-table";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, kindKey, kindKeyOf, parseKindKey, type KindKey } from "@/lib/model/ref";
import { BASE_KINDS } from "@/server/sources/cluster/base-kinds";
import { UNIT_KINDS, wantedByCluster } from "@/server/sources/cluster/wanted";

/** A resource that Wavegate lists and watches. */
export interface Read {
  group: string;
  resource: string;
  namespaced: boolean;
  /** Neither discovery nor a CRD gave its name. */
  guessed: boolean;
}

/** Whoever writes a manifest chooses these names, and must not get a wildcard or a subresource into the role. */
const PLAIN_GROUP = /^[a-z0-9.-]*$/;
const PLAIN_RESOURCE = /^[a-z][a-z0-9-]*$/;

const mayGrant = ({ group, resource }: Read) =>
  PLAIN_GROUP.test(group) && PLAIN_RESOURCE.test(resource) && (group !== "" || resource !== "secrets");

function definitionsIn({ rendering }: Estate, cluster: ClusterState | undefined): Map<KindKey, KubeObject> {
  const manifests = [...(rendering?.bootstrap ?? []), ...(rendering?.units ?? []).flatMap((unit) => unit.manifests)];
  const inGit = manifests.map(({ object }) => object).filter((object) => kindKeyOf(object) === KIND.crd);
  return new Map(
    [...inGit, ...objectsIn(cluster?.kinds.get(KIND.crd))].map((crd) => [
      kindKey({ group: textAt(crd, "spec", "group") ?? "", kind: textAt(crd, "spec", "names", "kind") ?? "" }),
      crd,
    ]),
  );
}

function readsOn(estate: Estate, id: string, named: ReadonlySet<KindKey>): Read[] {
  const cluster = estate.clusters.get(id);
  const served = cluster?.served;
  const definitions = definitionsIn(estate, cluster);
  const groups = new Set([...named, ...definitions.keys()].map((kind) => parseKindKey(kind).group));
  // What a cluster does not serve yet, the estate may be about to install.
  const base = BASE_KINDS.filter((kind) => !served || served.has(kind) || groups.has(parseKindKey(kind).group));
  return [...base, ...named].map((key) => {
    const { group, kind } = parseKindKey(key);
    const crd = definitions.get(key);
    const plural = served?.get(key)?.plural ?? textAt(crd, "spec", "names", "plural");
    const scope = textAt(crd, "spec", "scope");
    const namespaced = served?.get(key)?.namespaced ?? (scope ? scope === "Namespaced" : !isClusterScoped(key));
    const guessed = plural === undefined && !BASE_KINDS.includes(key) && !isKubernetesGroup(group);
    return { group, resource: plural ?? usualPlural(kind), namespaced, guessed };
  });
}

function namedKinds({ clusters, rendering, config }: Estate): Map<string, ReadonlySet<KindKey>> {
  const live = [...clusters.values()].flatMap((cluster) =>
    UNIT_KINDS.flatMap((kind) => objectsIn(cluster.kinds.get(kind))).map((object) => ({ cluster: cluster.id, object })),
  );
  const wanted = wantedByCluster(live, rendering?.units ?? [], [...config.clusters, ...(rendering?.clusters ?? [])]);
  const ids = new Set([HOME_CLUSTER, ...clusters.keys(), ...wanted.keys()]);
  return new Map([...ids].map((id) => [id, wanted.get(id)?.kinds ?? new Set()]));
}

/** What the watcher asks of each cluster, for any of these alternatives. Never Secrets. */
export function neededReads(estates: readonly Estate[]): Map<string, Read[]> {
  const byCluster = new Map<string, Read[]>();
  for (const estate of estates)
    for (const [id, named] of namedKinds(estate)) {
      const reads = [...(byCluster.get(id) ?? []), ...readsOn(estate, id, named).filter(mayGrant)];
      byCluster.set(
        id,
        uniqueBy(reads, ({ group, resource }) => `${group}/${resource}`),
      );
    }
  return byCluster;
}
