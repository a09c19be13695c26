import type { Tracker } from "@/lib/analysis/status/cells";
import { observeResource } from "@/lib/analysis/status/observation";
import { CATALOG, entriesServing } from "@/lib/kube/catalog/operators";
import { operatorActual } from "@/lib/kube/readiness/actual";
import { kubectl } from "@/lib/kube/readiness/commands";
import { crdOfKind } from "@/lib/kube/readiness/crd-lookup";
import { operatorWorkloads } from "@/lib/kube/readiness/operator-workloads";
import { PATIENCE } from "@/lib/kube/readiness/subject";
import { KIND } from "@/lib/model/kinds";
import { conditionsOf, fieldsAt, itemsAt, matchesSelector, textAt, timeAt, type KubeObject } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { say } from "@/lib/model/message";
import { clusterOf, kindKey, refOf, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { uniqueBy } from "@/lib/base/collections";
import type { FindingDraft } from "./finding-draft";

/** A CRD can give its objects a default status, whose conditions are all Unknown. */
const wasNeverReconciled = (object: KubeObject) => conditionsOf(object).every(({ status }) => status === "Unknown");

/** The operator that a GatewayClass names, or else the one that serves the object's group. */
function operatorIdOf(object: KubeObject, { group, kind }: Ref): string | undefined {
  const words = textAt(object, "spec", "controllerName")?.split(/[./]/) ?? [];
  const named = CATALOG.find(
    ({ id, groups }) => words.includes(id) || groups.some((one) => words.join(".").startsWith(one)),
  );
  return (named ?? entriesServing(group, kind)[0])?.id;
}

function lastStartOf(workload: Ref, cluster: ClusterReader): number | undefined {
  const selector = fieldsAt(cluster.get(kindKey(workload), workload.namespace, workload.name), "spec", "selector");
  const starts = (selector ? cluster.list(KIND.pod, workload.namespace) : [])
    .filter(({ metadata }) => matchesSelector(selector, metadata.labels))
    .flatMap((pod) => itemsAt(pod, "status", "containerStatuses"))
    .flatMap((container) => timeAt(container, "state", "running", "startedAt") ?? []);
  return starts.length > 0 ? Math.max(...starts) : undefined;
}

function missedApi(resource: Resource, tracker: Tracker): FindingDraft[] {
  const { ref, unit } = resource;
  const { live } = tracker;
  const object = live.get(ref);
  const since = timeAt(object, "metadata", "creationTimestamp");
  const id = object && wasNeverReconciled(object) ? operatorIdOf(object, ref) : undefined;
  if (!id || since === undefined || !live.hasLasted(since, PATIENCE.install)) return [];
  const cluster = live.cluster(clusterOf(ref));
  const crd = crdOfKind(ref, cluster);
  const servedAt = timeAt(crd, "metadata", "creationTimestamp") ?? 0;
  const operator = operatorWorkloads({ id }, cluster).find(
    (workload) => kindKey(workload) === KIND.deployment && (lastStartOf(workload, cluster) ?? Infinity) < servedAt,
  );
  if (!crd || !operator || operatorActual(operator, live).state !== "ready") return [];
  return [
    {
      when: "now",
      severity: "warning",
      uncertain: true,
      reason: "started-before-api",
      unit,
      cause: operator,
      alsoAtFault: resourcesOf(unit).flatMap((one) =>
        one.ref.group === ref.group && isWaiting(one, tracker) ? one.ref : [],
      ),
      subjects: [resource],
      message: say`${operator} started before ${refOf(crd, cluster.id)} existed, and has never acted on ${ref}.`,
      detail: say`Many operators look for an API once, when they start, and run on without it.`,
      since,
      remedy: {
        advice: say`Restart it.`,
        command: kubectl(operator, "rollout", "restart", `deployment/${operator.name}`),
      },
      advice: say`Have it installed only after that CRD.`,
    },
  ];
}

function isWaiting(resource: Resource, tracker: Tracker): boolean {
  return tracker.read(observeResource, resource).actual.state === "progressing";
}

/** Resources that nothing has acted on, because their operator has run since before their API came. */
export function missedApisIn(unit: Unit, tracker: Tracker): FindingDraft[] {
  const waiting = resourcesOf(unit).filter(
    (one) => one.ref.group.includes(".") && !one.child && isWaiting(one, tracker),
  );
  return uniqueBy(
    waiting.flatMap((resource) => missedApi(resource, tracker)),
    ({ cause }) => cause?.name,
  );
}
