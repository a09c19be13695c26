import { groupBy } from "@/lib/base/collections";
import { fieldsAt, itemsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { readiness } from "./scale-estate";

/** Status changes come in rounds of this many. */
export const ROUND = 10;
/** A prime, which spreads a count over a list. */
const STRIDE = 7919;

export function poolOf({ apiVersion, kind, metadata }: KubeObject): string {
  if (kind === "Application") return /^(operator|parent)/.exec(metadata.name)?.[0] ?? kind;
  return apiVersion.includes(".example.com") ? "custom" : kind;
}

/** The objects that a benchmark changes, by pool. */
export function targetsOf(objects: readonly KubeObject[]) {
  const pools = groupBy(objects, poolOf);
  return {
    pick(name: string, count: number): KubeObject {
      const pool = pools.get(name) ?? [];
      const object = pool[(count * STRIDE) % pool.length];
      if (!object) throw new Error(`The estate has no ${name} to change.`);
      return object;
    },
  };
}

export type Targets = ReturnType<typeof targetsOf>;

const withStatus = (object: KubeObject, change: Fields) => ({
  ...object,
  status: { ...fieldsAt(object, "status"), ...change },
});

/**
 * Of ten changes, five are to custom resources, four to Pods and one to an Application. An object that stops being
 * ready in one round is ready again in the next.
 */
export function statusChange(targets: Targets, count: number): KubeObject {
  const slot = count % ROUND;
  const isRecovery = Math.floor(count / ROUND) % 2 === 1;
  if (slot < 9) {
    const object = targets.pick(slot < 5 ? "custom" : "Pod", isRecovery ? count - ROUND : count);
    return withStatus(object, readiness(isRecovery, `pass ${count}`));
  }
  const application = targets.pick("Application", Math.floor(count / ROUND));
  const operationState = { ...fieldsAt(application, "status", "operationState"), message: `synced ${count}` };
  return withStatus(application, { reconciledAt: new Date().toISOString(), operationState });
}

export function withNewImage(deployment: KubeObject): KubeObject {
  const template = fieldsAt(deployment, "spec", "template");
  const image = `example.com/app:${Date.now()}`;
  const containers = itemsAt(template, "spec", "containers").map((container) => ({ ...container, image }));
  const spec = { ...fieldsAt(template, "spec"), containers };
  return { ...deployment, spec: { ...fieldsAt(deployment, "spec"), template: { ...template, spec } } };
}

/** An Application as Argo CD reports it once the last of its Deployments, or of its children, is in another wave. */
export function withMovedWave(application: KubeObject, syncWave: number): KubeObject {
  const listed = itemsAt(application, "status", "resources");
  const moved = listed.findLast(({ kind }) => kind === "Deployment" || kind === "Application");
  return withStatus(application, { resources: listed.map((one) => (one === moved ? { ...one, syncWave } : one)) });
}
