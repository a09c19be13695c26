import type { Actual } from "@/lib/model/health";
import { KIND, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import type { ClusterReader, Live } from "@/lib/model/live";
import { clusterOf, kindKey, makeRef, refOf, type Ref } from "@/lib/model/ref";
import type { Resource, SyncState } from "@/lib/model/unit";
import { need, offer, type Need } from "../needs/need";
import { declaredOrder } from "../order/declared-order";
import { actualOf, operatorActual } from "@/lib/kube/readiness/actual";
import { apiActual } from "@/lib/kube/readiness/api";
import { workloadsBehind } from "@/lib/kube/readiness/services";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Tracker } from "./cells";
import { serviceIn, wantOf } from "./refusals";
import { actualOfResource } from "./unit-actual";

export interface Trace {
  cause?: Ref;
  actual: Actual;
  /** The cause is a webhook's configuration that has outlived its server. */
  isLeftover?: boolean;
  /** The Service that such a webhook calls. A finding is known by it, however far the trace gets. */
  service?: Ref;
}

/** The configuration of the webhook that a refusal names, if its server has been gone for long. */
function leftoverWebhook(message: string, cluster: ClusterReader, live: Live): Trace | undefined {
  const hook = /failed calling webhook "([^"]+)"/.exec(message)?.[1];
  const configuration = WEBHOOK_KINDS.flatMap((kind) => cluster.list(kind)).find((one) =>
    itemsAt(one, "webhooks").some(({ name }) => name === hook),
  );
  const cause = configuration && refOf(configuration, cluster.id);
  const actual = cause && actualOf(cause, live);
  return actual?.state === "failed" && actual.evidence.length <= 2 ? { cause, actual, isLeftover: true } : undefined;
}

/** Follows the words of a refusal to the live object that was wanted. */
export function traceRefusal(consumer: Resource, sync: SyncState, live: Live): Trace {
  const { ref, unit, version } = consumer;
  const message = sync.results.get(consumer)?.message ?? "";
  const cluster = live.cluster(unit.cluster);
  const service = serviceIn(message);
  if (wantOf(consumer, sync) === "namespace") {
    const cause = makeRef("", "Namespace", undefined, /namespaces "([^"]+)"/.exec(message)?.[1] ?? "", unit.cluster);
    return { cause, actual: actualOf(cause, live) };
  }
  if (!service) return { actual: apiActual(ref, version, live) };
  const { namespace, name } = service;
  const [workload] = workloadsBehind(namespace, name, cluster);
  const leftover = workload ? undefined : leftoverWebhook(message, cluster, live);
  const ofService = makeRef("", "Service", namespace, name, unit.cluster);
  if (leftover) return { ...leftover, service: ofService };
  const csv = ((workload && live.get(workload)) ?? cluster.get(KIND.service, namespace, name))?.metadata.labels?.[
    "olm.owner"
  ];
  const subscription = csv
    ? cluster
        .list(KIND.subscription, namespace)
        .find((candidate) => textAt(candidate, "status", "installedCSV") === csv)
    : undefined;
  const cause = subscription ? refOf(subscription, unit.cluster) : (workload ?? ofService);
  return { cause, actual: operatorActual(cause, live) };
}

function providerBehind(
  consumer: Resource,
  sync: SyncState,
  { cause, isLeftover }: Trace,
  tracker: Tracker,
): Resource | undefined {
  if (isLeftover) return undefined;
  const context = tracker.structure.contexts.get(clusterOf(consumer.ref));
  if (wantOf(consumer, sync) === "crd")
    return context?.providers.unknownPackages.find(
      (candidate) =>
        declaredOrder(candidate, consumer)?.providerFirst && isDown(tracker.read(actualOfResource, candidate)),
    );
  const [managed] = (cause && context?.inventory.named(kindKey(cause), cause.namespace, cause.name)) ?? [];
  if (managed || wantOf(consumer, sync) !== "webhook") return managed;
  // Operators register webhooks over their own kinds at run time, often from a second Deployment that they create.
  const [operator] = context?.providers.of("operator", consumer.kind) ?? [];
  const isOwn =
    operator?.resource.ref.namespace === cause?.namespace ||
    sync.results.get(consumer)?.message?.includes(`.${consumer.ref.group}"`);
  return isOwn ? operator?.resource : undefined;
}

/** A need that no manifest shows, and that a refusal proves. */
export function tracedNeed(
  consumer: Resource,
  sync: SyncState,
  tracker: Tracker,
): { need: Need; actual: Actual } | undefined {
  const type = wantOf(consumer, sync);
  const trace = traceRefusal(consumer, sync, tracker.live);
  const provider = type && providerBehind(consumer, sync, trace, tracker);
  if (!type || !provider) return undefined;
  const own = tracker.read(actualOfResource, provider);
  const proven = need(type, consumer, "apply", [offer(provider, "ready", "the cluster's refusal points at it")]);
  return { need: { ...proven, verdict: "race" }, actual: isDown(own) || !isDown(trace.actual) ? own : trace.actual };
}
