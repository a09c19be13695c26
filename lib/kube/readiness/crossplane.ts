import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, fieldsAt, groupOf, itemsAt, textAt, valueAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import { inspect } from "./commands";
import { byConditions, assessAnyKind, unmet } from "./conditions";
import { existenceSuffices } from "./existence";
import { exists, follow } from "./lookup";
import { troubledPod } from "./pod";
import { failedAfter, PATIENCE, type Assessor, type Subject } from "./subject";
import { because, isDown, actually, worstTrouble } from "./verdict";

const PROVIDER_GROUP = /\.(crossplane|upbound)\.io$/;
const OWN_GROUP = /^(pkg|apiextensions|ops|protection|secrets)\.crossplane\.io$/;
/** Compositions nest, and a damaged one could name itself. */
const DEEPEST_COMPOSITION = 4;

/** A package is unhealthy while its Pod starts, which takes longer than a retry. */
function patiently(subject: Subject, actual: Actual): Actual {
  return actual.state === "failed"
    ? { ...actual, state: failedAfter(subject, actual.since, PATIENCE.startUp) }
    : actual;
}

export const assessPackage: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const own = patiently(subject, byConditions(subject, "Installed", "Healthy"));
  const revision = textAt(object, "status", "currentRevision");
  if (!isDown(own) || !revision) return own;
  return because(own, follow(cluster, `${kindKey(ref)}Revision`, undefined, revision, assessRevision));
};

export const assessRevision: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const types = ["RevisionHealthy", "RuntimeHealthy"].filter((type) => conditionOf(object, type));
  const own = patiently(subject, byConditions(subject, ...(types.length ? types : ["Healthy"])));
  if (!isDown(own)) return own;
  // The runtime lives in Crossplane's namespace, which nothing on the revision names.
  const namespace = cluster.list(KIND.deployment).find(({ metadata }) => metadata.name === ref.name)
    ?.metadata.namespace;
  const selector = { matchLabels: { "pkg.crossplane.io/revision": ref.name } };
  return namespace ? because(own, troubledPod(cluster, namespace, selector)) : own;
};

export const assessXrd: Assessor = (subject) =>
  valueAt(subject.object, "spec", "claimNames")
    ? byConditions(subject, "Established", "Offered")
    : byConditions(subject, "Established");

export const assessResourceDefinition: Assessor = (subject) => {
  if (textAt(subject.object, "spec", "state") === "Active") return byConditions(subject, "Established");
  const remedy = inspect(subject.ref, "Add it to a ManagedResourceActivationPolicy.");
  return actually(subject.ref, "progressing", "is not activated, so it has no CRD", { remedy });
};

/** Managed resources are known by their group; composites and claims, whose group is the user's, by their status. */
export function isCrossplaneResource({ object, ref }: Subject): boolean {
  if (PROVIDER_GROUP.test(ref.group)) return !OWN_GROUP.test(ref.group);
  return /^Reconcile(Success|Error|Paused)$/.test(conditionOf(object, "Synced")?.reason ?? "");
}

export function assessCrossplaneResource(subject: Subject, depth = 0): Actual {
  const own = ownState(subject);
  if (!isDown(own) || depth >= DEEPEST_COMPOSITION) return own;
  const { object, ref, cluster } = subject;
  const composite = fieldsAt(object, "spec", "resourceRef");
  const parts = [
    ...(composite ? [{ entry: composite, namespace: undefined }] : []),
    ...itemsAt(object, "spec", "resourceRefs").map((entry) => ({ entry, namespace: textAt(entry, "namespace") })),
    ...itemsAt(object, "spec", "crossplane", "resourceRefs").map((entry) => ({
      entry,
      namespace: textAt(entry, "namespace") ?? ref.namespace,
    })),
  ].map(({ entry, namespace }) => {
    const kind = kindKey({ group: groupOf(textAt(entry, "apiVersion") ?? ""), kind: textAt(entry, "kind") ?? "" });
    return follow(cluster, kind, namespace, textAt(entry, "name") ?? "", (part) => {
      if (existenceSuffices(kind)) return exists(part);
      return isCrossplaneResource(part) ? assessCrossplaneResource(part, depth + 1) : assessAnyKind(part);
    });
  });
  return because(own, worstTrouble(parts));
}

function ownState(subject: Subject): Actual {
  const { object, ref } = subject;
  const synced = conditionOf(object, "Synced");
  if (synced?.reason === "ReconcilePaused") return { ...byConditions(subject, "Ready"), notice: say`${ref} is paused` };
  if (synced?.status !== "False") return byConditions(subject, "Ready", "Synced");
  const message = synced.message ?? "";
  // A reference resolves once the resource that it names is ready, which can take a cloud many minutes.
  if (message.includes("cannot resolve references"))
    return unmet(subject, synced, "waits for a resource that it refers to", "progressing");
  const own = { ...unmet(subject, synced, "is not synced"), wasReady: conditionOf(object, "Ready")?.status === "True" };
  if (!/ProviderConfig|credentials|connect failed/i.test(message)) return own;
  return { ...own, remedy: inspect(ref, "Check the ProviderConfig that it names, and the credentials in that.") };
}
