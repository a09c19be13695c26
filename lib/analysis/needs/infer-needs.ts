import { groupBy, memoize } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import { clusterOf } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import { addApiNeeds } from "./api-needs";
import type { Context } from "./context";
import { inputNeeds } from "./input-needs";
import { Inventory } from "./inventory";
import type { Gap, InferredNeed } from "./need";
import { addNetworkNeeds } from "./network-needs";
import { addObjectNeeds } from "./object-needs";
import { operatorsOf, type Operator } from "./operators";
import { outsideOf } from "./outside";
import { Providers } from "./providers";
import { addRouteNeeds } from "./route-needs";
import { declaredNeeds, unitNeeds } from "./unit-needs";
import { addWaitNeeds } from "./wait-needs";
import { addWebhookNeeds } from "./webhook-needs";
import { webhooksOf } from "./webhooks";

export interface Inference {
  needs: InferredNeed[];
  gaps: Gap[];
  operators: Map<Resource, Operator>;
  /** By cluster. */
  contexts: Map<string, Context>;
}

/** What runs only after a failure is no part of any order. */
function orderedResources(units: readonly Unit[]): Resource[] {
  const resources: Resource[] = [];
  for (const { waves } of units)
    for (const wave of waves) if (!wave.onlyOnFailure) for (const resource of wave.resources) resources.push(resource);
  return resources;
}

/** Works out who needs whom, cluster by cluster. */
export function inferNeeds(units: readonly Unit[], estate: Estate): Inference {
  const live = new Live(estate.clusters, estate.now);
  const resources = orderedResources(units);
  const byCluster = groupBy(resources, ({ ref }) => clusterOf(ref));
  const inference: Inference = { needs: [], gaps: [], operators: new Map(), contexts: new Map() };
  const contextOf = memoize((cluster: string): Context => {
    const inventory = new Inventory(byCluster.get(cluster) ?? [], live.cluster(cluster));
    const providers = new Providers(inventory, estate.config);
    return {
      inventory,
      providers,
      outside: outsideOf(inventory, estate, units),
      needs: inference.needs,
      gaps: inference.gaps,
    };
  });
  for (const cluster of byCluster.keys()) {
    const context = contextOf(cluster);
    const { inventory } = context;
    const webhooks = webhooksOf(context, estate.config);
    for (const kind of inventory.kinds())
      for (const consumers of groupBy(inventory.ofKind(kind), ({ version }) => version).values())
        addApiNeeds(consumers, context);
    addWebhookNeeds(webhooks, context);
    addObjectNeeds(context);
    addRouteNeeds(context);
    addNetworkNeeds(context, estate);
    addWaitNeeds(context);
    for (const [resource, operator] of operatorsOf(context, webhooks)) inference.operators.set(resource, operator);
    inference.contexts.set(cluster, context);
  }
  for (const need of [
    ...units.flatMap((unit) => unitNeeds(unit, contextOf)),
    ...inputNeeds(units, contextOf),
    ...declaredNeeds(resources, estate.config),
  ])
    inference.needs.push(need);
  return inference;
}
