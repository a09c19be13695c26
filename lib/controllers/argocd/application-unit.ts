import { contentsOf } from "@/lib/kube/catalog/contents";
import { memoize } from "@/lib/base/collections";
import type { HealthCheck } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, makeRef, parseKindKey, refKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { Resource, Unit } from "@/lib/model/unit";
import { bringsNoApis, confine, confineUnread } from "../bounds";
import { parseWave, SKIP_DRY_RUN, WAVE_ANNOTATION } from "./annotations";
import {
  destinationClusterOf,
  destinationServerOf,
  hasAppOption,
  isAutomated,
  retryOf,
  sourcesOf,
} from "./application-spec";
import { sharedFields, type Definition, type Surroundings } from "./definition";
import { checkFor, countsAsMissing } from "./health/check-for";
import { inertSettingsOf } from "./inert-settings";
import { sortTasks, type Task } from "./order";
import { placeTasks, stepsOf } from "./place-tasks";
import { instanceFor } from "./settings/instance-for";
import { isAtLeast, type ArgoInstance } from "./settings/model";
import { tasksFromGit, tasksFromInventory, type Destination } from "./tasks";
import { admittedProject, boundsOf, isChangingHands } from "./tenant-bounds";

function checkOf(instance: ArgoInstance, key: KindKey): HealthCheck {
  const { group, kind } = parseKindKey(key);
  const check = checkFor(instance, group, kind);
  // From 3.0 the built-in check waits for an InstallPlan, and OLM makes none without a catalog and an OperatorGroup.
  const awaitsPlan = key === KIND.subscription && check.origin === "built-in" && isAtLeast(instance.version, 3, 0);
  // An ApplicationSet reports an error, and so is Degraded, while the project of one of its Applications is absent.
  const awaitsProjects = key === KIND.applicationSet && check.origin === "built-in";
  return awaitsPlan || awaitsProjects ? { ...check, awaitsReferences: true } : check;
}

/** Argo CD makes `default` itself, and looks for any other project in its own namespace. */
function projectOf({ ref, object }: Definition, instance: ArgoInstance): Ref[] {
  const name = textAt(object, "spec", "project");
  if (!name || name === "default") return [];
  const namespace = instance.applicationNamespaces.length > 0 ? instance.namespace : undefined;
  return [makeRef(ref.group, "AppProject", namespace ?? ref.namespace, name, ref.cluster)];
}

function collectTasks({ rendered, live }: Definition, to: Destination, surroundings: Surroundings) {
  const fromGit = tasksFromGit(rendered?.manifests ?? [], to);
  const complete = rendered && rendered.unread.length === 0 && rendered.failures.length === 0;
  const listed = live && !complete ? tasksFromInventory(live, to, surroundings.live) : [];
  const known = new Set(listed.length > 0 ? fromGit.map((task) => refKey(task.ref)) : []);
  const fromInventory = listed.filter((task) => !known.has(refKey(task.ref)));
  const contents = fromInventory.length > 0 ? "inventory" : complete || fromGit.length > 0 ? "git" : "unread";
  return { tasks: [...fromGit, ...fromInventory], contents } as const;
}

/** A task in the place of each unread part that the catalog knows. It reserves a wave, and hoists its Namespace. */
function placeholdersOf(rendered: RenderedUnit | undefined, to: Destination): Task[] {
  return (rendered?.unread ?? []).filter(contentsOf).map(({ name, namespace, annotations }) => ({
    ref: makeRef("apps", "Deployment", namespace ?? to.namespace, name, to.cluster),
    kind: KIND.deployment,
    version: "v1",
    phase: "Sync",
    wave: parseWave(annotations?.[WAVE_ANNOTATION]) ?? 0,
  }));
}

function withCreatedNamespace(
  tasks: Task[],
  application: KubeObject,
  { cluster, namespace }: Destination,
  reserved: number[],
): Task[] {
  if (!namespace || !hasAppOption(application, "CreateNamespace=true")) return tasks;
  if (tasks.some((task) => task.kind === KIND.namespace && task.ref.name === namespace && !task.hook)) return tasks;
  // Argo CD makes the Namespace before anything else, so it heads the first wave and needs no column of its own.
  const [{ phase, wave } = { phase: "Sync", wave: 0 }] = stepsOf(tasks, reserved);
  const ref = makeRef("", "Namespace", undefined, namespace, cluster);
  const labels = fieldsAt(application, "spec", "syncPolicy", "managedNamespaceMetadata", "labels") as
    Record<string, string> | undefined;
  const object = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } };
  return [{ ref, kind: KIND.namespace, version: "v1", object, phase, wave, implicit: true }, ...tasks];
}

