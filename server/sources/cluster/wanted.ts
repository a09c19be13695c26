/** Which kinds and namespaces the units name, on which cluster. */
import { controllerOf, destinationOf } from "@/lib/controllers/controllers";
import { byIdentity } from "@/lib/base/collections";
import type { KnownCluster } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { clusterOf, kindKey, kindKeyOf, type KindKey } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";

export interface Wanted {
  kinds: Set<KindKey>;
  namespaces: Set<string>;
}

export const UNIT_KINDS: readonly KindKey[] = [KIND.application, KIND.kustomization, KIND.helmRelease];

function wantedOf(members: readonly [KindKey, string | undefined][]): Wanted {
  return {
    kinds: new Set(members.flatMap(([kind]) => kind || [])),
    namespaces: new Set(members.flatMap(([, namespace]) => namespace || [])),
  };
}

const inInventory = byIdentity((unit: KubeObject) =>
  wantedOf((controllerOf(unit)?.namedObjects(unit) ?? []).map((named) => [kindKey(named), named.namespace])),
);

const inGit = byIdentity(({ manifests }: RenderedUnit) =>
  wantedOf(manifests.map(({ object }) => [kindKeyOf(object), object.metadata.namespace])),
);

export function wantedByCluster(
  live: readonly { cluster: string; object: KubeObject }[],
  rendered: readonly RenderedUnit[],
  known: readonly KnownCluster[],
): Map<string, Wanted> {
  const byCluster = new Map<string, Wanted>();
  function add(unit: KubeObject, holder: string, { kinds, namespaces }: Wanted) {
    const { cluster, namespace: target } = destinationOf(unit, known, holder);
    const wanted = byCluster.get(cluster) ?? { kinds: new Set(), namespaces: new Set() };
    byCluster.set(cluster, wanted);
    if (target) wanted.namespaces.add(target);
    for (const kind of kinds) wanted.kinds.add(kind);
    for (const namespace of namespaces) wanted.namespaces.add(namespace);
  }
  for (const { cluster, object } of live) add(object, cluster, inInventory(object));
  for (const unit of rendered) add(unit.definition.object, clusterOf(unit.ref), inGit(unit));
  return byCluster;
}
