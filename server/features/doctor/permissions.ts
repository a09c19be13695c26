import type { ClusterState, Coverage } from "@/lib/model/cluster";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { UNIT_KINDS } from "@/server/sources/cluster/wanted";
import { someNames, type Diagnosis } from "./diagnosis";

/** `namespaces`: those that were asked for. Absent: all. */
export function examinePermissions(cluster: ClusterState, namespaces: readonly string[] | undefined): Diagnosis {
  const { id, origin = id } = cluster;
  const kindsThat = (fit: (coverage: Coverage) => boolean) =>
    [...cluster.kinds]
      .flatMap(([kind, { coverage }]) => (fit(coverage) ? kind : []))
      .sort((a, b) => Number(UNIT_KINDS.includes(b)) - Number(UNIT_KINDS.includes(a)));
  const forbidden = kindsThat(({ state }) => state === "forbidden");
  // An empty list is no refusal: it marks Applications that a filter has thinned out.
  const asked = namespaces ? new Set(namespaces).size : Infinity;
  const limited = kindsThat(({ namespaces: listed = [] }) => listed.length > 0 && listed.length < asked);

  const subject = "permissions";
  if (forbidden.length + limited.length === 0)
    return { state: "ok", subject, found: `Every kind that is needed may be read on ${origin}.` };
  const found = [
    ...(forbidden.length > 0 ? [`Forbidden on ${origin}, and so unknown: ${someNames(forbidden)}.`] : []),
    ...(limited.length > 0 ? [`Allowed only in some namespaces of ${origin}: ${someNames(limited)}.`] : []),
  ].join(" ");
  const command = `wavegate rbac${id === HOME_CLUSTER ? "" : ` --cluster ${id}`}`;
  const remedy = `\`${command}\`, with the same flags, prints the role to ask for.`;
  return { state: forbidden.length > 0 ? "missing" : "note", subject, found, remedy };
}
