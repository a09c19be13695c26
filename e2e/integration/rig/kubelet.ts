import { textAt, type KubeObject } from "@/lib/model/kube";
import { object } from "@/e2e/conformance/estates/objects";
import { list, mergePatch, pathOf } from "@/e2e/conformance/rig/api";
import type { Site } from "@/e2e/conformance/rig/driver";
import type { PodNetwork } from "./pod-network";
import { imageOf, podStatus, type PodState } from "./pod-status";

export interface Container {
  /** The kubelet asks this in each of its rounds. */
  probe(): Promise<boolean>;
  /** The Pod's port that serves, and the loopback port behind it. */
  serves?: { podPort: number; loopbackPort: number };
  stop(): Promise<void>;
}

/** Starts what a Pod's image holds. */
export type Runtime = (pod: KubeObject, site: Site) => Promise<Container>;

interface KnownPod {
  address: string;
  restarts: number;
  state?: PodState;
  container?: Container;
}

const PODS = "/api/v1/pods";
const NODE = "node";

/** Stands in for the scheduler and the kubelet of one node. Its Pods have one container each. */
export class Kubelet {
  /** An image that holds one of these texts cannot be pulled. A container that runs already goes on. */
  readonly unpullable = new Set<string>();
  /** A container whose image holds one of these texts is killed, and stays down. */
  readonly crashing = new Set<string>();
  readonly #pods = new Map<string, KnownPod>();

  constructor(
    private readonly site: Site,
    private readonly network: PodNetwork,
    private readonly runtime: Runtime,
  ) {}

  async register(): Promise<void> {
    await this.site.plane.apply([object("v1", "Node", NODE)]);
  }

  /** Tells whether the newest state that was reported of a Pod with this image is `state`. */
  async shows(image: string, state: PodState): Promise<boolean> {
    const pods = (await list(this.site.plane, PODS)).filter((pod) => imageOf(pod).includes(image));
    return pods.some(({ metadata }) => this.#pods.get(metadata.uid ?? "")?.state === state);
  }

  /** One round over all Pods. */
  async sync(): Promise<void> {
    const { plane } = this.site;
    for (const pod of await list(plane, PODS)) {
      const path = pathOf(PODS, pod);
      if (pod.metadata.deletionTimestamp) {
        await this.#pods.get(pod.metadata.uid ?? "")?.container?.stop();
        await plane.request("DELETE", `${path}?gracePeriodSeconds=0`);
      } else if (textAt(pod, "spec", "nodeName")) await this.#run(pod, path);
      else {
        const binding = object("v1", "Binding", pod.metadata.name, undefined, { target: { name: NODE } });
        await plane.request("POST", `${path}/binding`, binding);
      }
    }
  }

  async stop(): Promise<void> {
    for (const { container } of this.#pods.values()) await container?.stop();
  }

  async #run(pod: KubeObject, path: string): Promise<void> {
    const uid = pod.metadata.uid ?? "";
    const known = this.#pods.get(uid) ?? { address: this.network.newAddress(), restarts: 0 };
    this.#pods.set(uid, known);
    const state = await this.#advance(pod, known);
    if (state === known.state) return;
    await mergePatch(this.site.plane, `${path}/status`, {
      status: podStatus(pod, state, known.address, known.restarts),
    });
    known.state = state;
  }

  async #advance(pod: KubeObject, known: KnownPod): Promise<PodState> {
    const isAmong = (images: Set<string>) => [...images].some((image) => imageOf(pod).includes(image));
    if (isAmong(this.crashing)) {
      if (known.container) known.restarts++;
      await known.container?.stop();
      known.container = undefined;
      return "crashing";
    }
    if (!known.container) {
      if (isAmong(this.unpullable)) return "unpullable";
      known.container = await this.runtime(pod, this.site);
      const { serves } = known.container;
      if (serves) this.network.route(known.address, serves.podPort, serves.loopbackPort);
    }
    return (await known.container.probe()) ? "ready" : "starting";
  }
}