export function applicationUnit(definition: Definition, surroundings: Surroundings, startedBySet?: boolean): Unit {
  const { ref, object, rendered } = definition;
  const instance = instanceFor(surroundings.settings, definition.live ?? object);
  const to: Destination = {
    cluster: destinationClusterOf(object, surroundings.clusters, clusterOf(ref)),
    namespace: textAt(object, "spec", "destination", "namespace") || undefined,
    isClusterScoped: surroundings.isClusterScoped,
  };
  const { tasks: named, contents } = collectTasks(definition, to, surroundings);
  const project = textAt(object, "spec", "project");
  const bounds = boundsOf(definition, project || "default", to, named, surroundings);
  const { kept: tasks, leftOut } = confine(named, bounds, rendered?.leftOut);
  if (to.namespace && !bounds.reaches(to.namespace)) to.namespace = undefined;
  if (hasAppOption(object, SKIP_DRY_RUN) && isAtLeast(instance.version, 3, 1))
    for (const task of tasks) task.skipsDryRun = true;
  const isAboveProjects = bounds.holds({ ...ref, namespace: instance.namespace ?? "argocd" });
  const automated = startedBySet ?? isAutomated(object);
  const retry = retryOf(object, automated);
  // From 3.4 an Application is Missing while none of its resources exists. Child Applications do not count.
  const holdsOne = contents === "git" && !rendered?.unread.length && tasks.filter(({ hook }) => !hook).length === 1;
  const isMissedAlone = ({ kind, implicit }: Resource) =>
    holdsOne && !implicit && kind !== KIND.application && isAtLeast(instance.version, 3, 4);
  const unit: Unit = {
    ...sharedFields(definition),
    cluster: to.cluster,
    namespace:
      surroundings.hasTenants && isChangingHands(definition, "destination", "namespace") ? undefined : to.namespace,
    project: admittedProject(project, definition, surroundings),
    unread: confineUnread(rendered?.unread ?? [], bounds),
    leftOut,
    bringsNoApis: isAboveProjects ? undefined : bringsNoApis(bounds, to.cluster),
    contents,
    repository: {
      url: textAt(
        sourcesOf(object).find((source) => source.path !== undefined),
        "repoURL",
      )?.replace(/\/\/[^/@]*@/, "//"),
      revision: rendered?.revision,
      newerRevision: rendered?.newerRevision,
      ...rendered?.origin,
    },
    ownCrdsSkipDryRun: true,
    // Applications take effect only in Argo CD's own namespace.
    mayHoldUnitsForAnyCluster: to.cluster === clusterOf(ref) && to.namespace === ref.namespace,
    retry,
    automated,
    inputs: projectOf(definition, instance),
    missedWhenAbsent: (resource) =>
      !resource.hook && (isMissedAlone(resource) || countsAsMissing(instance, resource.ref.group, resource.ref.kind)),
    missingWhileEmpty:
      isAtLeast(instance.version, 3, 4) && tasks.some(({ hook, kind }) => !hook && kind !== KIND.application),
    unreadCheck: checkOf(instance, KIND.deployment),
    probedApis: rendered?.probedApis,
    retrySkipsSynced: retry.limit > 0 && hasAppOption(object, "ApplyOutOfSyncOnly=true"),
    inertSettings: inertSettingsOf(definition, to, instance),
  };
  const checks = memoize((kind: KindKey) => checkOf(instance, kind));
  const server = destinationServerOf(object, surroundings.clusters);
  const kept = tasks.filter((task) => !instance.excludes(task.ref.group, task.ref.kind, server));
  const placeholders = contents === "inventory" ? [] : placeholdersOf(rendered, to);
  const reserved = placeholders.map(({ wave }) => wave);
  const ordered = sortTasks([...kept, ...placeholders], to.namespace).filter((task) => !placeholders.includes(task));
  const sorted = withCreatedNamespace(ordered, object, to, reserved);
  placeTasks(unit, sorted, (task) => checks(task.kind), reserved);
  return unit;
}
