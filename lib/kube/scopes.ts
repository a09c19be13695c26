import { apiDefinedBy, DEFINERS } from "./catalog/definers";
import { isClusterScoped } from "./catalog/scope";
import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, kindKeyOf, parseKindKey, type KindKey } from "@/lib/model/ref";

const WITH_SCOPE = new Map(DEFINERS.filter(({ scope }) => scope).map((one) => [parseKindKey(one.kind).kind, one]));

/** Tells whether a kind is cluster-scoped: from the clusters, else from CRDs in Git, else from what is well known. */
export function scopesOf(estate: Estate): (kind: KindKey) => boolean {
  const scopes = new Map<KindKey, boolean>();
  const learn = (definition: KubeObject) => {
    const group = textAt(definition, "spec", "group");
    const kind = textAt(definition, "spec", "names", "kind");
    const legacy = definition.apiVersion.endsWith("/v1") && definition.kind === "CompositeResourceDefinition";
    const scope = textAt(definition, "spec", "scope") ?? (legacy ? "Cluster" : "Namespaced");
    if (group && kind) scopes.set(kindKey({ group, kind }), scope !== "Namespaced");
  };
  for (const unit of estate.rendering?.units ?? [])
    for (const { object } of unit.manifests) {
      if (object.kind === "CustomResourceDefinition" || object.kind === "CompositeResourceDefinition") learn(object);
      const definer = WITH_SCOPE.get(object.kind);
      if (!definer || definer.kind !== kindKeyOf(object)) continue;
      const { group, kinds, scope } = apiDefinedBy(definer, object);
      if (group) for (const kind of kinds) scopes.set(kindKey({ group, kind }), scope === "Cluster");
    }
  for (const cluster of estate.clusters.values()) {
    for (const [kind, table] of cluster.kinds)
      if (table.namespaces.size > 0) scopes.set(kind, table.namespaces.has(""));
    cluster.kinds.get(KIND.crd)?.namespaces.get("")?.forEach(learn);
    for (const [kind, served] of cluster.served ?? []) scopes.set(kind, !served.namespaced);
  }
  return (kind) => {
    let clusterScoped = scopes.get(kind);
    if (clusterScoped === undefined) scopes.set(kind, (clusterScoped = isClusterScoped(kind)));
    return clusterScoped;
  };
}
