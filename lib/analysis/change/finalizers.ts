import { memoize } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { finalizerNamed, usualFinalizerOf, type KnownFinalizer } from "@/lib/kube/catalog/finalizers";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { textAt, textsAt } from "@/lib/model/kube";
import { clusterOf, kindKey, makeRef, refKey, type Ref } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import { containersOf, podTemplateOf } from "../needs/pod-template";
import type { Removal, Revisions } from "./change";
import { crdFor } from "./crds";
import type { Side } from "./sides";

export interface Finalizer {
  name: string;
  /** Only some versions or settings of its operator add it and the cluster was not read, or its operator is a guess. */
  isGuess?: boolean;
  /** The workloads or packages that can clear it, in one revision. */
  clearers(side: Side): Resource[];
  /** Other objects without which it is not cleared. */
  needs: readonly Ref[];
  /** Objects that the clearing workload is made from, and goes with. */
  hosts?: readonly Ref[];
}

export type FinalizersOf = (holder: Pick<Removal, "ref" | "object">) => Finalizer[];

/** The object whose deletion stops a clearer. OLM keeps an operator running when its Subscription goes. */
export function lifelineOf({ kind, ref }: Resource): Ref {
  return kind === KIND.subscription ? makeRef("", "Namespace", undefined, ref.namespace ?? "", ref.cluster) : ref;
}

const workloadsOn = (side: Side, cluster: string) =>
  SERVER_KINDS.flatMap(side.ofKind).filter(({ ref }) => clusterOf(ref) === cluster);

/** A webhook server or an adapter of the same install clears nothing. */
const isAuxiliary = ({ ref }: Resource) => /webhook|admission|cainjector|cert-controller|metrics/.test(ref.name);

function runsImage(workload: Resource, images: readonly string[]): boolean {
  const containers = containersOf(podTemplateOf(workload));
  return containers.some((container) => images.some((image) => textAt(container, "image")?.includes(image)));
}

function operatorsFor(ref: Ref, known: KnownFinalizer | undefined, side: Side): Resource[] {
  const { images, by } = known ?? {};
  if (images) return workloadsOn(side, clusterOf(ref)).filter((workload) => runsImage(workload, images));
  const providers = side.inference().contexts.get(clusterOf(ref))?.providers;
  const named = [...(providers?.catalogEntries ?? [])].flatMap(([workload, { id }]) => (id === by ? workload : []));
  const all =
    named.length > 0 ? named : (providers?.of("operator", kindKey(ref))?.map(({ resource }) => resource) ?? []);
  return all.every(isAuxiliary) ? all : all.filter((one) => !isAuxiliary(one));
}

/** Where neither the catalog nor RBAC tells: what is called an operator, and is installed along with the CRD. */
function likelyOperatorsFor(ref: Ref, side: Side): Resource[] {
  const unit = crdFor({ ref, kind: kindKey(ref) }, side)?.unit;
  return workloadsOn(side, clusterOf(ref)).filter(
    (one) => one.unit === unit && /operator|controller/.test(one.ref.name) && !isAuxiliary(one),
  );
}

/** The custom resource out of which an operator makes the workload that clears a finalizer. */
function hostOf({ ref, object }: Pick<Removal, "ref" | "object">, { runsIn }: KnownFinalizer): Ref[] {
  const name = runsIn && object?.metadata.labels?.[runsIn.label];
  return name ? [{ ...ref, kind: runsIn.kind, name }] : [];
}

/** Tells an object's finalizers: from the cluster, else from its manifest and the catalog. */
export function finalizersFinder({ before, live }: Revisions): FinalizersOf {
  const units = new Map(before.units.map((unit) => [refKey(unit.ref), unit]));
  const searches = new Map<string, Finalizer["clearers"]>();

  /** Objects of one kind on one cluster share the search. */
  function shared(ref: Ref, name: string, search: Finalizer["clearers"]): Finalizer["clearers"] {
    const key = `${kindKey(ref)} ${clusterOf(ref)} ${name}`;
    const clearers = searches.get(key) ?? memoize(search);
    searches.set(key, clearers);
    return clearers;
  }

  function ofUnit(unit: Unit): Finalizer[] {
    const { lifecycle, footprint } = CONTROLLERS[unit.controller];
    const { name, clearedBy, needs = [] } = lifecycle.finalizerOf(unit, live) ?? {};
    if (!name || !clearedBy) return [];
    const clears = ({ ref, chart = "", inferred }: Resource) =>
      inferred ? footprint.charts.includes(chart) : clearedBy.test(ref.name);
    return [
      {
        name,
        needs,
        clearers: shared(unit.ref, name, (side) => workloadsOn(side, clusterOf(unit.ref)).filter(clears)),
      },
    ];
  }

  return ({ ref, object }) => {
    const unit = units.get(refKey(ref));
    if (unit) return ofUnit(unit);
    const running = live.get(ref);
    const usual = running ? undefined : usualFinalizerOf(kindKey(ref), object);
    const written = textsAt((running ?? object)?.metadata, "finalizers");
    return [...new Set([...written, ...(usual ? [usual.name] : [])])].flatMap((name): Finalizer | [] => {
      const known = finalizerNamed(name, kindKey(ref));
      if (known?.waitsUntil) return [];
      const isGuess = usual?.sometimes && !written.includes(name);
      const clearers = shared(ref, name, (side) => operatorsFor(ref, known, side));
      return known || clearers(before).length > 0
        ? { name, isGuess, needs: [], hosts: known && hostOf({ ref, object }, known), clearers }
        : { name, isGuess: true, needs: [], clearers: shared(ref, "", (side) => likelyOperatorsFor(ref, side)) };
    });
  };
}
