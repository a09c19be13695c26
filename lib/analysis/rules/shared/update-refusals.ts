import type { Change, Edit, UnitChange } from "@/lib/analysis/change/change";
import { lackedBy } from "@/lib/analysis/change/change-needs";
import { crdFor } from "@/lib/analysis/change/crds";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { dataHeldBy } from "@/lib/kube/catalog/data-kinds";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { kindOfCrd } from "@/lib/kube/crd";
import { servesVersion, storageVersionOf } from "@/lib/kube/crd-schema";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { mention, say } from "@/lib/model/message";
import { listSome } from "@/lib/model/names";
import { clusterOf, refOf } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { outOfScope, SEALED_SECRET, sealedTo, type Refusal } from "./manifest-refusals";

const lifecycleOf = ({ unit }: Resource) => CONTROLLERS[unit.controller].lifecycle;

export function immutableField({ resource, immutable, old }: Edit): Refusal | undefined {
  if (immutable.length === 0) return undefined;
  const { ref, kind, object } = resource;
  const uncertain = immutable.every(({ isUncertain }) => isUncertain);
  const paths = immutable.filter(({ isUncertain }) => uncertain || !isUncertain).map(({ path }) => path);
  const limit = immutable.every(({ onlyGrows }) => onlyGrows) ? "can only grow" : "cannot be changed";
  const isPrecious = kind === KIND.crd || kind === "PersistentVolume" || dataHeldBy(kind, object) !== undefined;
  return {
    reason: "immutable-field",
    uncertain:
      uncertain || lifecycleOf(resource).applying(resource).updates === "maybe" || hasUnreadValues(old ?? resource),
    message: say`This change alters ${mention(ref, listSome(paths, 3))} of ${ref}, which ${limit}.`,
    detail: say`The API server refuses the update${uncertain ? ", unless the cluster holds that value already" : ""}, and no retry helps. A rebuild would work.`,
    advice: isPrecious
      ? say`Keep the old value, or make an object of another name and move the data. Replacing this one destroys what it holds.`
      : kind === KIND.statefulSet
        ? say`Keep the old value. Or delete it once with --cascade=orphan, which keeps its Pods and claims, and let it be applied again. Existing claims must be resized one by one, and a new name starts with empty ones.`
        : say`Keep the old value, or give the object a new name. Or replace it: ${lifecycleOf(resource).refusalAdvice("immutable-field", resource)}`,
  };
}

/** A unit whose data inputs were not read may have rendered otherwise on the cluster. */
const hasUnreadValues = ({ unit }: Resource) => unit.unread.some(({ valuesIncomplete }) => valuesIncomplete);

export function storedVersionRemoved({ resource, old }: Edit, { live }: Change): Refusal | undefined {
  const { kind, ref, object } = resource;
  if (kind !== KIND.crd || !old?.object || !object) return undefined;
  const onCluster = textsAt(live.get(ref), "status", "storedVersions");
  const stored = onCluster.length > 0 ? onCluster : [storageVersionOf(old.object)];
  const names = itemsAt(object, "spec", "versions").map((version) => textAt(version, "name"));
  const removed = stored.find((version) => version && names.length > 0 && !names.includes(version));
  if (!removed) return undefined;
  return {
    reason: "stored-version-removed",
    uncertain: lifecycleOf(resource).applying(resource).updates === "maybe",
    message: say`This change removes ${mention(ref, removed)} from ${ref}, a version in which objects are stored.`,
    detail: say`The API server refuses a CRD that lacks one of its status.storedVersions.`,
    advice: say`Take two merges. First store the new version and keep the old one, rewrite every object, and take the old one out of status.storedVersions. Then remove it.`,
  };
}

/** The same ciphertext under another namespace or name. */
export function movedSeal({ resource, action }: Edit, { before, after }: Change): Refusal | undefined {
  const { kind, object, ref } = resource;
  const secrets = fieldsAt(object, "spec", "encryptedData");
  if (kind !== SEALED_SECRET || action !== "create" || !secrets || Object.keys(secrets).length === 0) return undefined;
  const ciphertexts = Object.values(secrets).filter(Boolean);
  const twins = before
    .ofKind(kind)
    .filter((old) =>
      Object.values(fieldsAt(old.object, "spec", "encryptedData") ?? {}).some((one) => ciphertexts.includes(one)),
    );
  const old = twins.find((twin) => after.holding(twin.ref).length === 0) ?? twins[0];
  const differs = (field: "namespace" | "name") => twins.every((twin) => twin.ref[field] !== ref[field]);
  // A wider scope that is only written into the manifest changes nothing about the ciphertext.
  const scope = sealedTo(old?.object);
  // Where the template names the new place, the old revision was the one at fault.
  const field = scope.find((one) => differs(one) && manifestPlace(old, one) !== ref[one]);
  return old && field ? outOfScope(resource, field, old.ref[field] ?? "") : undefined;
}

