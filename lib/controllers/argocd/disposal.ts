import { KIND } from "@/lib/model/kinds";
import { fieldsAt, flagAt, textAt, textsAt, type KubeObject } from "@/lib/model/kube";
import type { Departure, Disposal, Lifecycle, RemovalPlace, UnitFinalizer } from "@/lib/model/lifecycle";
import type { Live } from "@/lib/model/live";
import { kindKey, refKey } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { commaList, hasSyncOption, OPTIONS_ANNOTATION } from "./annotations";
import { hasAppOption } from "./application-spec";
import { instanceFor } from "./settings/instance-for";
import { isAtLeast, type ArgoVersion } from "./settings/model";

export const CASCADE_FINALIZER = "resources-finalizer.argocd.argoproj.io";

export const isSet = ({ ref }: Unit) => kindKey(ref) === KIND.applicationSet;

const authoredWave = ({ hoistedFrom, wave }: Resource) => (hoistedFrom ?? wave).wave;

function cascadeFinalizerOf(unit: Unit, live: Live): string | undefined {
  const running = live.get(unit.ref);
  const finalizers = textsAt((running ?? unit.definition).metadata, "finalizers");
  const set = unit.self?.unit;
  // A set adds the finalizer only where its template names none.
  if (!running && finalizers.length === 0 && set && isSet(set))
    return flagAt(set.definition, "spec", "syncPolicy", "preserveResourcesOnDeletion") ? undefined : CASCADE_FINALIZER;
  return finalizers.find((name) => name.startsWith(CASCADE_FINALIZER));
}

export function finalizerOf(unit: Unit, live: Live): UnitFinalizer | undefined {
  const name = cascadeFinalizerOf(unit, live);
  if (isSet(unit))
    return name
      ? { name, awaitsResources: true, clearedBy: /applicationset-controller$/, needs: [] }
      : { name: "foregroundDeletion", awaitsResources: true, needs: [] };
  return name ? { name, awaitsResources: true, clearedBy: /application-controller$/, needs: unit.inputs } : undefined;
}

/** A resource's own option wins over its Application's, which counts from 3.4. */
function optionOf(name: string, object: KubeObject | undefined, application: KubeObject, version: ArgoVersion) {
  const own = commaList(object?.metadata.annotations?.[OPTIONS_ANNOTATION]);
  const shared = isAtLeast(version, 3, 4) ? textsAt(application, "spec", "syncPolicy", "syncOptions") : [];
  return [...own, ...shared].find((option) => option.startsWith(`${name}=`));
}

/** Why Argo CD takes the object for none of the Application's. */
function untrackedBecause({ kind, hook, implicit, unit }: Resource, running: KubeObject | undefined) {
  if (kind === KIND.crd) return "Argo CD never deletes a CRD";
  if (implicit) return "Argo CD does not track a Namespace that CreateNamespace made";
  if (hook) return "it is a hook";
  const [owner] = running?.metadata.annotations?.["argocd.argoproj.io/tracking-id"]?.split(":") ?? [];
  const names = [unit.ref.name, `${unit.ref.namespace}_${unit.ref.name}`];
  return owner && !names.includes(owner) ? "another Application tracks it" : undefined;
}

const prunesByItself = ({ definition, automated }: Unit) =>
  automated && flagAt(definition, "spec", "syncPolicy", "automated", "prune") === true;

function unprunedBecause(unit: Unit, next: Unit): string | undefined {
  if (unit.cluster !== next.cluster) return "the Application now deploys to another cluster";
  if (!next.automated) return "it is pruned only by a manual sync that asks for it";
  if (!prunesByItself(next)) return "automated pruning is off";
  const isEmpty = next.unread.length === 0 && resourcesOf(next).every(({ implicit }) => implicit);
  return isEmpty && !flagAt(next.definition, "spec", "syncPolicy", "automated", "allowEmpty")
    ? "without allowEmpty, Argo CD does not prune everything"
    : undefined;
}

/** The waves that have something to prune change places, the last with the first. */
function prunePlaces(pruned: readonly Resource[], next: Unit, version: ArgoVersion) {
  const waves = [...new Set(pruned.map(authoredWave))].sort((a, b) => a - b);
  const last = Math.max(...waves, ...next.waves.filter(({ phase }) => phase === "Sync").map(({ wave }) => wave));
  const allLast = hasAppOption(next.definition, "PruneLast=true");
  return (resource: Resource): RemovalPlace => {
    const own = authoredWave(resource);
    const mirrored = isAtLeast(version, 2, 11) && waves.includes(own) ? waves.at(-1 - waves.indexOf(own)) : own;
    const isLast = allLast || (resource.object && hasSyncOption(resource.object, "PruneLast=true"));
    const wave = isLast && waves.includes(own) ? last + 1 : (mirrored ?? own);
    return { phase: "Sync", wave, label: `Wave ${wave}`, step: wave };
  };
}

