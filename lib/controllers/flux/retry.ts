import { parseDuration } from "@/lib/base/duration";
import { numberAt, textAt, type KubeObject } from "@/lib/model/kube";
import { countOf } from "@/lib/model/message";
import type { Retry } from "@/lib/model/unit";
import type { Installation } from "./installation";

/** The rate limiter of every Flux controller. */
const BACKOFF = { baseMs: 375, factor: 2, maxMs: 15 * 60_000 };

function every(interval: string, cost: string): Retry {
  const wait = parseDuration(interval) ?? 10 * 60_000;
  return { limit: Infinity, baseMs: wait, factor: 1, maxMs: wait, cost };
}

function kustomizationRetry({ spec }: KubeObject): Retry {
  const retryInterval = textAt(spec, "retryInterval");
  if (retryInterval) return every(retryInterval, `A lost race costs one retryInterval (${retryInterval}).`);
  const interval = textAt(spec, "interval") ?? "10m";
  return every(interval, `A lost race costs a whole interval (${interval}), since no retryInterval is set.`);
}

function releaseRetry({ spec }: KubeObject, { helmRetriesByDefault }: Installation): Retry {
  const strategy = textAt(spec, "install", "strategy", "name");
  if (strategy ? strategy === "RetryOnFailure" : helmRetriesByDefault) {
    const interval = textAt(spec, "install", "strategy", "retryInterval") ?? "5m";
    return every(interval, `A lost race costs one retryInterval (${interval}).`);
  }
  const retries = numberAt(spec, "install", "remediation", "retries") ?? 0;
  if (retries < 0) return { ...BACKOFF, limit: Infinity, cost: "A lost race costs an uninstall and another install." };
  const cost =
    `After ${countOf(retries + 1, "failed install")} the HelmRelease is stalled for good; ` +
    "only a missing CRD is retried without limit.";
  return { ...BACKOFF, limit: retries, dryRunIsEndless: true, cost };
}

export function retryOf(definition: KubeObject, installation: Installation): Retry {
  if (definition.kind === "Kustomization") return kustomizationRetry(definition);
  if (definition.kind === "HelmRelease") return releaseRetry(definition, installation);
  return { ...BACKOFF, limit: Infinity, cost: "A lost race costs one retry, after a wait that grows to 15 min." };
}
