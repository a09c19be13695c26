import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { say } from "@/lib/model/message";
import { kubectl } from "../commands";
import { createdAt, outlasts, PATIENCE, subjectOf, type Subject } from "../subject";
import { reported, actually } from "../verdict";
import { stuckIf } from "./stuck";

/** OLM installs only where there is exactly one OperatorGroup, and says so nowhere but in its log. */
export function operatorGroupTrouble(subject: Subject): Actual | undefined {
  const { ref, cluster } = subject;
  const groups = cluster.list(KIND.operatorGroup, ref.namespace ?? "");
  if (groups.length === 1 || !cluster.knows(KIND.operatorGroup, ref.namespace)) return undefined;
  const times = [subject, ...groups.map((group) => subjectOf(group, cluster))].flatMap((one) => createdAt(one) ?? []);
  const since = times.length ? Math.max(...times) : undefined;
  const hasLasted = outlasts(subject, since, PATIENCE.retry);
  const command = kubectl(ref, "get", "operatorgroups");
  const namespace = reported(ref, ref.namespace);
  if (!groups.length) {
    const remedy = { advice: say`Add one OperatorGroup to ${namespace}, in an earlier wave.`, command };
    const own = actually(ref, "failed", say`has no OperatorGroup in namespace ${namespace}`, { since, remedy });
    return stuckIf(hasLasted, own, "no-operator-group");
  }
  const names = reported(
    ref,
    groups
      .map((group) => group.metadata.name)
      .sort()
      .join(", "),
  );
  const remedy = {
    advice: say`Keep exactly one OperatorGroup in ${namespace}, and remove the rest from Git.`,
    command,
  };
  const clause = say`has ${groups.length} OperatorGroups in its namespace (${names}), and OLM needs exactly one`;
  return stuckIf(hasLasted, actually(ref, "failed", clause, { since, remedy }), "too-many-operator-groups");
}
