import type { HealthCheck } from "@/lib/model/health";
import type { UnreadPart } from "@/lib/model/rendering";
import type { Unit, Wave } from "@/lib/model/unit";
import { OPTIONS_ANNOTATION, parseWave, SKIP_DRY_RUN, WAVE_ANNOTATION } from "./annotations";
import { hasAppOption } from "./application-spec";
import { compareSteps, type Task } from "./order";

type Step = Pick<Task, "phase" | "wave">;

const isSameStep = (a: Step | undefined, b: Step) => a?.wave === b.wave && a.phase === b.phase;

function labelOf({ phase, wave }: Step): string {
  if (phase === "Generate") return "Generated";
  return `${phase === "Sync" ? "Wave" : phase} ${wave}`;
}

/** The steps of sorted tasks, with empty ones for the `reserved` waves of the Sync phase. */
export function stepsOf(tasks: readonly Task[], reserved: readonly number[]): Step[] {
  const steps: Step[] = tasks.filter((task, index) => !isSameStep(tasks[index - 1], task));
  for (const wave of reserved)
    if (!steps.some((step) => isSameStep(step, { phase: "Sync", wave }))) steps.push({ phase: "Sync", wave });
  return steps.sort(compareSteps);
}

/** Fills a unit's waves from its sorted tasks. Neighbours of one kind are applied in parallel, so they share a rank. */
export function placeTasks(
  unit: Unit,
  tasks: readonly Task[],
  checkOf: (task: Task) => HealthCheck,
  reserved: readonly number[] = [],
): void {
  for (const step of stepsOf(tasks, reserved))
    unit.waves.push({
      phase: step.phase,
      wave: step.wave,
      label: labelOf(step),
      step: unit.waves.length,
      onlyOnFailure: step.phase === "SyncFail",
      numberedByAuthor: step.phase === "Sync",
      resources: [],
    });
  let wave: Wave | undefined;
  let previous: Task | undefined;
  let rank = 0;
  for (const task of tasks) {
    if (!isSameStep(wave, task)) wave = unit.waves.find((candidate) => isSameStep(candidate, task));
    if (!wave) continue;
    if (previous?.kind !== task.kind) rank++;
    previous = task;
    wave.resources.push({
      ref: task.ref,
      kind: task.kind,
      version: task.version,
      object: task.object,
      source: task.source,
      chart: task.chart,
      unit,
      wave,
      rank,
      hook: task.hook,
      skipsDryRun: task.skipsDryRun,
      check: checkOf(task),
      outsideUnitHealth: task.object?.metadata.annotations?.["argocd.argoproj.io/ignore-healthcheck"] === "true",
      implicit: task.implicit,
      hoistedFrom: task.hoistedFrom,
      child: undefined,
    });
  }
}

/** The annotations that a kustomization puts on all of an unread part decide its wave and its sync options. */
export function placeUnread(unit: Unit, { annotations }: UnreadPart) {
  const number = parseWave(annotations?.[WAVE_ANNOTATION]) ?? 0;
  const wave = unit.waves.find((one) => isSameStep(one, { phase: "Sync", wave: number })) ?? unit.waves.at(-1);
  const skipsDryRun =
    hasAppOption(unit.definition, SKIP_DRY_RUN) || annotations?.[OPTIONS_ANNOTATION]?.includes(SKIP_DRY_RUN);
  return wave && { wave, skipsDryRun };
}
