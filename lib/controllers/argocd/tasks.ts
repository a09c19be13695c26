import { groupOf, itemsAt, numberAt, textAt, versionOf, type Fields, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { kindKey, makeRef, refKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { hasSyncOption, hookPhasesOf, PHASES, SKIP_DRY_RUN, waveOf } from "./annotations";
import { sourcesOf } from "./application-spec";
import type { Task } from "./order";

export interface Destination {
  cluster: string;
  namespace?: string;
  isClusterScoped(kind: KindKey): boolean;
}

export function placedRef(
  group: string,
  kind: string,
  namespace: string | undefined,
  name: string,
  to: Destination,
): Ref {
  const clusterScoped = to.isClusterScoped(kindKey({ group, kind }));
  return makeRef(group, kind, clusterScoped ? undefined : namespace || to.namespace, name, to.cluster);
}

export function tasksFromGit(manifests: readonly Manifest[], to: Destination): Task[] {
  const tasks = new Map<string | object, Task>();
  for (const { object, source, chart } of manifests) {
    const { name, generateName = "", namespace } = object.metadata;
    const ref = placedRef(groupOf(object.apiVersion), object.kind, namespace, name || generateName, to);
    const hookPhases = hookPhasesOf(object);
    for (const phase of hookPhases ?? ["Sync"]) {
      const task: Task = {
        ref,
        kind: kindKey(ref),
        version: versionOf(object.apiVersion),
        object,
        source,
        chart,
        phase,
        wave: waveOf(object),
        hook: hookPhases ? true : undefined,
        skipsDryRun: hasSyncOption(object, SKIP_DRY_RUN),
      };
      // Of two manifests for one object, the last wins. Generated names never clash.
      tasks.set(name ? phase + refKey(ref) : task, task);
    }
  }
  return [...tasks.values()];
}

/** The ref of an entry of `status.resources` or of a sync result. */
function entryRef(entry: Fields, to: Destination): Ref {
  const text = (field: string) => textAt(entry, field) ?? "";
  return placedRef(text("group"), text("kind"), text("namespace"), text("name"), to);
}

export function syncResultsOf(application: KubeObject): readonly Fields[] {
  return itemsAt(application, "status", "operationState", "syncResult", "resources");
}

export function failedItsDryRun(application: KubeObject): boolean {
  return /tasks are not valid|\(dry run\)/.test(textAt(application, "status", "operationState", "message") ?? "");
}

/** What an Application's own status says that it holds, for when Git cannot be read. */
export function tasksFromInventory(application: KubeObject, to: Destination, live: Live): Task[] {
  const chart = sourcesOf(application)
    .map((source) => textAt(source, "chart"))
    .find(Boolean);
  const hookResults = syncResultsOf(application).filter((result) => result.hookType);
  const tasks = new Map<string, Task>();
  const add = (entry: Fields, knownPhase?: string) => {
    const ref = entryRef(entry, to);
    const object = live.get(ref);
    const hook = entry.hook === true || knownPhase !== undefined;
    const phases = knownPhase ? [knownPhase] : hook ? (object && hookPhasesOf(object)) || [] : ["Sync"];
    for (const phase of phases.filter((name) => PHASES.includes(name))) {
      if (tasks.has(phase + refKey(ref))) continue;
      tasks.set(phase + refKey(ref), {
        ref,
        kind: kindKey(ref),
        version: textAt(entry, "version") ?? "",
        object,
        chart,
        phase,
        wave: numberAt(entry, "syncWave") ?? (hook && object ? waveOf(object) : 0),
        hook: hook || undefined,
        // Without the object its annotations are unknown, and only a failed dry run shows that it has no skip.
        skipsDryRun: object ? hasSyncOption(object, SKIP_DRY_RUN) : !failedItsDryRun(application),
      });
    }
  };
  for (const entry of itemsAt(application, "status", "resources")) if (entry.requiresPruning !== true) add(entry);
  for (const result of hookResults) add(result, textAt(result, "syncPhase") ?? "Sync");
  return [...tasks.values()];
}

/** All that `tasksFromInventory` and `instanceFor` read of an Application's status. */
export function structuralStatus(application: KubeObject): unknown {
  const members = itemsAt(application, "status", "resources");
  const hooks = syncResultsOf(application).filter((result) => result.hookType);
  const placeOf = ({ group, version, kind, namespace, name }: Fields) => [group, version, kind, namespace, name];
  return [
    failedItsDryRun(application),
    textAt(application, "status", "controllerNamespace"),
    members.map((member) => [...placeOf(member), member.syncWave, member.hook, member.requiresPruning]),
    hooks.map((hook) => [...placeOf(hook), hook.syncPhase]),
  ];
}
