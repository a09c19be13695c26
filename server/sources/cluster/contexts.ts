/** Which kubeconfig contexts are read, and which cluster each one is. Only those that the user named are. */
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { KubeContext } from "./kubeconfig";

/** The controller's own cluster comes first. */
export function contextsToRead(
  named: readonly string[],
  known: readonly KnownCluster[],
  find: (name: string | undefined, isHome: boolean) => KubeContext,
): KubeContext[] {
  const home = find(named[0] ?? known.find(({ name }) => name === HOME_CLUSTER)?.context, true);
  const configured = known.flatMap(({ name, context }) => (name === HOME_CLUSTER ? [] : (context ?? [])));
  const others = new Set([...named.slice(1), ...configured]);
  others.delete(home.name);
  return [home, ...[...others].map((name) => find(name, false))];
}

/** The destination that `wavegate.yaml` gives it, else the one at its server, else the one of its own name. */
export function clusterIdOf(
  { name, server }: KubeContext,
  known: readonly KnownCluster[],
  isDestination: (id: string) => boolean,
): string {
  const atServer = destinationCluster({ server }, known);
  const declared = known.find(({ context }) => context === name)?.name;
  return declared ?? (atServer !== HOME_CLUSTER && isDestination(atServer) ? atServer : name);
}
