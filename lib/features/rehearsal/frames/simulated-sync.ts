import type { Health } from "@/lib/model/health";
import { apiVersionOf } from "@/lib/model/kube";
import { plainText } from "@/lib/model/message";
import type { SimulatedSync } from "@/lib/model/simulation";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Refusal } from "../model";
import { progressDeadlineOf } from "../timing";
import type { World } from "../world";

function awaitedBy(unit: Unit, world: World, at: number): SimulatedSync["awaited"] {
  const script = world.script.units.get(unit);
  if (script?.lacks) return { ref: script.lacks, as: "missing-dependency" };
  const need = script?.before.find(({ offers }) => world.met(offers).at > at) ?? script?.before.at(-1);
  if (need?.type === "depends-on") return { ref: need.offers[0].resource.ref, as: "dependency" };
  return need?.wanted && { ref: need.wanted, as: "input" };
}

export function syncAt(world: World, unit: Unit, at: number, timestamp: SimulatedSync["timestamp"]): SimulatedSync {
  const run = world.unit(unit);
  const attempts = run.attempts.filter(({ startedAt }) => startedAt <= at);
  const attempt = attempts.at(-1);
  const failure = attempt?.failure && attempt.failure.at <= at ? attempt.failure : undefined;
  const hasEnded = (attempt?.endedAt ?? Infinity) <= at;
  const ending = !failure ? "succeeded" : (run.gaveUpAt ?? Infinity) <= at ? "failed" : "retrying";
  return {
    unit,
    at,
    createdAt: run.created.at,
    phase: !attempt ? "waiting" : hasEnded ? ending : "running",
    steps: world.script.units.get(unit)?.steps ?? [],
    attempts,
    failure: failure && {
      ...failure,
      refusals: failure.refusals.map((refusal) => ({ resource: refusal.resource, message: refusalText(refusal) })),
    },
    awaited: attempt ? undefined : awaitedBy(unit, world, at),
    healthOf: (resource) => healthAt(resource, world, at),
    hasPassed: (resource) => world.resource(resource).passed.at <= at,
    timestamp,
  };
}

export function overdueAt(resource: Resource, world: World): number {
  return world.resource(resource).applied.at + progressDeadlineOf(resource);
}

/** What the controller's check says of a resource. */
function healthAt(resource: Resource, world: World, at: number): Health {
  const { applied, passed } = world.resource(resource);
  if (applied.at > at) return "Missing";
  return passed.at <= at ? "Healthy" : overdueAt(resource, world) <= at ? "Degraded" : "Progressing";
}

/** The API server's answer. */
function refusalText({ resource, need, because }: Refusal): string {
  if (because) return plainText(because);
  const { group, kind, namespace } = resource.ref;
  if (need?.type === "webhook") return "failed calling webhook: its server is not ready";
  if (need?.type === "namespace") return `namespaces "${namespace}" not found`;
  if (need?.type === "declared") return "what wavegate.yaml says that it needs is not ready";
  return `no matches for kind "${kind}" in version "${apiVersionOf(group, resource.version)}"`;
}
