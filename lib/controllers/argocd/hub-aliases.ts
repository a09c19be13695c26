import { groupBy } from "@/lib/base/collections";
import type { KnownCluster } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import { HOME_CLUSTER, kindKey } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import { destinationClusterOf } from "./application-spec";

/**
 * The destinations that are Argo CD's own cluster under another name or URL. An Application that lives both at home and
 * on such a destination, and deploys to one remote cluster from both, is one Application: two would fight.
 */
export function hubAliases(units: readonly RenderedUnit[], known: readonly KnownCluster[]): KnownCluster[] {
  const applications = units.filter(({ ref }) => kindKey(ref) === KIND.application);
  const destinationOf = ({ definition }: RenderedUnit) => destinationClusterOf(definition.object, known);
  const aliases = new Set<string>();
  for (const namesakes of groupBy(applications, ({ ref }) => `${ref.namespace}/${ref.name}`).values()) {
    const atHome = namesakes.length > 1 ? namesakes.find(({ ref }) => !ref.cluster) : undefined;
    const destination = atHome && destinationOf(atHome);
    if (!destination || destination === HOME_CLUSTER) continue;
    for (const twin of namesakes)
      if (twin.ref.cluster && destinationOf(twin) === destination) aliases.add(twin.ref.cluster);
  }
  // A cluster with a context of its own is read apart, so the user holds it to be another.
  const isReadApart = (name: string) => known.some((cluster) => cluster.name === name && cluster.context);
  return [...aliases].filter((name) => !isReadApart(name)).map((name) => ({ name, isHome: true }));
}
