import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { inspect } from "./commands";
import { warningsOf } from "./events";
import { exists, follow } from "./lookup";
import { createdAt, failedAfter, PATIENCE, type Reader } from "./subject";
import { because, explained, verdict } from "./verdict";

export const readClaim: Reader = (subject) => {
  const { object, ref, cluster } = subject;
  const phase = textAt(object, "status", "phase");
  if (phase === "Bound") return verdict(ref, "ready", "is bound", { label: phase });
  const remedy = inspect(ref, "Check its StorageClass, and the provisioner that the class names.");
  const details = { since: createdAt(subject), events: warningsOf(subject), remedy };
  if (phase === "Lost") return verdict(ref, "failed", "has lost its volume", { ...details, since: undefined });

  const className = textAt(object, "spec", "storageClassName") ?? "";
  const storageClass = className ? follow(cluster, KIND.storageClass, undefined, className, exists) : undefined;
  const [warning] = details.events;
  if (warning || storageClass?.state === "absent") {
    const state = failedAfter(subject, undefined, PATIENCE.startUp);
    return because(verdict(ref, state, explained("gets no volume", warning?.message ?? []), details), storageClass);
  }
  if (textAt(cluster.get(KIND.storageClass, undefined, className), "volumeBindingMode") !== "WaitForFirstConsumer")
    return verdict(ref, "progressing", "is not bound yet", details);
  return verdict(ref, "progressing", "waits for the first Pod that uses it", {
    ...details,
    remedy: inspect(ref, "Its class binds only once a Pod uses it, so put the claim in the same wave as that Pod."),
  });
};
