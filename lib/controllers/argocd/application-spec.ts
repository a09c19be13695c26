import { parseDuration } from "@/lib/base/duration";
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import { fieldsAt, itemsAt, numberAt, textAt, textsAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { countOf, durationText } from "@/lib/model/message";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Retry } from "@/lib/model/unit";

export const LOCAL_SERVER = "https://kubernetes.default.svc";
const AUTOMATED_RETRY_LIMIT = 5;
const MOST_SUMMED_RETRIES = 10_000;

export function sourcesOf(application: KubeObject): readonly Fields[] {
  const sources = itemsAt(application, "spec", "sources");
  const single = fieldsAt(application, "spec", "source");
  return sources.length > 0 || !single ? sources : [single];
}

const destinationField = (application: KubeObject, field: string) =>
  textAt(application, "spec", "destination", field) || undefined;

/** `holder` is the cluster that the Application itself lives in. */
export function destinationClusterOf(application: KubeObject, known: readonly KnownCluster[], holder?: string): string {
  const [server, name] = [destinationField(application, "server"), destinationField(application, "name")];
  return destinationCluster({ server, name }, known, holder);
}

/** The URL by which Argo CD's settings know the destination, if that can be told. */
export function destinationServerOf(application: KubeObject, known: readonly KnownCluster[]): string | undefined {
  const name = destinationField(application, "name");
  const server = destinationField(application, "server") ?? known.find((cluster) => cluster.name === name)?.server;
  return server ?? (name === HOME_CLUSTER ? LOCAL_SERVER : undefined);
}

export function hasAppOption(application: KubeObject, option: string): boolean {
  return textsAt(application, "spec", "syncPolicy", "syncOptions").includes(option);
}

export function isAutomated(application: KubeObject): boolean {
  const automated = fieldsAt(application, "spec", "syncPolicy", "automated");
  return automated !== undefined && automated.enabled !== false;
}

/** A Go duration, or a bare number of seconds. */
function millisecondsOf(value: unknown): number | undefined {
  const text = typeof value === "number" || typeof value === "string" ? String(value) : "";
  return /^\d+$/.test(text) ? Number(text) * 1000 : parseDuration(text);
}

/** A retry block without a limit means no retries, and a negative limit means no end. */
export function retryLimitOf(retry: Fields | undefined): number {
  const limit = numberAt(retry, "limit") ?? 0;
  return limit < 0 ? Infinity : limit;
}

export function retryOf(application: KubeObject, automated: boolean): Retry {
  const block = fieldsAt(application, "spec", "syncPolicy", "retry");
  const limit = block || !automated ? retryLimitOf(block) : AUTOMATED_RETRY_LIMIT;
  const baseMs = millisecondsOf(valueAt(block, "backoff", "duration")) ?? 5000;
  const factor = numberAt(block, "backoff", "factor") ?? 2;
  const maxMs = millisecondsOf(valueAt(block, "backoff", "maxDuration")) ?? 180_000;
  if (limit === Infinity)
    return { limit, baseMs, factor, maxMs, cost: "Argo CD retries without limit, so it heals itself." };
  let totalMs = 0;
  for (let retry = 1; retry <= Math.min(limit, MOST_SUMMED_RETRIES); retry++)
    totalMs += Math.min(maxMs, baseMs * factor ** retry);
  const tries =
    limit === 0
      ? "does not retry"
      : `gives up after ${countOf(limit, "retry", "retries")} (about ${durationText(totalMs)})`;
  const ending = automated ? "and never tries that revision again" : "and someone has to sync again";
  return { limit, baseMs, factor, maxMs, cost: `Argo CD ${tries}, ${ending}.` };
}
