import { createHash } from "node:crypto";
import type { KubeObject } from "@/lib/model/kube";
import { clockAt, type Clock } from "./clock";
import { controllers } from "./controllers";
import { crossplaneStory } from "./crossplane-story";
import { databaseStory } from "./database-story";
import { fluxStory } from "./flux-story";
import { settledUnits } from "./settled-units";
import { tlsStory } from "./tls-story";

export { DEMO_REPOSITORY_URL } from "./objects/application";

export const DEMO_LOOP_MS = 180_000;

/** The Flux story goes wrong as the first one recovers, so that each has the headline in turn. */
const FLUX_LEAD_MS = 85_000;

const DAY = 86_400_000;

function loopClock(startedAt: number, elapsed: number): Clock {
  const inLoop = elapsed % DEMO_LOOP_MS;
  return clockAt(startedAt + elapsed - inLoop, inLoop);
}

/** The whole live objects of the demo's cluster, `elapsed` milliseconds after the demo was started. It loops. */
export function demoObjects(startedAt: number, elapsed: number): KubeObject[] {
  const clock = loopClock(startedAt, elapsed);
  return [
    ...controllers(startedAt - 40 * DAY),
    ...settledUnits(startedAt - 9 * DAY),
    ...tlsStory(clock),
    ...databaseStory(clock),
    ...crossplaneStory(clock),
  ].map(stored);
}

/** The same, of the second cluster, which Flux runs. */
export function fluxDemoObjects(startedAt: number, elapsed: number): KubeObject[] {
  return fluxStory(loopClock(startedAt - FLUX_LEAD_MS, elapsed + FLUX_LEAD_MS)).map(stored);
}

/** As an API server gives it: plain JSON, with a uid for its lifetime and a version for its content. */
function stored(object: KubeObject): KubeObject {
  const digest = (text: string) => createHash("sha256").update(text).digest("hex");
  const json = JSON.stringify(object);
  const { namespace, name, creationTimestamp } = object.metadata;
  const identity = digest([object.kind, namespace, name, creationTimestamp].join("/"));
  const uid = identity.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  const copy = JSON.parse(json) as KubeObject;
  Object.assign(copy.metadata, { uid, resourceVersion: String(parseInt(digest(json).slice(0, 10), 16)) });
  return copy;
}
