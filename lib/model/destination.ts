import type { KnownCluster } from "./config";
import { HOME_CLUSTER } from "./ref";

const LOCAL_SERVER = /^https:\/\/kubernetes\.default(\.svc(\.cluster\.local)?)?(:443)?$/;

function plainServer(server: string): string {
  return server.replace(/\/\/[^/@]*@/, "//").replace(/(?<!\/)\/+$/, "");
}

interface Destination {
  server?: string;
  name?: string;
}

function idOf({ name, ...destination }: Destination, known: readonly KnownCluster[], holder: string): string {
  const server = destination.server || known.find((cluster) => cluster.name === name)?.server;
  if (!server) return !name || name === HOME_CLUSTER ? holder : name;
  const url = plainServer(server);
  if (LOCAL_SERVER.test(url)) return holder;
  return known.find((cluster) => cluster.server && plainServer(cluster.server) === url)?.name ?? url;
}

/**
 * The canonical id of an Argo CD destination: the cluster's name where it is known, else its URL.
 * `holder` is the cluster that the Application itself lives in, which is what "in-cluster" means to it.
 */
export function destinationCluster(
  destination: Destination,
  known: readonly KnownCluster[],
  holder = HOME_CLUSTER,
): string {
  const id = idOf(destination, known, holder);
  return known.some(({ name, isHome }) => isHome && name === id) ? HOME_CLUSTER : id;
}
