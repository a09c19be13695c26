import { groupBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, matchesSelector, timeAt, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { clusterOf, type Ref } from "@/lib/model/ref";

const createdAt = (object: KubeObject) => timeAt(object, "metadata", "creationTimestamp") ?? [];

const templateOf = ({ metadata: { labels } }: KubeObject) =>
  labels?.["pod-template-hash"] ?? labels?.["controller-revision-hash"];

/** When a workload began to roll out its newest template. No field says so, but its Pods and its progress bound it. */
export function rolloutStartOf(ref: Ref, live: Live): number | undefined {
  const workload = live.get(ref);
  const selector = fieldsAt(workload, "spec", "selector");
  const pods = selector ? live.cluster(clusterOf(ref)).list(KIND.pod, ref.namespace) : [];
  const own = pods.filter((pod) => matchesSelector(selector, pod.metadata.labels));
  const starts = [...groupBy(own, templateOf).values()].map((alike) => Math.min(...alike.flatMap(createdAt)));
  const progress = itemsAt(workload, "status", "conditions").find(({ type }) => type === "Progressing");
  const progressedAt = progress?.reason === "NewReplicaSetAvailable" ? undefined : timeAt(progress, "lastUpdateTime");
  // With Pods of one template only, the new ones may not exist yet.
  const start = Math.min(starts.length > 1 ? Math.max(...starts) : Infinity, progressedAt ?? Infinity);
  return start === Infinity ? undefined : start;
}
