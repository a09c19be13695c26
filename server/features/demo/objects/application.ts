import { groupOf, versionOf, type Fields, type KubeObject } from "@/lib/model/kube";
import { annotated, object, timestamp } from "./object";

export const DEMO_REPOSITORY_URL = "https://git.example.com/platform/gitops.git";
const REVISION = "4f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39";
const WAVE = "argocd.argoproj.io/sync-wave";
const HOME = "https://kubernetes.default.svc";

/** A sync that is still running: it waits for a wave to become healthy, or to retry one that was refused. */
type Halt = { wave: number } & ({ refusal?: undefined } | { refusal: string; refusedAt: number; retryAt: number });

interface Sync {
  name: string;
  path: string;
  namespace: string;
  server?: string;
  startedAt: number;
  finishedAt?: number;
  retry?: Fields;
  retryCount?: number;
  halt?: Halt;
  health?: string;
  /** What Git holds, as it is once it is live. */
  waves: [wave: number, objects: KubeObject[]][];
}

interface Task {
  resource: KubeObject;
  wave: number;
}

function identify({ apiVersion, kind, metadata: { name, namespace } }: KubeObject) {
  return { group: groupOf(apiVersion), version: versionOf(apiVersion), kind, namespace, name };
}

function isApplied({ halt }: Sync, wave: number): boolean {
  return !halt || wave < halt.wave || (wave === halt.wave && !halt.refusal);
}

function resultOf({ halt }: Sync, { resource, wave }: Task, lastWave: number): Fields {
  const task = { ...identify(resource), syncPhase: "Sync" };
  if (halt?.refusal && wave === halt.wave)
    return { ...task, status: "SyncFailed", hookPhase: "Failed", message: halt.refusal };
  // Argo CD does not wait for the last wave, and leaves it Running for good.
  const hookPhase = wave === (halt?.wave ?? lastWave) ? "Running" : "Succeeded";
  return { ...task, status: "Synced", hookPhase, message: `${task.kind.toLowerCase()}/${task.name} created` };
}

function progressOf({ halt, retryCount, startedAt, finishedAt = startedAt + 30_000 }: Sync, tasks: Task[]): Fields {
  if (!halt)
    return { phase: "Succeeded", message: "successfully synced (all tasks run)", finishedAt: timestamp(finishedAt) };
  if (halt.refusal !== undefined) {
    const clock = new Date(halt.retryAt).toLocaleTimeString("en-US", { timeStyle: "short", timeZone: "UTC" });
    const retry = `Retrying attempt #${retryCount} at ${clock.replace(/\s/, "")}.`;
    const message = `one or more objects failed to apply, reason: ${halt.refusal}. ${retry}`;
    return { phase: "Running", message, finishedAt: timestamp(halt.refusedAt) };
  }
  const [first, ...others] = tasks.filter(({ wave }) => wave === halt.wave).map(({ resource }) => identify(resource));
  const more = others.length ? ` and ${others.length} more resources` : "";
  return {
    phase: "Running",
    message: `waiting for healthy state of ${first?.group}/${first?.kind}/${first?.name}${more}`,
  };
}

function tracked(sync: Sync, { resource, wave }: Task): KubeObject {
  const { group, kind, namespace = sync.namespace, name } = identify(resource);
  const id = { "argocd.argoproj.io/tracking-id": `${sync.name}:${group}/${kind}:${namespace}/${name}` };
  return annotated(resource, wave ? { ...id, [WAVE]: String(wave) } : id);
}

/** An Application as Argo CD 3 writes it, followed by what its sync has applied to this cluster so far. */
export function synced(sync: Sync): [application: KubeObject, ...applied: KubeObject[]] {
  const { name, path, namespace, server = HOME, startedAt, halt, retry, retryCount } = sync;
  const tasks = sync.waves.flatMap(([wave, objects]) => objects.map((resource) => ({ resource, wave })));
  const lastWave = Math.max(...tasks.map(({ wave }) => wave));
  const source = { repoURL: DEMO_REPOSITORY_URL, targetRevision: "main", path };
  const operation = {
    initiatedBy: { automated: true },
    retry: retry ?? { limit: 5 },
    sync: { revision: REVISION, prune: true },
  };
  const results = tasks
    .filter(({ wave }) => wave <= (halt?.wave ?? lastWave))
    .map((task) => resultOf(sync, task, lastWave));
  const application = object(
    "argoproj.io/v1alpha1",
    "Application",
    { name, namespace: "argocd", at: startedAt },
    {
      spec: {
        project: "default",
        source,
        destination: { server, namespace },
        syncPolicy: { automated: { prune: true, selfHeal: true }, retry },
      },
      operation: halt && operation,
      status: {
        controllerNamespace: "argocd",
        resourceHealthSource: "appTree",
        sourceType: "Directory",
        health: { status: sync.health ?? (halt && !halt.refusal ? "Progressing" : "Healthy") },
        sync: { status: halt ? "OutOfSync" : "Synced", revision: REVISION },
        resources: tasks.map(({ resource, wave }) => ({
          ...identify(resource),
          status: isApplied(sync, wave) ? "Synced" : "OutOfSync",
          syncWave: wave || undefined,
        })),
        operationState: {
          operation,
          startedAt: timestamp(startedAt),
          retryCount,
          ...progressOf(sync, tasks),
          syncResult: { revision: REVISION, source, resources: results },
        },
      },
    },
  );
  const applied = server === HOME ? tasks.filter(({ wave }) => isApplied(sync, wave)) : [];
  return [application, ...applied.map((task) => tracked(sync, task))];
}
