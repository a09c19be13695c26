/** All that runs users' CEL, in place or on another thread. */
import { LRUCache } from "lru-cache";
import { expressionsId, type HealthExpressions } from "@/lib/controllers/flux/expressions";
import type { ScriptAnswer } from "@/lib/model/cluster";
import type { Verdicts } from "@/lib/model/judge";
import type { KubeObject } from "@/lib/model/kube";
import type { CelFailure } from "./cel";
import { compileHealth, type HealthProgram } from "./health-expressions";
import { probeHealth, probeReadyExpr } from "./probes";

const programs = new LRUCache<string, HealthProgram | CelFailure, HealthExpressions>({
  max: 2000,
  memoMethod: (_id, _stale, { context }) => compileHealth(context),
});

function answerOf(entry: HealthExpressions, object: KubeObject): ScriptAnswer {
  const program = programs.memo(expressionsId(entry), { context: entry });
  const health = typeof program === "object" ? program : program(object);
  if (typeof health !== "object") return { health };
  // An error's text can quote the object, so only its kind is kept.
  if (health.failure === "missing") return { health: "Progressing", message: "a field that it reads is not set" };
  return { failed: true, message: `the expression could not be run (${health.failure})` };
}

export const CEL_TASKS = {
  probeHealth,
  probeReadyExpr,
  verdicts: (entry: HealthExpressions, object: KubeObject): Verdicts => ({
    [expressionsId(entry)]: answerOf(entry, object),
  }),
};
