import { LRUCache } from "lru-cache";
import { exclusionsOf } from "@/lib/controllers/argocd/settings/exclusions";
import { cluesInCluster, cluesInRepository, rootNamespaceOf } from "@/lib/controllers/argocd/settings/find-clues";
import { installationsOf, type Installation } from "@/lib/controllers/argocd/settings/installations";
import type { ArgoInstance, ArgoSettings, ArgoVersion } from "@/lib/controllers/argocd/settings/model";
import type { ClusterState } from "@/lib/model/cluster";
import { uniqueBy } from "@/lib/base/collections";
import type { Judge } from "@/lib/model/judge";
import { textAt } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import { loadYaml } from "@/lib/base/yaml/documents";
import type { HealthCheckProblem } from "@/lib/model/health";
import { areScriptsOnThreads } from "../script-threads/trials";
import { loadCarrier, type LoadedCheck } from "./load-carrier";
import { luaJudge } from "./lua-judge";
import { liveFailures, overlapProblems, tryOnKindsInUse } from "./problems-in-use";

export interface ArgoSettingsInput {
  rendering?: Rendering;
  clusters: ReadonlyMap<string, ClusterState>;
  /** From `--argocd-version`. */
  version?: ArgoVersion;
  /** The working folder, read only to give each problem its exact line. */
  folder?: string;
}

interface LoadedInstance {
  instance: ArgoInstance;
  signature: string;
  checks: LoadedCheck[];
  problems: HealthCheckProblem[];
}

/** Keeps values by their content, so that the analysis keeps its caches while the settings stay the same. */
function keeper<Value extends object>(max: number) {
  const kept = new LRUCache<string, Value, () => Value>({ max, memoMethod: (_key, _stale, { context }) => context() });
  return (content: string, make: () => Value) => kept.memo(content, { context: make });
}

const keepInstance = keeper<ArgoInstance>(64);
const keepSettings = keeper<ArgoSettings>(32);
const keepJudge = keeper<Judge>(32);

function parsedList(text = ""): unknown {
  try {
    return loadYaml(text);
  } catch {
    return undefined;
  }
}

/** Errors first, so that a script which is failing now outranks the warning that it might. */
const bySeverity = (a: HealthCheckProblem, b: HealthCheckProblem) => a.severity.localeCompare(b.severity);

async function loadInstance(
  { facts, inForce, written }: Installation,
  input: ArgoSettingsInput,
): Promise<LoadedInstance> {
  const active = await Promise.all(inForce.map((carrier) => loadCarrier(carrier, input.folder)));
  const edited = await Promise.all(written.map((carrier) => loadCarrier(carrier, input.folder)));
  // A script read from the cluster is shown where it was written, if the repository has the same one.
  const asWritten = (check: LoadedCheck) =>
    edited
      .flatMap(({ checks }) => checks)
      .find(({ key, scriptId }) => key === check.key && scriptId === check.scriptId);
  const latestFirst = active.toReversed().flatMap(({ checks }) => checks);
  const checks = uniqueBy(latestFirst, ({ key }) => key).map((check) => asWritten(check) ?? check);
  const keys = active.flatMap((carrier) => carrier.keys);
  const [exclusions, inclusions] = ["resource.exclusions", "resource.inclusions"].map((key) =>
    inForce.map(({ data }) => textAt(data, key)).findLast(Boolean),
  );

  const described = checks.map(({ key, script, carrier, source }) => [
    key,
    script.id,
    script.trialsEnded(),
    carrier,
    source,
  ]);
  const signature = JSON.stringify([facts, described, keys, exclusions, inclusions]);
  const instance = keepInstance(signature, () => ({
    ...facts,
    excludes: exclusionsOf({ exclusions: parsedList(exclusions), inclusions: parsedList(inclusions) }),
    customChecks: checks,
    customizedKeys: new Set(keys),
  }));

  const clusters = checks.length > 0 ? [...input.clusters.values()] : [];
  if (areScriptsOnThreads()) tryOnKindsInUse(checks, clusters, input.rendering);
  const known = edited.flatMap((carrier) => carrier.problems());
  const isExplained = ({ reason }: HealthCheckProblem) =>
    known.some((problem) => problem.severity === "error" && problem.reason.endsWith(reason.slice(reason.indexOf(":"))));
  const problems = [
    ...known,
    ...clusters.flatMap((cluster) => liveFailures(checks, cluster)).filter((problem) => !isExplained(problem)),
    ...overlapProblems(checks, clusters, input.rendering),
  ];
  return { instance, signature, checks, problems: uniqueBy(problems.sort(bySeverity), ({ reason }) => reason) };
}

/**
 * Argo CD's settings, from the cluster, else from anywhere in the repository, and the judge that runs their scripts.
 * Cheap to call again: what has not changed keeps its identity.
 */
export async function loadArgoSettings(input: ArgoSettingsInput): Promise<{ settings: ArgoSettings; judge: Judge }> {
  const live = cluesInCluster(input.clusters.get(HOME_CLUSTER));
  const [first, ...rest] = installationsOf(
    live,
    input.rendering ? cluesInRepository(input.rendering) : [],
    input.version,
    input.rendering && rootNamespaceOf(input.rendering),
  );
  const main = await loadInstance(first, input);
  const others = await Promise.all(rest.map((installation) => loadInstance(installation, input)));
  const all = [main, ...others];
  const problems = all.flatMap((loaded) => loaded.problems);
  const scriptIds = all.map(({ checks }) => checks.map(({ key, scriptId }) => [key, scriptId]));
  return {
    settings: keepSettings(JSON.stringify([all.map(({ signature }) => signature), problems]), () => ({
      instances: [main.instance, ...others.map(({ instance }) => instance)],
      problems,
    })),
    judge: keepJudge(JSON.stringify(scriptIds), () => luaJudge(all.map(({ checks }) => checks))),
  };
}