function prune({ unit, resources }: Departure, next: Unit, live: Live, version: ArgoVersion): Disposal[] {
  const placeOf = prunePlaces(
    resources.filter((resource) => !untrackedBecause(resource, live.get(resource.ref))),
    next,
    version,
  );
  const unpruned = unprunedBecause(unit, next);
  // The Application can sync the new commit before its parent has brought it the new policy.
  const isOutrun =
    unpruned !== undefined &&
    unit.self !== undefined &&
    unprunedBecause(unit, unit) === undefined &&
    !prunesByItself(next);
  const managedNamespace =
    fieldsAt(next.definition, "spec", "syncPolicy", "managedNamespaceMetadata") && next.namespace;
  return resources.map((resource) => {
    const running = live.get(resource.ref);
    const option = optionOf("Prune", running ?? resource.object, next.definition, version);
    const isManaged = resource.kind === KIND.namespace && resource.ref.name === managedNamespace;
    return {
      resource,
      place: placeOf(resource),
      keptBy:
        untrackedBecause(resource, running) ??
        (isManaged ? "managedNamespaceMetadata covers it" : undefined) ??
        (option === "Prune=false" ? option : isOutrun ? undefined : unpruned),
      heldBy: option === "Prune=confirm" && isAtLeast(version, 2, 14) ? option : undefined,
      doubt: isOutrun
        ? "the same merge turns pruning off, but the Application may sync before it learns that"
        : undefined,
      yieldsToNewOwner: true,
    };
  });
}

function cascade({ unit, resources }: Departure, live: Live, version: ArgoVersion): Disposal[] {
  const orphans = cascadeFinalizerOf(unit, live) ? undefined : `the Application lacks ${CASCADE_FINALIZER}`;
  const optionFor = ({ ref, object }: Resource) =>
    optionOf("Delete", live.get(ref) ?? object, unit.definition, version);
  const isHeld = isAtLeast(version, 2, 14) && resources.some((resource) => optionFor(resource) === "Delete=confirm");
  return resources.map((resource) => {
    const running = live.get(resource.ref);
    const isKept = (running ?? resource.object)?.metadata.annotations?.["helm.sh/resource-policy"] === "keep";
    const protection =
      optionFor(resource) === "Delete=false" ? "Delete=false" : isKept ? "helm.sh/resource-policy: keep" : undefined;
    const wave = authoredWave(resource);
    return {
      resource,
      place: { phase: "Delete", wave, label: `Delete wave ${wave}`, step: -wave },
      keptBy: orphans ?? untrackedBecause(resource, running) ?? protection,
      heldBy: isHeld ? "Delete=confirm" : undefined,
      yieldsToNewOwner: true,
    };
  });
}

function dropGenerated({ unit, next, resources }: Departure, live: Live, version: ArgoVersion): Disposal[] {
  const { definition } = next ?? unit;
  const policy = textAt(definition, "spec", "syncPolicy", "applicationsSync");
  // The garbage collector knows no policy. Only a set with the finalizer releases its Applications in time.
  const isBarred = (policy === "create-only" || policy === "create-update") && (next || cascadeFinalizerOf(unit, live));
  const parent = unit.self?.unit.definition;
  const isReleased = !next && parent && hasAppOption(parent, "PrunePropagationPolicy=orphan");
  const isReversed =
    !next && isAtLeast(version, 3, 2) && textAt(definition, "spec", "strategy", "deletionOrder") === "Reverse";
  return resources.map((resource) => {
    const wave = isReversed ? resource.wave.wave : 0;
    return {
      resource,
      place: { phase: "Delete", wave, label: wave > 0 ? `Delete step ${wave}` : "Delete", step: -wave },
      keptBy: isBarred ? `applicationsSync: ${policy}` : isReleased ? "PrunePropagationPolicy=orphan" : undefined,
    };
  });
}

export const dispose: Lifecycle["dispose"] = (departure, live, estate) => {
  const { unit, next } = departure;
  const { version } = instanceFor(estate.argocd, unit.definition);
  if (isSet(unit)) return dropGenerated(departure, live, version);
  if (next) return prune(departure, next, live, version);
  const resources = departure.resources.filter(({ ref }) => refKey(ref) !== refKey(unit.ref));
  return cascade({ ...departure, resources }, live, version);
};
