import { createHash } from "node:crypto";
import { memoize } from "@/lib/base/collections";
import type { KubeObject } from "@/lib/model/kube";
import { loopClock } from "./clock";
import { controllers } from "./controllers";
import { CROSSPLANE_CUES, crossplaneStory } from "./crossplane-story";
import { databaseStory } from "./database-story";
import { FLUX_CUES, fluxStory } from "./flux-story";
import { settledUnits } from "./settled-units";
import { TLS_CUES, tlsStory } from "./tls-story";

/** The Flux story goes wrong as the first one recovers, so that each has the headline in turn. */
const FLUX_LAG_MS = 145_000;

const DAY = 86_400_000;

const unchanging = memoize((startedAt: number) =>
  [...controllers(startedAt - 40 * DAY), ...settledUnits(startedAt - 9 * DAY)].map(stored),
);

/** The whole live objects of the demo's cluster, `elapsed` milliseconds after the demo was started, or before. */
export function demoObjects(startedAt: number, elapsed: number): KubeObject[] {
  const now = startedAt + elapsed;
  const changing = [
    ...tlsStory(loopClock(TLS_CUES, startedAt, now)),
    ...databaseStory(startedAt),
    ...crossplaneStory(loopClock(CROSSPLANE_CUES, startedAt, now)),
  ];
  return [...unchanging(startedAt), ...changing.map(stored)];
}

/** The same, of the second cluster, which Flux runs. */
export function fluxDemoObjects(startedAt: number, elapsed: number): KubeObject[] {
  const clock = loopClock(FLUX_CUES, startedAt + FLUX_LAG_MS, startedAt + elapsed);
  return fluxStory(clock, startedAt - 40 * DAY).map(stored);
}

/** When the present telling of each story began, and when it last changed. Between changes, no object does. */
export function storiesAt(startedAt: number, now: number): { beganAt: number; changedAt: number }[] {
  const stories = [
    { cues: TLS_CUES, zeroAt: startedAt },
    { cues: CROSSPLANE_CUES, zeroAt: startedAt },
    { cues: FLUX_CUES, zeroAt: startedAt + FLUX_LAG_MS },
  ];
  return stories.map(({ cues, zeroAt }) => {
    const { reached } = loopClock(cues, zeroAt, now);
    const times = cues.flatMap((cue) => reached(cue) ?? []);
    return { beganAt: Math.min(...times), changedAt: Math.max(...times) };
  });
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
