/** Faults of custom checks that show only against the kinds and objects that are really there. */
import { scriptsFor } from "@/lib/controllers/argocd/health/check-for";
import { isGlob } from "@/lib/controllers/argocd/settings/glob";
import type { CustomCheck } from "@/lib/controllers/argocd/settings/model";
import type { Bucket, ClusterState } from "@/lib/model/cluster";
import { byIdentity } from "@/lib/base/collections";
import type { HealthCheckProblem } from "@/lib/model/health";
import { mention, say } from "@/lib/model/message";
import { kindKeyOf, parseKindKey, refOf, type KindKey } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import { parseFault } from "./health-script";

const renderedKinds = byIdentity((rendering: Rendering) => {
  const kinds = new Set<KindKey>();
  for (const unit of rendering.units) for (const { object } of unit.manifests) kinds.add(kindKeyOf(object));
  return [...kinds];
});

function kindsInUse(clusters: readonly ClusterState[], rendering: Rendering | undefined): KindKey[] {
  const liveKinds = clusters.flatMap(({ kinds }) => [...kinds].filter(([, table]) => table.namespaces.size > 0));
  return [...new Set([...(rendering ? renderedKinds(rendering) : []), ...liveKinds.map(([kind]) => kind)])].sort();
}

/** Starts the trials that the analysis will ask for, since it cannot wait for another thread. */
export function tryOnKindsInUse(
  checks: readonly CustomCheck[],
  clusters: readonly ClusterState[],
  rendering?: Rendering,
): void {
  if (checks.length === 0) return;
  for (const key of kindsInUse(clusters, rendering)) {
    const { group, kind } = parseKindKey(key);
    for (const check of scriptsFor(checks, key)) check.probe(group, kind);
  }
}

/** One warning for each set of different wildcard scripts that share a kind. */
export function overlapProblems(
  checks: readonly CustomCheck[],
  clusters: readonly ClusterState[],
  rendering?: Rendering,
): HealthCheckProblem[] {
  if (checks.filter(({ key }) => isGlob(key)).length < 2) return [];
  return kindsInUse(clusters, rendering).flatMap((kind) => {
    const [first, ...others] = scriptsFor(checks, kind);
    if (!first || others.every(({ scriptId }) => scriptId === first.scriptId)) return [];
    const keys = [first, ...others].map(({ key }) => key).sort();
    const clause = `the wildcards ${keys.join(" and ")} match ${kind}, and Argo CD picks one at random each time`;
    return {
      severity: "warning",
      reason: `wildcards-overlap:${keys.join()}`,
      subject: first.carrier,
      source: first.source,
      message: say`In ${first.carrier}, ${mention(first.carrier, clause)}.`,
      advice: say`Narrow the wildcards until each kind matches one, or give the kind an entry of its own.`,
    };
  });
}

const failedIn = byIdentity((bucket: Bucket) =>
  [...bucket.values()].filter(({ verdicts }) => verdicts && Object.values(verdicts).some(({ failed }) => failed)),
);

/** A problem for each object on which a script failed. */
export function liveFailures(checks: readonly CustomCheck[], cluster: ClusterState): HealthCheckProblem[] {
  return [...cluster.kinds].flatMap(([kind, table]) =>
    scriptsFor(checks, kind).flatMap(({ key, scriptId, carrier, source }) => {
      const failed = [...table.namespaces.values()].flatMap((bucket) => failedIn(bucket));
      const object = failed.find(({ verdicts }) => verdicts?.[scriptId]?.failed);
      if (!object) return [];
      const ref = refOf(object, cluster.id);
      const { line, text } = parseFault(object.verdicts?.[scriptId]?.message);
      const check = mention(carrier, `the health check for ${key} fails${line ? ` at its line ${line}` : ""}`);
      return {
        severity: "error",
        reason: `fails:${key}`,
        subject: carrier,
        source,
        message: say`In ${carrier}, ${check} on ${ref}: ${mention(ref, text)}.`,
        advice: say`Correct the script. While it fails, Argo CD cannot sync an Application that holds ${ref}.`,
      };
    }),
  );
}
