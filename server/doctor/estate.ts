import { groupBy, uniqueBy } from "@/lib/model/collections";
import type { Estate } from "@/lib/model/estate";
import { countOf } from "@/lib/model/message";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { ClusterSummary, Unresolved } from "@/lib/model/report";
import { UNIT_KINDS } from "@/server/cluster/wanted";
import type { Diagnosis } from "./diagnosis";
import { lacksProgram } from "./programs";

const MOST_NAMES = 8;
const MOST_REASONS = 8;

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function connected({ id, origin = id, connection, gaps }: ClusterSummary, { clusters }: Estate): Diagnosis[] {
  const subject = "cluster";
  if (connection?.state === "recorded") return [{ state: "ok", subject, found: `Recorded in ${origin}.` }];
  if (connection?.state !== "live") {
    const remedy = `Try \`kubectl --context ${origin} version\`; you may have to log in again.`;
    return [{ state: "missing", subject, found: connection?.error ?? `${origin} does not answer.`, remedy }];
  }
  const version = clusters.get(id)?.kubernetesVersion ?? "of unknown version";
  const diagnoses: Diagnosis[] = [{ state: "ok", subject, found: `${origin}, Kubernetes ${version}` }];
  const forbidden = gaps
    .filter(({ coverage }) => coverage.state === "forbidden")
    .map(({ kind }) => kind)
    .sort((a, b) => Number(UNIT_KINDS.includes(b)) - Number(UNIT_KINDS.includes(a)));
  const role = `wavegate rbac${id === HOME_CLUSTER ? "" : ` --cluster ${id}`}`;
  diagnoses.push(
    forbidden.length === 0
      ? { state: "ok", subject: "permissions", found: `No kind that is needed is forbidden on ${origin}.` }
      : {
          state: "missing",
          subject: "permissions",
          found: `Forbidden on ${origin}, and so unknown: ${some(forbidden)}.`,
          remedy: `\`${role}\`, with the same flags, prints the role to ask for.`,
        },
  );
  for (const { kind, coverage } of gaps.filter((gap) => gap.coverage.state === "failed"))
    diagnoses.push({ state: "note", subject, found: `${kind} cannot be read on ${origin}: ${coverage.error}` });
  return diagnoses;
}

export function examineClusters(clusters: readonly ClusterSummary[], estate: Estate): Diagnosis[] {
  if (estate.clusters.size === 0) return [];
  const diagnoses = clusters.filter(({ connection }) => connection).flatMap((each) => connected(each, estate));
  const others = clusters.filter(({ connection }) => !connection).map(({ id }) => id);
  if (others.length === 0) return diagnoses;
  const found = `Not connected, so readiness there is unknown: ${some(others)}.`;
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
    const units = uniqueBy(
      group.flatMap(({ unit }) => unit?.name ?? []),
      (name) => name,
    );
    return { state: "note", subject, found: units.length > 0 ? `${some(units)}: ${reason}` : reason, remedy: hint };
  });
  const rest = groups.slice(MOST_REASONS).flat().length;
  const found = `${countOf(rest, "more source")} could not be read.`;
  return rest > 0
    ? [...diagnoses, { state: "note", subject, found, remedy: "`wavegate check` lists all." }]
    : diagnoses;
}
