import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, conditionsOf, itemsAt, textAt, textsAt, timeAt, type KubeObject } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { say, type Message } from "@/lib/model/message";
import { kindKey, parseKindKey, type KindKey } from "@/lib/model/ref";
import { finalizerNamed, finalizerOfKind } from "../catalog/finalizers";
import { usualPlural } from "../catalog/plural";
import { remedyFor } from "./failures/failures";
import { assessApiService } from "./api";
import { inspect, kubectlOn } from "./commands";
import { clearingOf, type Clearing } from "./finalizers";
import { follow } from "./lookup";
import { failedAfter, PATIENCE, subjectOf, type Assessor, type Subject } from "./subject";
import { actually, because, explained, isDown, reported, worstTrouble } from "./verdict";

export const deletedAt = (object: KubeObject | undefined) => timeAt(object, "metadata", "deletionTimestamp");

function beingDeleted(subject: Subject, clause: Message, details: Pick<Actual, "remedy"> = {}, isAbandoned = false) {
  const since = deletedAt(subject.object);
  const state = failedAfter(subject, since, isAbandoned ? PATIENCE.retry : PATIENCE.install);
  const abandoned = isAbandoned || undefined;
  return actually(subject.ref, state, say`is being deleted${clause}`, { since, abandoned, ...details });
}

/** The state is the deleted object's own: a cause that failed long ago does not make a fresh deletion a hung one. */
function heldBy(subject: Subject, clause: Message, cause: Actual): Actual {
  const own = beingDeleted(subject, clause, {}, cause.abandoned);
  return { ...because(own, cause), state: own.state };
}

function awaiting(subject: Subject, { clause, remedy, isAbandoned, outage }: Clearing): Actual {
  const own = beingDeleted(subject, say`, and waits for ${clause}`, { remedy }, isAbandoned);
  return outage ? { ...own, evidence: [...own.evidence, ...outage.evidence] } : own;
}

const kindDefinedBy = (crd: KubeObject | undefined) =>
  crd && kindKey({ group: textAt(crd, "spec", "group") ?? "", kind: textAt(crd, "spec", "names", "kind") ?? "" });

/** The kind of `configmaps.` or `certificates.cert-manager.io`, as a Namespace's conditions name them. */
function kindOfResource(resource: string, cluster: ClusterReader): KindKey | undefined {
  const isIt = (key: KindKey) => {
    const { group, kind } = parseKindKey(key);
    return `${usualPlural(kind)}.${group}` === resource;
  };
  return Object.values(KIND).find(isIt) ?? kindDefinedBy(cluster.get(KIND.crd, undefined, resource));
}

function worstLeftOf(objects: readonly KubeObject[], cluster: ClusterReader): Actual | undefined {
  const held = objects.filter((object) => deletedAt(object) !== undefined).slice(0, MOST_FOLLOWED);
  const actuals = held.map((object) => assessDeletion(subjectOf(object, cluster)));
  return actuals.find(({ abandoned }) => abandoned) ?? worstTrouble(actuals);
}

/** Objects that are left over mostly share one cause, and there may be thousands. */
const MOST_FOLLOWED = 20;

