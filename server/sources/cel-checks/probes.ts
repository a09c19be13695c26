import type { HealthExpressions, Probe } from "@/lib/controllers/flux/expressions";
import { fieldsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { compileCel, type CelFailure } from "./cel";
import { compileHealth } from "./health-expressions";

export interface ProbeResult {
  probe: Probe;
  /** Why Flux cannot use it. */
  fault?: CelFailure;
}

type Outcome = boolean | CelFailure;

function unusable(fault: CelFailure): ProbeResult {
  if (fault.failure === "unsupported")
    return { probe: { proves: "unknown", weakness: `Wavegate cannot run its expression: ${fault.message}` } };
  // One that is only slow here may be fast in Flux, whose regular expressions do not backtrack.
  return { probe: { proves: "unknown", broken: fault.failure !== "timeout", weakness: fault.message }, fault };
}

/** `states` pairs a clause about an object that is not ready with what the expression made of it. */
function readOutcomes(states: [when: string, outcome: Outcome][], onStale: Outcome = false): ProbeResult {
  const passed = states.find(([, outcome]) => outcome === true);
  if (passed) return { probe: { proves: "nothing", weakness: `its expression passes ${passed[0]}` } };
  const failures = [...states.map(([, outcome]) => outcome), onStale].filter((outcome) => typeof outcome === "object");
  const fault = failures.find(({ failure }) => failure !== "missing");
  return fault ? unusable(fault) : { probe: { proves: "readiness", passesStaleStatus: onStale === true } };
}

/** The condition types that an expression may test, other than those that tell of trouble. */
function conditionTypes(text: string): string[] {
  const literals = [...text.matchAll(/["']([A-Z]\w+)["']/g)].map(([, word = ""]) => word);
  const isOther = /^(True|False|Unknown)$|Stalled|Reconciling|Degraded|Fail|Error|Issuing|Pending|Unhealthy/;
  return [...new Set(["Ready", ...literals.filter((word) => !isOther.test(word))])];
}

function conditions(types: string[], status: string): Fields[] {
  return types.map((type) => ({ type, status, reason: "Probe", message: "", observedGeneration: 1 }));
}

export function probeHealth(entry: HealthExpressions, sample: KubeObject): ProbeResult {
  const program = compileHealth(entry);
  if (typeof program === "object") return unusable(program);
  const types = conditionTypes(entry.current ?? "");
  const passes = (status: Fields | undefined): Outcome => {
    const health = program({ ...sample, metadata: { ...sample.metadata, generation: 1 }, status });
    return typeof health === "object" ? health : health === "Healthy";
  };
  return readOutcomes([
    ["an object that has no status yet", passes(undefined)],
    ["an object whose conditions are False", passes({ conditions: conditions(types, "False") })],
  ]);
}

export function probeReadyExpr(expression: string, self: KubeObject, dependency: KubeObject): ProbeResult {
  const program = compileCel(expression);
  if (typeof program === "object") return unusable(program);
  const types = conditionTypes(expression);
  const filled = (object: KubeObject, status: Fields | undefined, generation = 1) => ({
    ...object,
    metadata: { ...object.metadata, generation },
    spec: fieldsAt(object, "spec") ?? {},
    status,
  });
  const passes = (status: Fields | undefined, generation?: number) => {
    const dep = filled(dependency, status, generation);
    // A ResourceSet's expression has the dependency's own fields for variables.
    return program(self.kind === "ResourceSet" ? dep : { dep, self: filled(self, { observedGeneration: -1 }) });
  };
  const fresh = self.kind === "ResourceSet" ? undefined : { observedGeneration: -1 };
  const failing = { ...fresh, conditions: conditions(types, "False") };
  return readOutcomes(
    [
      ["a dependency that has not reconciled yet", passes(fresh)],
      ["a dependency that is not Ready", passes(failing)],
    ],
    passes({ observedGeneration: 1, conditions: conditions(types, "True") }, 2),
  );
}
