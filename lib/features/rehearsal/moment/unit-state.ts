import type { Health } from "@/lib/model/health";
import { apiVersionOf } from "@/lib/model/kube";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Attempt, Failure, Refusal } from "../model";
import { progressDeadlineOf } from "../timing";
import type { World } from "../world";

/** One unit's sync at one moment, in no controller's words yet. */
export interface UnitState {
  unit: Unit;
  world: World;
  at: number;
  /** Turns a simulated time into a timestamp. */
  stamp(at: number): string;
  attempt?: Attempt;
  /** Of this attempt, once the controller has seen it. */
  failure?: Failure;
  phase: "waiting" | "running" | "retrying" | "failed" | "succeeded";
}

export function unitStateAt(world: World, unit: Unit, at: number, stamp: UnitState["stamp"]): UnitState {
  const { attempts, gaveUpAt = Infinity } = world.unit(unit);
  const attempt = attempts.findLast(({ startedAt }) => startedAt <= at);
  const failure = attempt?.failure && attempt.failure.at <= at ? attempt.failure : undefined;
  const hasEnded = (attempt?.endedAt ?? Infinity) <= at;
  const ending = !failure ? "succeeded" : gaveUpAt <= at ? "failed" : "retrying";
  return { unit, world, at, stamp, attempt, failure, phase: !attempt ? "waiting" : hasEnded ? ending : "running" };
}

export function overdueAt(resource: Resource, world: World): number {
  return world.resource(resource).applied.at + progressDeadlineOf(resource);
}

/** What the controller's check says of a resource. */
export function healthAt(resource: Resource, world: World, at: number): Health {
  const { applied, passed } = world.resource(resource);
  if (applied.at > at) return "Missing";
  return passed.at <= at ? "Healthy" : overdueAt(resource, world) <= at ? "Degraded" : "Progressing";
}

/** The API server's answer. */
export function refusalText({ resource, need }: Refusal): string {
  const { group, kind, namespace } = resource.ref;
  if (need?.type === "webhook") return "failed calling webhook: its server is not ready";
  if (need?.type === "namespace") return `namespaces "${namespace}" not found`;
  if (need?.type === "declared") return "what wavegate.yaml says that it needs is not ready";
  return `no matches for kind "${kind}" in version "${apiVersionOf(group, resource.version)}"`;
}