function heldNamespace(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const said = (type: string) => {
    const condition = conditionOf(object, type);
    return condition?.status === "True" ? (condition.message ?? "") : "";
  };
  const discovery = said("NamespaceDeletionDiscoveryFailure");
  const [, group, version] = /server APIs: ([a-z0-9.-]+)\/(v\w+)/.exec(discovery) ?? [];
  if (group && version) {
    const api = follow(cluster, KIND.apiService, undefined, `${version}.${group}`, assessApiService);
    const clause = say`, and stays Terminating while the API ${reported(ref, `${group}/${version}`)} does not answer`;
    const advice =
      "Mend or delete that APIService. Do not strip the Namespace's finalizer: that strands what is in it.";
    const own = beingDeleted(subject, clause, { remedy: inspect(api.evidence[0]?.ref ?? ref, advice) });
    if (!isDown(api) || api.state === "absent") return own;
    const remedy = api.remedy?.destroys ? { ...api.remedy, advice: [advice] } : own.remedy;
    return {
      ...own,
      summary: say`${own.summary}: ${api.summary}`,
      evidence: [...own.evidence, ...api.evidence],
      remedy,
    };
  }
  const remaining = said("NamespaceContentRemaining");
  const kinds = [...remaining.matchAll(/(\S+) has \d+ resource/g)].flatMap(
    ([, resource = ""]) => kindOfResource(resource, cluster) ?? [],
  );
  const left = worstLeftOf(
    kinds.flatMap((kind) => cluster.list(kind, ref.name)),
    cluster,
  );
  const refusal = said("NamespaceDeletionContentFailure");
  if (left && !refusal) return heldBy(subject, say`, and stays Terminating until what is in it is gone`, left);
  const finalizer = /(\S+) in \d+ resource/.exec(said("NamespaceFinalizersRemaining"))?.[1];
  if (finalizer && !refusal) {
    const clearing = clearingOf(finalizer, ref, cluster);
    return awaiting(subject, { ...clearing, clause: say`${clearing.clause} (${reported(ref, remaining)})` });
  }
  const words = refusal || discovery || remaining;
  if (!words) return undefined;
  const remedy = remedyFor(words, "status", { reporter: ref }, inspect(ref, "Its conditions name what is left."));
  return beingDeleted(subject, explained(", and stays Terminating", reported(ref, words)), { remedy });
}

function heldCrd(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const kind = kindDefinedBy(object) ?? "";
  const left = worstLeftOf(cluster.list(kind), cluster);
  if (left) return heldBy(subject, say`, and waits until every object of its kind is gone`, left);
  const finalizer = cluster.knows(kind) ? undefined : finalizerOfKind(kind)?.names[0];
  const clearing = finalizer ? clearingOf(finalizer, ref, cluster) : undefined;
  return clearing && awaiting(subject, { ...clearing, clause: say`its objects, which may have ${clearing.clause}` });
}

function heldClaim(subject: Subject): Actual | undefined {
  const { ref, cluster } = subject;
  const pod = cluster
    .list(KIND.pod, ref.namespace ?? "")
    .find((one) =>
      itemsAt(one, "spec", "volumes").some(
        (volume) => textAt(volume, "persistentVolumeClaim", "claimName") === ref.name,
      ),
    );
  if (!pod) return undefined;
  const user = subjectOf(pod, cluster).ref;
  const remedy = {
    advice: say`The claim goes, and by default its data too, as soon as that Pod does. If the data is needed, first set the volume's reclaim policy to Retain.`,
    command: kubectlOn("get", ref, "-o", "jsonpath={.spec.volumeName}"),
  };
  return beingDeleted(subject, say`, and its finalizer waits until ${user} no longer uses it`, { remedy });
}

const BY_KIND = new Map([
  [KIND.namespace, heldNamespace],
  [KIND.crd, heldCrd],
  [KIND.claim, heldClaim],
] as [KindKey, typeof heldCrd][]);

/** What the object's controller has said of a failure since the deletion began. */
function complaintOf({ object }: Subject): string | undefined {
  const since = deletedAt(object) ?? 0;
  return conditionsOf(object).find(
    ({ type, status, reason = "", changedAt = since }) =>
      (type.endsWith("Error") ? status !== "False" : status === "False" && /Fail|Err/.test(reason)) &&
      (changedAt >= since || /Delet|Uninstall/.test(type + reason)),
  )?.message;
}

/** An object on its way out: which finalizer holds it, who clears that, and whether that still runs. */
export const assessDeletion: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const held = BY_KIND.get(kindKey(ref))?.(subject);
  if (held) return held;
  const finalizers = textsAt(object, "metadata", "finalizers");
  // Kubernetes' own finalizers mostly wait for the operator's.
  const finalizer = finalizers.find((name) => !finalizerNamed(name, kindKey(ref))?.waitsUntil) ?? finalizers[0];
  if (!finalizer) return beingDeleted(subject, [], { remedy: inspect(ref, "Its status and Events say what is left.") });
  const clearing = clearingOf(finalizer, ref, cluster, subject);
  const complaint = complaintOf(subject);
  if (!complaint) return awaiting(subject, clearing);
  return awaiting(subject, {
    ...clearing,
    clause: say`${clearing.clause} (${reported(ref, complaint)})`,
    remedy: remedyFor(complaint, "sync", { reporter: ref }, clearing.remedy),
  });
};