const manifestPlace = (sealed: Resource | undefined, field: string) =>
  textAt(sealed?.object, "spec", "template", "metadata", field);

function lackOf(consumer: Resource, crd: Resource, { before, edits }: Change): Refusal | undefined {
  const { ref, version } = consumer;
  const [oldCrd] = before.holding(crd.ref);
  const { updates } = lifecycleOf(crd).applying(crd);
  const [old] = before.holding(ref);
  // What the old revision got away with, it did under the same schema or by means that Git does not show.
  const excused = old ? lackedBy(oldCrd, old) : [];
  const lackedIn = (inForce: Resource | undefined) =>
    lackedBy(inForce, consumer).filter((one) => !excused.includes(one));
  const isStale = oldCrd !== undefined && (updates === "no" || (updates === "maybe" && lackedIn(crd).length === 0));
  const inForce = isStale ? oldCrd : crd;
  const lacked = lackedIn(inForce);
  const { method, diffsOnServer } = lifecycleOf(consumer).applying(consumer);
  const common = { cause: crd.ref, culprit: crd };
  if (lacked.length === 0) {
    const [early] = diffsOnServer && old && crd.unit === consumer.unit && edits.has(crd) ? lackedIn(oldCrd) : [];
    return early === undefined
      ? undefined
      : {
          ...common,
          reason: "diff-before-crd",
          uncertain: method === "server",
          message: say`${ref} uses ${mention(ref, early)}, which comes with ${crd.ref} in the same sync.`,
          detail: say`The server-side diff fails against the old schema, and so the sync that would update it never starts.`,
          advice: say`Take two merges, with the CRD in the first. Waves do not help, since the diff comes before them.`,
        };
  }
  const isVersion = inForce.object !== undefined && !servesVersion(inForce.object, version);
  const isDropped = !isVersion && method !== "server";
  const stale = say`${crd.unit.ref} ${updates === "no" ? "does not" : "may not"} update a CRD that exists, so the old schema stays in force. `;
  return {
    ...common,
    reason: isVersion ? "version-not-served" : "unknown-field",
    uncertain: isDropped || (updates === "maybe" && oldCrd !== undefined),
    message: say`${ref} uses ${mention(ref, listSome(lacked, 3))}, which ${crd.ref} ${isStale ? "on the cluster " : ""}lacks.`,
    detail: say`${isStale ? stale : ""}${isDropped ? "The field is refused, or dropped without a word." : "The API server refuses it, and no retry helps."}`,
    settings: isStale ? lifecycleOf(crd).mend({ reason: "stale-crd", resource: crd }) : undefined,
    advice: isStale
      ? lifecycleOf(crd).refusalAdvice("stale-crd", crd)
      : say`Use only what the CRD declares, or update the CRD first.`,
  };
}

/** Where Git shows no CRD, the cluster's is in force, unless this change may bring another. */
function unservedLive({ kind, ref, version, source }: Resource, { after, changed, live }: Change): Refusal | undefined {
  if (!source || isKubernetesGroup(ref.group)) return undefined;
  const cluster = clusterOf(ref);
  const crd = live
    .cluster(cluster)
    .list(KIND.crd)
    .find((one) => kindOfCrd(one) === kind);
  if (!crd || servesVersion(crd, version)) return undefined;
  const providers = after.inference().contexts.get(cluster)?.providers.of("crd", kind) ?? [];
  const mayBring = ({ unread, edits }: UnitChange) =>
    unread !== undefined || providers.some(({ resource }) => edits.some((edit) => edit.resource === resource));
  if (changed.some(mayBring)) return undefined;
  const cause = refOf(crd, cluster);
  return {
    reason: "version-not-served",
    cause,
    message: say`${ref} uses ${mention(ref, `version ${version}`)}, which ${cause} on the cluster lacks.`,
    detail: say`The API server refuses it, and no retry helps.`,
    advice: say`Use a version that the CRD serves, or update the CRD first.`,
  };
}

/** The custom resources that the CRD in force no longer fits: those that change, and all of a CRD that changes. */
export function schemaRefusals(change: Change): [Resource, Refusal][] {
  const { after, edits } = change;
  const ofChangedCrds = [...edits.keys()].flatMap(({ kind, object }) =>
    kind === KIND.crd && object ? after.ofKind(kindOfCrd(object)) : [],
  );
  return [...new Set([...edits.keys(), ...ofChangedCrds])].flatMap((consumer): [Resource, Refusal][] => {
    const crd = consumer.source ? crdFor(consumer, after) : undefined;
    const refusal = crd ? lackOf(consumer, crd, change) : unservedLive(consumer, change);
    return refusal ? [[consumer, refusal]] : [];
  });
}
