import type { Actual } from "@/lib/model/health";
import { textsAt, timeAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { kindKey, type KindKey, type Ref } from "@/lib/model/ref";
import { inspect } from "./commands";
import { failedAfter, PATIENCE, refIn, type Assessor, type Subject } from "./subject";
import { explained, reported, actually } from "./verdict";

/** Judges the object that a Ref names, which may be missing, unread or on its way out. */
export function judgeRef(ref: Ref, cluster: ClusterReader, assess: Assessor): Actual {
  const object = cluster.get(kindKey(ref), ref.namespace, ref.name);
  if (!object) return notFound(ref, cluster);
  const subject = { object, ref, cluster };
  return object.metadata.deletionTimestamp ? terminating(subject) : assess(subject);
}

/** Judges an object that another one names. */
export function follow(
  cluster: ClusterReader,
  kind: KindKey,
  namespace: string | undefined,
  name: string,
  assess: Assessor,
): Actual {
  return judgeRef(refIn(cluster, kind, namespace, name), cluster, assess);
}

export const exists: Assessor = ({ ref }) => actually(ref, "ready", "exists");

function notFound(ref: Ref, cluster: ClusterReader): Actual {
  const kind = kindKey(ref);
  if (cluster.knows(kind, ref.namespace)) return actually(ref, "absent", "does not exist");
  const coverage = cluster.coverage(kind);
  if (coverage?.state === "forbidden")
    return actually(ref, "unknown", "cannot be judged: listing its kind is forbidden");
  if (coverage?.state === "loading") return actually(ref, "unknown", "has not been read yet");
  if (coverage?.state !== "failed") return actually(ref, "unknown", "was not read");
  return actually(ref, "unknown", explained("cannot be judged: listing its kind fails", reported(ref, coverage.error)));
}

function terminating(subject: Subject): Actual {
  const { object, ref } = subject;
  const since = timeAt(object, "metadata", "deletionTimestamp");
  const finalizers = textsAt(object, "metadata", "finalizers").join(", ");
  const clause = explained("is being deleted", reported(ref, finalizers && `waiting for ${finalizers}`));
  const remedy = inspect(ref, "Deletion ends when the controllers behind its finalizers have cleaned up.");
  return actually(ref, failedAfter(subject, since, PATIENCE.install), clause, { since, remedy });
}
