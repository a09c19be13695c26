import type { LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { groupOfCrdName } from "../../crd";

export interface OwnedCrd {
  name: string;
  group: string;
  kind?: string;
}

/** The CSV that a live Subscription has installed, else the one that it is installing. */
export function csvOf(subscription: KubeObject, cluster: ClusterReader): LiveObject | undefined {
  const named = (field: string) => {
    const name = textAt(subscription, "status", field);
    return name ? cluster.get(KIND.csv, subscription.metadata.namespace, name) : undefined;
  };
  return named("installedCSV") ?? named("currentCSV");
}

export function planNameOf(subscription: KubeObject): string | undefined {
  return (
    textAt(subscription, "status", "installPlanRef", "name") ?? textAt(subscription, "status", "installplan", "name")
  );
}

export function planOf(subscription: KubeObject, cluster: ClusterReader): LiveObject | undefined {
  const name = planNameOf(subscription);
  return name ? cluster.get(KIND.installPlan, subscription.metadata.namespace, name) : undefined;
}

function distinctCrds(entries: { name?: string; kind?: string }[]): OwnedCrd[] {
  // A CSV lists a CRD once for each version.
  const kinds = new Map(entries.flatMap(({ name, kind }) => (name ? [[name, kind] as const] : [])));
  return [...kinds].map(([name, kind]) => ({ name, group: groupOfCrdName(name), ...(kind && { kind }) }));
}

export function crdsOfCsv(csv: KubeObject): OwnedCrd[] {
  const owned = itemsAt(csv, "spec", "customresourcedefinitions", "owned");
  return distinctCrds(owned.map((entry) => ({ name: textAt(entry, "name"), kind: textAt(entry, "kind") })));
}

/** The CRDs that a live Subscription brings: from its CSV, else from its InstallPlan, which names no kinds. */
export function crdsOfSubscription(subscription: KubeObject, cluster: ClusterReader): OwnedCrd[] {
  const csv = csvOf(subscription, cluster);
  if (csv) return crdsOfCsv(csv);
  const target = textAt(subscription, "status", "currentCSV");
  // One plan serves every Subscription in the namespace.
  const steps = itemsAt(planOf(subscription, cluster), "status", "plan").filter(
    (step) => textAt(step, "resource", "kind") === "CustomResourceDefinition" && (!target || step.resolving === target),
  );
  return distinctCrds(steps.map((step) => ({ name: textAt(step, "resource", "name") })));
}
