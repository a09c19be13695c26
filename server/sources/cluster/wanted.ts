/** Which kinds and namespaces the units name, on which cluster. */
import { destinationClusterOf } from "@/lib/controllers/argocd/application-spec";
import { inventoryOf } from "@/lib/controllers/flux/inventory";
import { byIdentity } from "@/lib/base/collections";
import type { KnownCluster } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import { groupOf, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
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

const inInventory = byIdentity((unit: KubeObject) => {
  const entries = [
    ...itemsAt(unit, "status", "resources"),
    ...itemsAt(unit, "status", "operationState", "syncResult", "resources"),
    ...itemsAt(unit, "spec", "healthChecks"),
    ...(inventoryOf(unit, "") ?? []).map(({ ref }) => ref),
  ];
  return wantedOf(
    entries.map((entry) => {
      const group = textAt(entry, "group") ?? groupOf(textAt(entry, "apiVersion") ?? "");
      return [kindKey({ group, kind: textAt(entry, "kind") ?? "" }), textAt(entry, "namespace")];
    }),
  );
});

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
    const cluster = destinationClusterOf(unit, known, holder);
    const wanted = byCluster.get(cluster) ?? { kinds: new Set(), namespaces: new Set() };
    byCluster.set(cluster, wanted);
    const target = textAt(unit, "spec", "destination", "namespace") ?? textAt(unit, "spec", "targetNamespace");
    if (target) wanted.namespaces.add(target);
    for (const kind of kinds) wanted.kinds.add(kind);
    for (const namespace of namespaces) wanted.namespaces.add(namespace);
  }
  for (const { cluster, object } of live) add(object, cluster, inInventory(object));
  for (const unit of rendered) add(unit.definition.object, clusterOf(unit.ref), inGit(unit));
  return byCluster;
}
