import { compareText } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, type KindKey, type Ref, type Source } from "@/lib/model/ref";
import { PHASES } from "./annotations";

/** One object in one phase, before it is given its place. */
export interface Task {
  ref: Ref;
  kind: KindKey;
  version: string;
  object?: KubeObject;
  source?: Source;
  chart?: string;
  phase: string;
  wave: number;
  hook?: boolean;
  skipsDryRun?: boolean;
  implicit?: boolean;
  hoistedFrom?: { phase: string; wave: number };
}

const KIND_RANKS = new Map(
  `Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ServiceAccount Secret
  SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole
  ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service
  DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
  IngressClass Ingress APIService`
    .split(/\s+/)
    .map((kind, rank) => [kind, rank]),
);

const rankOf = (task: Task) => KIND_RANKS.get(task.ref.kind) ?? KIND_RANKS.size;

export function compareSteps(a: Pick<Task, "phase" | "wave">, b: Pick<Task, "phase" | "wave">): number {
  return (a.phase === b.phase ? 0 : PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase)) || a.wave - b.wave;
}

function compareTasks(a: Task, b: Task): number {
  return (
    compareSteps(a, b) ||
    rankOf(a) - rankOf(b) ||
    compareText(a.ref.name, b.ref.name) ||
    // Argo CD leaves these ties open. Breaking them keeps the result free of file order.
    compareText(a.kind, b.kind) ||
    compareText(a.ref.namespace ?? "", b.ref.namespace ?? "")
  );
}

/** Moves each provider just ahead of the first task that uses it, into that task's phase and wave. */
function hoist(tasks: Task[], provides: (task: Task) => string | undefined, uses: (task: Task) => string | undefined) {
  if (!tasks.some(provides)) return tasks;
  const firstUsers = new Map<string, Task>();
  const movedAhead = new Map<Task, Task[]>();
  const staying: Task[] = [];
  for (const task of tasks) {
    const provided = provides(task);
    const user = provided === undefined ? undefined : firstUsers.get(provided);
    if (user) {
      const moves = user.phase !== task.phase || user.wave !== task.wave;
      const hoistedFrom = moves ? { phase: task.phase, wave: task.wave } : undefined;
      movedAhead.set(user, [
        ...(movedAhead.get(user) ?? []),
        { ...task, phase: user.phase, wave: user.wave, hoistedFrom },
      ]);
      continue;
    }
    staying.push(task);
    const used = uses(task);
    if (used !== undefined && !firstUsers.has(used)) firstUsers.set(used, task);
  }
  if (movedAhead.size === 0) return tasks;
  return staying.flatMap((task) => [...(movedAhead.get(task) ?? []), task]);
}

function kindDefinedBy(task: Pick<Task, "kind" | "object">): KindKey | undefined {
  if (task.kind !== KIND.crd) return undefined;
  const group = textAt(task.object, "spec", "group");
  const kind = textAt(task.object, "spec", "names", "kind");
  return group && kind ? kindKey({ group, kind }) : undefined;
}

/** Argo CD's order: phase, wave, kind, name; then Namespaces and CRDs move up to their first user. */
export function sortTasks(tasks: readonly Task[], destinationNamespace: string | undefined): Task[] {
  const withNamespaces = hoist(
    tasks.toSorted(compareTasks),
    (task) => (task.kind === KIND.namespace ? task.ref.name : undefined),
    // At this point Argo CD has given even cluster-scoped objects the destination's namespace.
    (task) => task.ref.namespace ?? destinationNamespace,
  );
  return hoist(withNamespaces, kindDefinedBy, (task) => task.kind);
}
