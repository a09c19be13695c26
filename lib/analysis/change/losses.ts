import { dataHeldBy } from "@/lib/kube/catalog/data-kinds";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import { clusterOf, kindKey, makeRef } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { podTemplateOf, requiredBy } from "../needs/pod-template";
import type { Change, Removal } from "./change";
import { DEFINITION_KINDS } from "./held-objects";

/** A deletion that destroys more than a manifest can bring back. */
export interface Loss {
  removal: Removal;
  /** "a database". Absent for what only holds other objects, or goes with such a holder. */
  data?: string;
  /** The new revision applies it, or mounts it. */
  isWanted: boolean;
  /** The volume outlives the claim, and can be bound again by hand. */
  isRetained?: boolean;
}

function isRetained({ ref, object }: Removal, { before, live }: Change): boolean {
  const claim = live.get(ref) ?? object;
  const named = (group: string, kind: string, field: string) => {
    const wanted = makeRef(group, kind, undefined, textAt(claim, "spec", field) ?? "", ref.cluster);
    return before.holding(wanted)[0]?.object ?? live.get(wanted);
  };
  const volume = named("", "PersistentVolume", "volumeName");
  if (volume) return (textAt(volume, "spec", "persistentVolumeReclaimPolicy") ?? "Retain") === "Retain";
  return textAt(named("storage.k8s.io", "StorageClass", "storageClassName"), "reclaimPolicy") === "Retain";
}

function isMounted({ ref }: Removal, { after }: Change): boolean {
  return [KIND.deployment, KIND.statefulSet, KIND.daemonSet, KIND.pod].some((kind) =>
    after.ofKind(kind).some((workload) => {
      const isBeside = workload.ref.namespace === ref.namespace && clusterOf(workload.ref) === clusterOf(ref);
      const template = isBeside ? podTemplateOf(workload) : undefined;
      return template && requiredBy(template).some(([of, name]) => of === KIND.claim && name === ref.name);
    }),
  );
}

function lossOf(removal: Removal, change: Change): Loss | undefined {
  const { ref, object, wanted, resource } = removal;
  if (resource?.inferred) return undefined;
  const byHolder = removal.triggers.find(({ sweep }) => sweep.by === "holder");
  const holder = byHolder?.sweep.from;
  const [kind, holderKind] = [kindKey(ref), holder && kindKey(holder.ref)];
  // A StatefulSet's claims outlive it, but not their Namespace.
  const hasClaims = holderKind === KIND.namespace && itemsAt(object, "spec", "volumeClaimTemplates").length > 0;
  const data = dataHeldBy(kind, object) ?? (hasClaims ? "its claims" : undefined);
  if (kind === KIND.claim)
    return { removal, data, isWanted: !!wanted || isMounted(removal, change), isRetained: isRetained(removal, change) };
  if (data || kind === KIND.namespace) return { removal, data, isWanted: !!wanted };
  const isTakenAlong =
    holderKind && DEFINITION_KINDS.includes(holderKind)
      ? wanted || !holder?.resource?.inferred
      : holderKind === KIND.namespace && wanted;
  // It is a loss only as part of what holds it, so it is told by that chain.
  return byHolder && isTakenAlong ? { removal: { ...removal, triggers: [byHolder] }, isWanted: !!wanted } : undefined;
}

/** The new object that takes a lost one's place, under another name or in another namespace. */
export function successorOf({ ref, resource }: Removal, { after, edits }: Change): Resource | undefined {
  const made = after
    .ofKind(kindKey(ref))
    .filter((one) => edits.get(one)?.action === "create" && one.ref.cluster === ref.cluster);
  return made.find((one) => one.ref.name === ref.name) ?? made.find(({ unit }) => unit.id === resource?.unit.id);
}

export function lossesOf(change: Change): Loss[] {
  return [...change.removals.values()].flatMap((removal) => lossOf(removal, change) ?? []);
}
