import type { HealthExpressions } from "@/lib/controllers/flux/expressions";
import type { Health } from "@/lib/model/health";
import { numberAt, type KubeObject } from "@/lib/model/kube";
import { compileCel, type CelFailure, type CelProgram } from "./cel";

export type HealthProgram = (object: KubeObject) => Health | CelFailure;

const TESTS = [
  ["inProgress", "Progressing"],
  ["failed", "Degraded"],
  ["current", "Healthy"],
] as const;

/** The first expression that is true decides. A status from an older generation is never read. */
export function compileHealth(entry: HealthExpressions): HealthProgram | CelFailure {
  if (!entry.current) return { failure: "syntax", message: "it has no current expression" };
  const tests: [CelProgram, Health][] = [];
  for (const [field, health] of TESTS) {
    const program = entry[field] === undefined ? undefined : compileCel(entry[field]);
    if (typeof program === "object") return { ...program, message: `${field}: ${program.message}` };
    if (program) tests.push([program, health]);
  }
  return (object) => {
    const observed = numberAt(object, "status", "observedGeneration");
    if (observed !== undefined && observed !== (object.metadata.generation ?? observed)) return "Progressing";
    for (const [program, health] of tests) {
      const result = program(object);
      if (result !== false) return result === true ? health : result;
    }
    return "Progressing";
  };
}
