import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { inspect, kubectl } from "../commands";
import { follow } from "../lookup";
import { troubledPod } from "../pod";
import { createdAt, failedAfter, outlasts, PATIENCE, type Assessor, type Subject } from "../subject";
import { because, explained, isDown, reported, actually } from "../verdict";
import { stuckIf } from "./stuck";

export const assessCatalogSource: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const connection = textAt(object, "status", "connectionState", "lastObservedState");
  if (connection === "READY") return actually(ref, "ready", "is serving", { label: connection });
  const reason = textAt(object, "status", "reason");
  const report = reported(ref, reason ?? connection, textAt(object, "status", "message"));
  const isBroken = reason !== undefined || connection === "TRANSIENT_FAILURE";
  const state = isBroken ? failedAfter(subject, undefined, PATIENCE.startUp) : "progressing";
  const remedy = inspect(
    ref,
    "Repair or remove this catalog. One that is broken blocks every install that can see it.",
  );
  const own = actually(ref, state, explained("is not serving", report), { remedy });
  return because(own, troubledPod(cluster, ref.namespace, { matchLabels: { "olm.catalogSource": ref.name } }));
};

/** The Subscription's own catalog, or any other that OLM says is in the way. */
export function catalogTrouble(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const complaint = [conditionOf(object, "ResolutionFailed"), conditionOf(object, "CatalogSourcesUnhealthy")].find(
    (condition) =>
      condition?.status === "True" &&
      condition.reason !== "ConstraintsNotSatisfiable" &&
      (condition.type !== "ResolutionFailed" || /catalog/i.test(condition.message ?? "")),
  );
  const blamed = /catalogsource ([\w.-]+)\/([\w.-]+)/.exec(complaint?.message ?? "");
  const namespace = blamed?.[1] ?? textAt(object, "spec", "sourceNamespace");
  const name = blamed?.[2] ?? textAt(object, "spec", "source");
  const catalog = name ? follow(cluster, KIND.catalogSource, namespace, name, assessCatalogSource) : undefined;
  if (!complaint && !(catalog && isDown(catalog))) return undefined;

  const since = complaint?.changedAt ?? createdAt(subject);
  const own = actually(ref, "progressing", explained("waits for a catalog", reported(ref, complaint?.message)), {
    since,
    remedy: {
      advice: say`Name a catalog that is in the Subscription's own namespace or in the global one, and that serves.`,
      command: kubectl({ ...ref, namespace: undefined }, "get", "catalogsources", "--all-namespaces"),
    },
  });
  // A catalog that is only reconnecting, with no complaint from OLM, may well recover.
  const isCertain = complaint !== undefined || catalog?.state !== "progressing";
  const hasLasted = outlasts(subject, since, isCertain ? PATIENCE.startUp : PATIENCE.unpack);
  return stuckIf(hasLasted, because(own, catalog), "catalog-unhealthy");
}
