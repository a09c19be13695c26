/* What the scenarios share. */
import { join } from "node:path";
import type { KubeObject } from "@/lib/model/kube";
import { object } from "@/e2e/conformance/estates/objects";
import { list, manifestsIn, mergePatch } from "@/e2e/conformance/rig/api";
import { alarmsAmong } from "../expectation";
import { REPOSITORY_URL } from "../rig/repository";
import type { World } from "../rig/world";

const FLAPS = 3;
const FLAP_MS = 6000;

export const ARGOCD_SETTINGS = object("v1", "ConfigMap", "argocd-cm", "argocd", {
  metadata: { name: "argocd-cm", namespace: "argocd", labels: { "app.kubernetes.io/part-of": "argocd" } },
  data: { "application.resourceTrackingMethod": "annotation" },
});

export function inWave(wave: number, target: KubeObject, syncOptions?: string): KubeObject {
  const annotations = {
    "argocd.argoproj.io/sync-wave": String(wave),
    ...(syncOptions && { "argocd.argoproj.io/sync-options": syncOptions }),
  };
  return { ...target, metadata: { ...target.metadata, annotations } };
}

export function application(name: string, namespace: string, source: object): KubeObject {
  const spec = {
    project: "default",
    source: { repoURL: REPOSITORY_URL, targetRevision: "main", ...source },
    destination: { server: "https://kubernetes.default.svc", namespace },
    syncPolicy: {
      automated: { prune: true, selfHeal: true },
      retry: { limit: -1, backoff: { duration: "5s", factor: 2, maxDuration: "15s" } },
      syncOptions: ["CreateNamespace=true"],
    },
  };
  const metadata = { name, namespace: "argocd", finalizers: ["resources-finalizer.argocd.argoproj.io"] };
  return { apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata, spec };
}

export async function applyByHand({ plane, repository }: World, folder: string): Promise<void> {
  await plane.apply(manifestsIn(join(repository, folder)));
}

export async function untilStatusSays(world: World, object: KubeObject, words: RegExp): Promise<void> {
  const says = async () => words.test(JSON.stringify((await world.find(object))?.status ?? ""));
  await world.until(`${object.kind} ${object.metadata.name} says ${words}`, says);
}

export async function untilSynced(world: World): Promise<void> {
  await world.until("every unit has succeeded", async () => {
    const units = await Promise.all(world.driver.collections.map((collection) => list(world.plane, collection)));
    return units.flat().every((unit) => world.driver.stateOf(unit).phase === "succeeded");
  });
}

/** Spares the ten minutes after which Kubernetes calls a rollout failed. */
export async function setProgressDeadline(world: World, { metadata }: KubeObject, seconds: number): Promise<void> {
  const path = `/apis/apps/v1/namespaces/${metadata.namespace}/deployments/${metadata.name}`;
  await mergePatch(world.plane, path, { spec: { progressDeadlineSeconds: seconds } });
}

/** Crashes a container and lets it come back, a few times. Gives every alarm that Wavegate raised meanwhile. */
export async function flap(world: World, image: string) {
  const { kubelet, wavegate } = world;
  const alarms = alarmsAmong(await wavegate.findings());
  const listen = async () => void alarms.push(...alarmsAmong(await wavegate.findings()));
  for (let flaps = 0; flaps < FLAPS; flaps++) {
    kubelet.crashing.add(image);
    await world.until(`${image} has crashed`, () => kubelet.shows(image, "crashing"));
    await world.within(FLAP_MS, listen);
    const { verdict } = await wavegate.wallboard();
    world.expect(verdict.title !== "Everything is ready", `everything was called ready while ${image} was down`);
    kubelet.crashing.delete(image);
    await world.until(`${image} is back`, () => kubelet.shows(image, "ready"));
    await world.within(FLAP_MS, listen);
  }
  return alarms;
}

/** Runs `wavegate wait`, which must end with `status` and name each of `names`. */
export async function expectWait(world: World, unit: string, status: number, ...names: string[]): Promise<void> {
  const exit = await world.wavegate.runLive("wait", unit, "--timeout", status === 0 ? "90s" : "30s");
  const output = exit.stdout + exit.stderr;
  const isRight = exit.status === status && names.every((name) => output.includes(name));
  world.expect(isRight, `wait ${unit} ended with ${exit.status}: ${output}`);
}
