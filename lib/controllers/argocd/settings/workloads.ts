import type { ArgoInstance } from "./model";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { refOf, type Ref } from "@/lib/model/ref";

const COMPONENT = /(^|-)(application-controller|repo-server)$/;

/** Whether a workload is Argo CD's application controller or repo server, under any installer's names. */
export function isSyncWorkload({ kind, metadata: { name, labels = {} } }: KubeObject): boolean {
  if (kind !== "StatefulSet" && kind !== "Deployment") return false;
  const isArgoCd = labels["app.kubernetes.io/part-of"] === "argocd" || /argo-?cd|openshift-gitops/.test(name);
  return isArgoCd && (COMPONENT.test(name) || COMPONENT.test(labels["app.kubernetes.io/component"] ?? ""));
}

/** The workloads without which an instance syncs nothing, as far as they are found live. */
export function argoWorkloads(instance: ArgoInstance, cluster: ClusterReader): Ref[] {
  const found = [KIND.statefulSet, KIND.deployment]
    .flatMap((kind) => cluster.list(kind, instance.namespace))
    .filter(isSyncWorkload);
  // With dynamic cluster distribution, a Deployment replaces the StatefulSet, which stays at zero replicas.
  const isReplaced = (workload: KubeObject) =>
    workload.kind === "StatefulSet" &&
    found.some(({ kind, metadata }) => kind === "Deployment" && metadata.name === workload.metadata.name);
  return found.filter((workload) => !isReplaced(workload)).map((workload) => refOf(workload, cluster.id));
}
