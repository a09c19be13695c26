import type { LiveObject } from "@/lib/model/cluster";
import type { Actual } from "@/lib/model/health";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { fieldsAt, flagAt, itemsAt, textAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { countOf } from "@/lib/model/message";
import { refOf, type Ref } from "@/lib/model/ref";
import { inspect } from "./commands";
import { warningsOf } from "./events";
import { exists, follow, judgeRef } from "./lookup";
import { troubledPod } from "./pod";
import { failedAfter, PATIENCE, type Assessor } from "./subject";
import { because, explained, actually, worstTrouble } from "./verdict";
import { assessServer } from "./workloads";

function selectorOf(service: LiveObject | undefined) {
  const labels = fieldsAt(service, "spec", "selector");
  return labels && Object.keys(labels).length ? labels : undefined;
}

/** The live workloads whose Pods a Service selects. */
export function workloadsBehind(namespace: string, name: string, cluster: ClusterReader): Ref[] {
  const wanted = Object.entries(selectorOf(cluster.get(KIND.service, namespace, name)) ?? {});
  if (!wanted.length) return [];
  return SERVER_KINDS.flatMap((kind) => cluster.list(kind, namespace))
    .filter((workload) => {
      const labels = fieldsAt(workload, "spec", "template", "metadata", "labels");
      return wanted.every(([key, value]) => labels?.[key] === value);
    })
    .map((workload) => refOf(workload, cluster.id));
}

/** Whether the API server can reach something behind the Service that a webhook or an APIService names. */
export function backendActual(service: unknown, cluster: ClusterReader): Actual {
  return follow(cluster, KIND.service, textAt(service, "namespace"), textAt(service, "name") ?? "", assessBackend);
}

const assessBackend: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const namespace = ref.namespace ?? "";
  if (textAt(object, "spec", "type") === "ExternalName") return actually(ref, "unknown", "points outside the cluster");
  const endpoints = cluster
    .list(KIND.endpointSlice, namespace)
    .filter((slice) => slice.metadata.labels?.["kubernetes.io/service-name"] === ref.name)
    .flatMap((slice) => itemsAt(slice, "endpoints"))
    .filter((endpoint) => flagAt(endpoint, "conditions", "ready") !== false).length;
  if (endpoints) return actually(ref, "ready", `has ${countOf(endpoints, "ready endpoint")}`);

  const servers = workloadsBehind(namespace, ref.name, cluster).map((server) =>
    judgeRef(server, cluster, assessServer),
  );
  const isServed = servers.some(({ state }) => state === "ready");
  if (!cluster.knows(KIND.endpointSlice, namespace)) {
    if (isServed) return actually(ref, "ready", "selects a workload that is available");
    if (!servers.length) return actually(ref, "unknown", "has endpoints that were not read");
  }
  const selector = selectorOf(object);
  const cause = worstTrouble(servers) ?? troubledPod(cluster, namespace, selector && { matchLabels: selector });
  const isOrphan = !servers.length && !cause && cluster.knows(KIND.deployment, namespace);
  const state = isOrphan ? failedAfter(subject, undefined, PATIENCE.install) : "progressing";
  const remedy = inspect(ref, "Check that a workload runs Pods with the labels that this Service selects.");
  return because(actually(ref, state, "has no ready endpoint", { remedy, wasReady: cause?.wasReady }), cause);
};

/** Some clusters never publish an address and work all the same, so only a Warning makes its absence a fault. */
export const assessAddress: Assessor = (subject) => {
  const { object, ref } = subject;
  if (ref.kind === KIND.service && textAt(object, "spec", "type") !== "LoadBalancer") return exists(subject);
  if (itemsAt(object, "status", "loadBalancer", "ingress").length) return actually(ref, "ready", "has an address");
  const events = warningsOf(subject);
  const remedy = inspect(
    ref,
    "Have a controller serve its class and publish an address, or override the health check for its kind.",
  );
  const clause = explained("has no external address", events[0]?.message ?? []);
  return actually(ref, events.length ? "progressing" : "unknown", clause, { events, remedy });
};
