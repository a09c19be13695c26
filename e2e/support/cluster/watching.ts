import type { ClusterState } from "@/lib/model/cluster";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { object } from "../builders/manifests";
import { until } from "./control-plane";
import { watchClusters, type WatchOptions } from "@/server/sources/cluster/watch-clusters";

export const APPLICATION_CRD = { apiVersion: "argoproj.io/v1alpha1", kind: "Application" };

export const configMap = (path: string, fields = {}) => object("v1", "ConfigMap", path, fields);

/** An Application whose inventory names `members`, each as `group/Kind` or `group/Kind/namespace`. */
export function application(path: string, members: string[] = [], spec = {}) {
  const resources = members
    .map((member) => member.split("/"))
    .map(([group, kind, namespace]) => ({ group, kind, namespace, name: "a" }));
  const destination = { server: "https://kubernetes.default.svc" };
  return object(APPLICATION_CRD.apiVersion, "Application", path, {
    spec: { project: "default", destination, ...spec },
    status: { resources },
  });
}

/** All but the times, in order. */
export function contentOf({ kinds, served, connection }: ClusterState) {
  return {
    state: connection.state,
    served,
    kinds: [...kinds].map(([kind, { coverage, namespaces }]) => ({
      kind,
      coverage: { ...coverage, since: undefined },
      objects: [...namespaces.values()].flatMap((bucket) => [...bucket.values()]),
    })),
  };
}

export async function startWatching(options: WatchOptions) {
  const timing = { probeEveryMs: 300, retryMs: 50, slowRetryMs: 600, ...options.timing };
  const watch = await watchClusters({ env: {}, ...options, timing });
  await watch.complete();
  const home = () => watch.clusters().get(HOME_CLUSTER) as ClusterState;
  const coverage = (kind: string) => home().kinds.get(kind)?.coverage;
  function get(kind: string, path: string) {
    const [name = "", namespace = ""] = path.split("/").reverse();
    return home().kinds.get(kind)?.namespaces.get(namespace)?.get(name);
  }
  return {
    ...watch,
    home,
    coverage,
    get,
    sees: (kind: string, path: string) => until(`${kind} ${path}`, () => get(kind, path)),
    reaches: (kind: string, state: string) => until(`${kind} to be ${state}`, () => coverage(kind)?.state === state),
    connects: (state: string) => until(`the connection to be ${state}`, () => home().connection.state === state),
  };
}
