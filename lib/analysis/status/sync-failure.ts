import { isClusterScoped } from "@/lib/kube/catalog/scope";
import { failureNamed, recognise, type Occurrence, type Recognised } from "@/lib/kube/readiness/failures/failures";
import { objectNamedIn } from "@/lib/kube/readiness/failures/named-object";
import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, valueAt } from "@/lib/model/kube";
import { clusterOf, kindKey, makeRef, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type SyncState, type Unit } from "@/lib/model/unit";
import { containersOf, podTemplateOf } from "../needs/pod-template";
import type { Tracker } from "./cells";

/** The entry of the table of known failures that explains why a sync has stopped. */
export interface SyncFailure extends Occurrence {
  known: Recognised;
  /** The object, where it is one of the unit's resources. */
  resource?: Resource;
  /** An error names it, so it need not last before it is believed. */
  isStated?: boolean;
}

/** The controller's words on the resource that a sync stopped at, else on the sync. */
export function errorOf(sync: SyncState, resource: Resource | undefined): string | undefined {
  const result = resource && sync.results.get(resource);
  return (result?.outcome === "waiting" ? undefined : result?.message) ?? sync.message;
}

/** A release may list no resources, so the object that its error names is looked for in the cluster too. */
function objectOf(error: string | undefined, unit: Unit, { live }: Tracker): Pick<SyncFailure, "object" | "resource"> {
  const named = objectNamedIn(error);
  if (!named) return {};
  const { kind, name, namespace, group = "" } = named;
  const [resource, namesake] = resourcesOf(unit).filter(
    ({ ref }) => ref.kind === kind && ref.name === name && (!namespace || ref.namespace === namespace),
  );
  if (resource) return namesake ? {} : { object: resource.ref, resource };
  const isGlobal = isClusterScoped(kindKey({ group, kind }));
  const ref = makeRef(group, kind, isGlobal ? undefined : (namespace ?? unit.namespace), name, unit.cluster);
  // The API server's own refusal gives the group, so the object can be named where it was not read.
  const isUnread =
    named.isQualified && ref.kind !== KIND.secret && !live.cluster(unit.cluster).knows(kindKey(ref), ref.namespace);
  return live.get(ref) || (isUnread && (isGlobal || ref.namespace)) ? { object: ref } : {};
}

const SIDECAR = /proxy|sidecar|agent|envoy|daprd/;

function isKeptAliveBySidecar({ ref }: Resource, { live }: Tracker): boolean {
  return live
    .cluster(clusterOf(ref))
    .list(KIND.pod, ref.namespace ?? "")
    .filter(({ metadata }) => metadata.ownerReferences?.some(({ kind, name }) => kind === "Job" && name === ref.name))
    .some((pod) => {
      const containers = itemsAt(pod, "status", "containerStatuses");
      const running = containers.filter((status) => valueAt(status, "state", "terminated", "exitCode") !== 0);
      const areSidecars = running.every((status) => SIDECAR.test(textAt(status, "name") ?? ""));
      return running.length > 0 && running.length < containers.length && areSidecars;
    });
}

/** A later hook that has not run, with the image of an init container that does not get through. */
function hookAwaitedBy({ unit, wave }: Resource, { evidence }: Actual, { live }: Tracker): Resource | undefined {
  const podRef = evidence.map(({ ref }): Ref => ref).find((ref) => kindKey(ref) === KIND.pod);
  const pod = podRef && live.get(podRef);
  const held = itemsAt(pod, "status", "initContainerStatuses").find(
    (status) => status.ready !== true && (status.restartCount || valueAt(status, "state", "running")),
  );
  const image = itemsAt(pod, "spec", "initContainers").find(({ name }) => name === held?.name)?.image;
  if (!image) return undefined;
  return resourcesOf(unit).find(
    (later) =>
      later.hook &&
      later.kind === KIND.job &&
      later.wave.step > wave.step &&
      !later.wave.onlyOnFailure &&
      containersOf(podTemplateOf(later)).some((container) => container.image === image),
  );
}

/** The failures that no error tells of: a gate that waits for what will never come. */
function silentFailure(resource: Resource, actual: Actual, tracker: Tracker): [string, Resource] | undefined {
  if (resource.hook && actual.state === "absent") return ["hook-vanished", resource];
  if (resource.hook && isKeptAliveBySidecar(resource, tracker)) return ["hook-kept-alive", resource];
  const hook = hookAwaitedBy(resource, actual, tracker);
  return hook && ["hook-comes-too-late", hook];
}

/** `stopped` is the resource that the sync stopped at, and `actual` its state. */
export function failureOfSync(
  unit: Unit,
  sync: SyncState,
  tracker: Tracker,
  stopped?: { resource: Resource; actual: Actual },
): SyncFailure | undefined {
  const at = { reporter: unit.ref, applier: unit.controller };
  const result = stopped && sync.results.get(stopped.resource);
  const named = failureNamed(result?.knownAs ?? sync.knownAs);
  if (named) {
    const resource = result?.knownAs ? stopped?.resource : undefined;
    return { ...at, known: named, object: resource?.ref ?? sync.blockedBy, resource };
  }
  const error = errorOf(sync, stopped?.resource);
  // With one object refused, the words around its error are about it too, and can change the cure.
  const refused = [...sync.results.values()].filter(({ outcome }) => outcome === "refused");
  const isWhole = refused.length === 1 && error !== undefined && sync.message?.endsWith(error);
  const known = recognise(isWhole ? sync.message : error, "sync");
  if (known) {
    const resource = result?.outcome === "refused" || result?.outcome === "failed" ? stopped?.resource : undefined;
    const object = resource ? { object: resource.ref, resource } : objectOf(error, unit, tracker);
    return { ...at, ...object, known, isStated: true };
  }
  const [id, resource] =
    (result?.outcome === "waiting" && stopped && silentFailure(stopped.resource, stopped.actual, tracker)) || [];
  const silent = failureNamed(id);
  return silent && { ...at, known: silent, object: resource?.ref, resource };
}
