import { conditionOf, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { refKey, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type SyncResult, type Unit } from "@/lib/model/unit";
import { believedOf } from "./believed";
import { inventoryOf } from "./inventory";
import { refusalsIn, refuses } from "./refusal";

export type Results = Map<Resource, SyncResult>;

/** An object as Flux names it in its messages. */
export const shortId = ({ kind, namespace, name }: Ref) => [kind, namespace, name].filter(Boolean).join("/");

/** Git may be ahead of the cluster, so only what the inventory lists is known to have been applied. */
function appliedResources(unit: Unit, object: KubeObject): Resource[] {
  const inventory = inventoryOf(object, unit.cluster);
  const listed = inventory && new Set(inventory.map((entry) => refKey(entry.ref)));
  const isListed = ({ ref }: Resource) => listed?.has(refKey(ref)) || listed?.has(refKey({ ...ref, namespace: "" }));
  return resourcesOf(unit).filter((one) => !listed || one.hook || one.implicit || one.inferred || isListed(one));
}

export function allPassed(unit: Unit, object: KubeObject): Results {
  return new Map(appliedResources(unit, object).map((resource) => [resource, { outcome: "passed" }]));
}

function afterRefusal(unit: Unit, error: string): Results {
  const results: Results = new Map();
  const resources = resourcesOf(unit);
  for (const refusal of refusalsIn(error))
    for (const resource of resources.filter(({ ref }) => refuses(refusal, ref))) {
      const atDryRun = refusal.atDryRun && (unit.dryRun === "unit" || resource.wave.step === 0);
      results.set(resource, { outcome: "refused", message: refusal.message, atDryRun });
    }
  const step = Math.min(...[...results.keys()].map((resource) => resource.wave.step));
  if (results.size > 0)
    for (const resource of resources) if (resource.wave.step < step) results.set(resource, { outcome: "passed" });
  return results;
}

/** The objects that the last health check gave up on, by `Kind/namespace/name`, with kstatus's word for each. */
function unhealthyIn(message: string): Map<string, string> {
  const listed = message.matchAll(/([A-Z]\w*\/[^\s,[\]]+) status: '(\w+)'/g);
  return new Map([...listed].map(([, name = "", status = ""]) => [name, status]));
}

function afterFailedWait(unit: Unit, object: KubeObject, error: string): Results {
  const unhealthy = unhealthyIn(error);
  const resultOf = (resource: Resource): SyncResult => {
    const status = unhealthy.get(shortId(resource.ref));
    if (status) return { outcome: status === "Failed" ? "failed" : "waiting", message: error };
    // A wait that one failure cut short says nothing of the others.
    const isJudged = resource.check.origin === "none" || error.includes("timeout waiting for");
    return { outcome: isJudged ? "passed" : "applied" };
  };
  return new Map(appliedResources(unit, object).map((resource) => [resource, resultOf(resource)]));
}

/** Flux does not say what it is waiting for until it gives up, so its checks are repeated here. */
function whileWaiting(unit: Unit, live: Live): Results {
  const existing = resourcesOf(unit).filter(({ ref }) => live.get(ref));
  const passes = (resource: Resource) =>
    resource.check.origin === "none" || believedOf(resource, live).health === "Healthy";
  return new Map(existing.map((resource) => [resource, { outcome: passes(resource) ? "passed" : "waiting" }]));
}

const WAITING = /^Running (health checks|'(install|upgrade)' action)/;
const FAILED_WAIT = /health check failed|timeout waiting for|failed early|context deadline exceeded|timed out waiting/;

/** What became of each resource in an attempt that is running, or that ended in `error`. */
export function resultsOf(unit: Unit, object: KubeObject, error: string, live: Live): Results {
  const reconciling = conditionOf(object, "Reconciling");
  const refused = afterRefusal(unit, error);
  // Helm does not say how far an install has got, so its last refusal stands until that object exists.
  const stillRefused =
    unit.ref.kind === "HelmRelease" &&
    [...refused].some(([{ ref }, { outcome }]) => outcome === "refused" && !live.get(ref));
  if (reconciling?.reason === "Progressing" && WAITING.test(reconciling.message ?? "") && !stillRefused)
    return whileWaiting(unit, live);
  return refused.size === 0 && FAILED_WAIT.test(error) ? afterFailedWait(unit, object, error) : refused;
}
