import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { inspect } from "./commands";
import { warningsOf } from "./events";
import { exists, follow } from "./lookup";
import { createdAt, failedAfter, PATIENCE, type Assessor } from "./subject";
import { because, explained, actually } from "./verdict";

export const assessClaim: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const phase = textAt(object, "status", "phase");
  if (phase === "Bound") return actually(ref, "ready", "is bound", { label: phase });
  const remedy = inspect(ref, "Check its StorageClass, and the provisioner that the class names.");
  const details = { since: createdAt(subject), events: warningsOf(subject), remedy };
  if (phase === "Lost") return actually(ref, "failed", "has lost its volume", { ...details, since: undefined });

  const className = textAt(object, "spec", "storageClassName") ?? "";
  const storageClass = className ? follow(cluster, KIND.storageClass, undefined, className, exists) : undefined;
  const [warning] = details.events;
  if (warning || storageClass?.state === "absent") {
    const state = failedAfter(subject, undefined, PATIENCE.startUp);
    return because(actually(ref, state, explained("gets no volume", warning?.message ?? []), details), storageClass);
  }
  if (textAt(cluster.get(KIND.storageClass, undefined, className), "volumeBindingMode") !== "WaitForFirstConsumer")
    return actually(ref, "progressing", "is not bound yet", details);
  return actually(ref, "progressing", "waits for the first Pod that uses it", {
    ...details,
    remedy: inspect(ref, "Its class binds only once a Pod uses it, so put the claim in the same wave as that Pod."),
  });
};
