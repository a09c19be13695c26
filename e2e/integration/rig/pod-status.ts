/* A Pod's status, in the kubelet's words. */
import { itemsAt, textAt, type KubeObject } from "@/lib/model/kube";

export type PodState = "unpullable" | "crashing" | "starting" | "ready";

export const imageOf = (pod: KubeObject) => textAt(itemsAt(pod, "spec", "containers")[0], "image") ?? "";

function containerState(pod: KubeObject, name: string, state: PodState, now: string): object {
  if (state === "unpullable")
    return { waiting: { reason: "ImagePullBackOff", message: `Back-off pulling image "${imageOf(pod)}"` } };
  if (state === "crashing") {
    const message = `back-off 10s restarting failed container=${name} pod=${pod.metadata.name}`;
    return { waiting: { reason: "CrashLoopBackOff", message } };
  }
  const [before] = itemsAt(pod, "status", "containerStatuses");
  return { running: { startedAt: textAt(before, "state", "running", "startedAt") ?? now } };
}

export function podStatus(pod: KubeObject, state: PodState, address: string, restartCount: number): object {
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const name = textAt(itemsAt(pod, "spec", "containers")[0], "name") ?? "";
  const ready = state === "ready";
  const condition = (type: string, holds: boolean) => {
    const [status, before] = [
      holds ? "True" : "False",
      itemsAt(pod, "status", "conditions").find((each) => each.type === type),
    ];
    const why = !holds && { reason: "ContainersNotReady", message: `containers with unready status: [${name}]` };
    return { type, status, lastTransitionTime: before?.status === status ? before.lastTransitionTime : now, ...why };
  };
  const container = {
    name,
    image: imageOf(pod),
    imageID: "",
    ready,
    started: ready || state === "starting",
    restartCount,
    state: containerState(pod, name, state, now),
    lastState: restartCount > 0 ? { terminated: { exitCode: 137, reason: "Error" } } : {},
  };
  return {
    phase: state === "unpullable" ? "Pending" : "Running",
    podIP: address,
    podIPs: [{ ip: address }],
    startTime: textAt(pod, "status", "startTime") ?? now,
    conditions: [
      condition("Initialized", true),
      condition("Ready", ready),
      condition("ContainersReady", ready),
      condition("PodScheduled", true),
    ],
    containerStatuses: [container],
  };
}
