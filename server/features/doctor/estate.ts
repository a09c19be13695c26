import type { ClusterState } from "@/lib/model/cluster";
import { groupBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import type { Unresolved } from "@/lib/model/report";
import { someNames, type Diagnosis } from "./diagnosis";
import { examinePermissions } from "./permissions";
import { lacksProgram } from "./programs";

export const RECONNECT = "See whether `kubectl version` reaches that context; you may need a VPN, or to log in again.";

const MOST_REASONS = 8;

function connected(cluster: ClusterState, namespaces: readonly string[] | undefined): Diagnosis[] {
  const { id, origin = id, connection, kubernetesVersion = "of unknown version" } = cluster;
  const subject = "cluster";
  if (connection.state === "recorded") return [{ state: "ok", subject, found: `Recorded in ${origin}.` }];
  if (connection.state !== "live")
    return [{ state: "missing", subject, found: connection.error ?? `${origin} does not answer.`, remedy: RECONNECT }];
  const failed = [...cluster.kinds].filter(([, { coverage }]) => coverage.state === "failed");
  return [
    { state: "ok", subject, found: `${origin}, Kubernetes ${kubernetesVersion}` },
    examinePermissions(cluster, namespaces),
    ...failed.map(([kind, { coverage }]): Diagnosis => ({
      state: "note",
      subject,
      found: `${kind} cannot be read on ${origin}: ${coverage.error}`,
    })),
  ];
}

/** `destinations`: the ids of all clusters that units deploy to. */
export function examineClusters(
  clusters: ReadonlyMap<string, ClusterState>,
  destinations: readonly string[],
  namespaces: readonly string[] | undefined,
): Diagnosis[] {
  const diagnoses = [...clusters.values()].flatMap((cluster) => connected(cluster, namespaces));
  const others = [...new Set(destinations)].filter((id) => !clusters.has(id));
  if (clusters.size === 0 || others.length === 0) return diagnoses;
  const found = `Not connected, so readiness there is unknown: ${someNames(others)}.`;
  const remedy = "Add a --context for each destination, after the one that the controller runs in.";
  return [...diagnoses, { state: "note", subject: "cluster", found, remedy }];
}

export function examineUnits(count: number, isLive: boolean): Diagnosis {
  if (count > 0) return { state: "ok", subject: "units", found: `${count} found.` };
  const remedy = isLive
    ? "Give the --context that Argo CD or Flux runs in."
    : "Name the entry point with --root; a chart may need --values or --set.";
  return {
    state: "missing",
    subject: "units",
    found: "No Application, Kustomization or HelmRelease was found.",
    remedy,
  };
}

/** One line for each reason, the commonest first. Missing programs have lines of their own. */
export function examineSources(unresolved: readonly Unresolved[]): Diagnosis[] {
  const subject = "sources";
  if (unresolved.length === 0) return [{ state: "ok", subject, found: "All were read." }];
  const others = unresolved.filter(({ reason }) => !lacksProgram(reason));
  const groups = [...groupBy(others, ({ reason }) => reason).values()].sort((a, b) => b.length - a.length);
  const diagnoses = groups.slice(0, MOST_REASONS).map((group): Diagnosis => {
    const [{ reason, hint }] = group;
    const units = [...new Set(group.flatMap(({ unit }) => unit?.name ?? []))];
    return {
      state: "note",
      subject,
      found: units.length > 0 ? `${someNames(units)}: ${reason}` : reason,
      remedy: hint,
    };
  });
  const rest = groups.slice(MOST_REASONS).flat().length;
  const found = `${countOf(rest, "more source")} could not be read.`;
  return rest > 0
    ? [...diagnoses, { state: "note", subject, found, remedy: "`wavegate check` lists all." }]
    : diagnoses;
}
