import { compareText } from "@/lib/base/collections";
import { NO_CHECK, type HealthCheck } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, textsAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { clusterOf, makeRef, refKey } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { resourcesOf, type InertSetting, type Unit } from "@/lib/model/unit";
import { waveOf } from "./annotations";
import { sharedFields, type Definition, type Surroundings } from "./definition";
import type { Task } from "./order";
import { placeTasks } from "./place-tasks";
import { instanceFor } from "./settings/instance-for";
import { admittedProject } from "./tenant-bounds";

const ROLLING_SYNC: HealthCheck = { origin: "built-in", label: "RollingSync: Healthy and Synced", proves: "readiness" };

const ALL_AT_ONCE: HealthCheck = { ...NO_CHECK, weakness: "an ApplicationSet creates all of its Applications at once" };

const LEFT_OUT: HealthCheck = { ...NO_CHECK, weakness: "no RollingSync step selects it, so none waits for it" };

/** A step is no label selector: it has only `matchExpressions`, and of those only `In` and `NotIn`. */
function selects(step: Fields, { metadata }: KubeObject): boolean {
  return itemsAt(step, "matchExpressions").every((expression) => {
    const value = textAt(metadata.labels, textAt(expression, "key") ?? "");
    if (value === undefined) return expression.operator !== "In";
    return expression.operator === (textsAt(expression, "values").includes(value) ? "In" : "NotIn");
  });
}

function leftOutSetting({ ref, rendered }: Definition, application: Task): InertSetting {
  return {
    subject: application.ref,
    source: rendered?.definition.source,
    reason: "in-no-rolling-step",
    message: say`No RollingSync step of ${ref} selects ${application.ref}, so its automated sync is switched off and it waits for a person.`,
    advice: say`Add a step whose matchExpressions select it, or give it the labels of one.`,
  };
}

function generatedBy({ ref, rendered }: Definition, { live }: Surroundings): Manifest[] {
  const owned = (application: KubeObject) =>
    application.metadata.ownerReferences?.some((owner) => owner.kind === ref.kind && owner.name === ref.name);
  const fromGit = rendered?.manifests ?? [];
  const names = new Set(fromGit.map(({ object }) => object.metadata.name));
  const fromCluster = live
    .cluster(clusterOf(ref))
    .list(KIND.application, ref.namespace ?? "")
    .filter(owned);
  return [...fromGit, ...fromCluster.filter(({ metadata }) => !names.has(metadata.name)).map((object) => ({ object }))];
}

function inertSettingsOf({ ref, rendered }: Definition, generated: Manifest[], asksToRoll: boolean, rolls: boolean) {
  const settings: InertSetting[] = [];
  const source = rendered?.definition.source;
  if (!rolls && new Set(generated.map(({ object }) => waveOf(object))).size > 1)
    settings.push({
      subject: ref,
      source,
      reason: "wave-on-generated-application",
      message: say`The waves on the Applications of ${ref} do nothing: no sync applies them, and all are created at once.`,
      advice: say`Order them with a RollingSync strategy, or let an app of apps apply them.`,
    });
  if (asksToRoll && !rolls)
    settings.push({
      subject: ref,
      source,
      reason: "progressive-syncs-off",
      message: say`The RollingSync steps of ${ref} do nothing, because progressive syncs are switched off.`,
      advice: say`Set applicationsetcontroller.enable.progressive.syncs: "true" in argocd-cmd-params-cm.`,
    });
  return settings;
}

/** The project of all that a set can generate. It has none if a generator has a say, whatever it generates today. */
function fixedProjectOf({ spec }: KubeObject): string | undefined {
  const written = JSON.stringify([valueAt(spec, "template"), valueAt(spec, "generators")]).matchAll(
    /"project":"([^"]+)"/g,
  );
  const project = textAt(spec, "template", "spec", "project");
  return [...written].every(([, name]) => name === project && !name?.includes("{{")) ? project : undefined;
}

/** For each Application of a set that rolls, whether the set starts its syncs. Its own automated sync is off. */
export function syncsStartedBy(set: Unit): [key: string, isStarted: boolean][] {
  return resourcesOf(set)
    .filter(({ check }) => check !== ALL_AT_ONCE)
    .map(({ ref, check }) => [refKey(ref), check === ROLLING_SYNC]);
}

/** An ApplicationSet as a unit: one wave of Applications, or one for each RollingSync step. */
export function applicationSetUnit(definition: Definition, surroundings: Surroundings): Unit {
  const { ref, object, rendered } = definition;
  const generated = generatedBy(definition, surroundings);
  const asksToRoll = textAt(object, "spec", "strategy", "type") === "RollingSync";
  const rolls = asksToRoll && instanceFor(surroundings.settings, object).progressiveSyncs !== false;
  const steps = rolls ? itemsAt(object, "spec", "strategy", "rollingSync", "steps") : [];
  const tasks = generated.map(({ object: application, source }): Task => {
    const step = steps.findIndex((one) => selects(one, application));
    return {
      ref: makeRef(ref.group, "Application", ref.namespace, application.metadata.name, ref.cluster),
      kind: KIND.application,
      version: "v1alpha1",
      object: application,
      source,
      phase: step < 0 ? "Generate" : "Step",
      wave: step + 1,
    };
  });
  const leftOut = steps.length > 0 ? tasks.filter(({ phase }) => phase === "Generate") : [];
  const unit: Unit = {
    ...sharedFields(definition),
    cluster: clusterOf(ref),
    namespace: ref.namespace,
    project: admittedProject(fixedProjectOf(object), definition, surroundings),
    contents: rendered?.manifests.length ? "git" : generated.length > 0 ? "inventory" : "unread",
    mayHoldUnitsForAnyCluster: true,
    retry: {
      limit: Infinity,
      baseMs: 5000,
      factor: 2,
      maxMs: 180_000,
      cost: "The ApplicationSet controller tries again without limit.",
    },
    automated: true,
    inertSettings: [
      ...inertSettingsOf(definition, generated, asksToRoll, rolls),
      ...leftOut.map((task) => leftOutSetting(definition, task)),
    ],
  };
  tasks.sort((a, b) => a.wave - b.wave || compareText(a.ref.name, b.ref.name));
  placeTasks(unit, tasks, (task) => (task.phase === "Step" ? ROLLING_SYNC : steps.length > 0 ? LEFT_OUT : ALL_AT_ONCE));
  return unit;
}
