import { definitionsOf, type Definition } from "@/lib/controllers/flux/definitions";
import { expressionsId, healthExpressionsOf, readyExprId } from "@/lib/controllers/flux/expressions";
import type { FluxSettings, HealthExpressions, Probe } from "@/lib/controllers/flux/expressions";
import { FLUX_UNIT_KINDS } from "@/lib/controllers/flux/kinds";
import { dependsOnOf, healthChecksOf } from "@/lib/controllers/flux/spec";
import { holdsVariable } from "@/lib/controllers/flux/substitute";
import type { ScriptAnswer } from "@/lib/model/cluster";
import type { Estate } from "@/lib/model/estate";
import type { HealthCheckProblem } from "@/lib/model/health";
import type { Judge } from "@/lib/model/judge";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { flagAt, type KubeObject } from "@/lib/model/kube";
import { mention, say } from "@/lib/model/message";
import { kindKey, kindKeyOf, parseKindKey, unitId, type KindKey, type Ref } from "@/lib/model/ref";
import type { CelFailure } from "./cel";
import { compileHealth, type HealthProgram } from "./health-expressions";
import { probeHealth, probeReadyExpr, type ProbeResult } from "./probes";

export interface LoadedFlux {
  settings: FluxSettings;
  judge: Judge;
}

function sampleOf({ group, kind = "", name = "probe" }: { group: string } & Partial<Ref>): KubeObject {
  return { apiVersion: group ? `${group}/v1` : "v1", kind, metadata: { name }, spec: {} };
}

function problemOf({ ref, source }: Definition, setting: string, fault: CelFailure): HealthCheckProblem {
  const isSlow = fault.failure === "timeout";
  return {
    severity: isSlow ? "warning" : "error",
    reason: setting,
    subject: ref,
    source,
    message: say`In ${ref}, the ${mention(ref, `${setting} cannot be used: ${fault.message}`)}.`,
    advice: isSlow ? say`Simplify the expression.` : say`Correct it. Until then ${ref} cannot become Ready.`,
  };
}

function judgeOf(entries: readonly HealthExpressions[]): Judge {
  const programs = new Map<string, HealthProgram | CelFailure>();
  const inForce = (key: KindKey) => {
    const { group, kind } = parseKindKey(key);
    return entries.filter((entry) => entry.group === group && (entry.kind ?? kind) === kind);
  };
  const verdictOf = (entry: HealthExpressions, object: KubeObject): ScriptAnswer => {
    const program = programs.get(expressionsId(entry)) ?? compileHealth(entry);
    programs.set(expressionsId(entry), program);
    const health = typeof program === "object" ? program : program(object);
    if (typeof health !== "object") return { health };
    // An error's text can quote the object, so only its kind is kept.
    if (health.failure === "missing") return { health: "Progressing", message: "a field that it reads is not set" };
    return { failed: true, message: `the expression could not be run (${health.failure})` };
  };
  return {
    fingerprint: (kind) => [...new Set(inForce(kind).map(expressionsId))].sort().join("\n") || undefined,
    verdicts(object) {
      const verdicts = inForce(kindKeyOf(object)).map(
        (entry) => [expressionsId(entry), verdictOf(entry, object)] as const,
      );
      return verdicts.length > 0 ? Object.fromEntries(verdicts) : undefined;
    },
  };
}

const NAMESPACED_KINDS = [...SERVER_KINDS, KIND.job, ...FLUX_UNIT_KINDS];

function unplacedChecks({ object, destination }: Definition): Ref[] {
  if (flagAt(object, "spec", "wait")) return [];
  return healthChecksOf(object, destination).filter((ref) => !ref.namespace && NAMESPACED_KINDS.includes(kindKey(ref)));
}

function load(definitions: ReadonlyMap<string, Definition>): LoadedFlux {
  const results = new Map<string, ProbeResult>();
  const entries = new Map<string, HealthExpressions>();
  const problems: HealthCheckProblem[] = [];
  for (const definition of definitions.values()) {
    const { ref, object } = definition;
    const probe = (id: string, setting: string, run: () => ProbeResult) => {
      if (holdsVariable(id)) return;
      const result = results.get(id) ?? run();
      results.set(id, result);
      if (result.fault) problems.push(problemOf(definition, setting, result.fault));
    };
    const covered = new Set<string>();
    for (const entry of healthExpressionsOf(object)) {
      const setting = `healthCheckExprs entry for ${entry.kind ?? entry.group}`;
      const scope = `${entry.group}/${entry.kind}`;
      if (covered.has(scope))
        problems.push(problemOf(definition, setting, { failure: "syntax", message: "there are two" }));
      else probe(expressionsId(entry), setting, () => probeHealth(entry, sampleOf(entry)));
      covered.add(scope);
      entries.set(`${scope} ${expressionsId(entry)}`, entry);
    }
    for (const entry of unplacedChecks(definition)) {
      const message = "it has no namespace, and Flux fills in none";
      problems.push(problemOf(definition, `healthChecks entry for ${entry.name}`, { failure: "syntax", message }));
    }
    for (const { ref: other, readyExpr, waits } of dependsOnOf(object, ref)) {
      if (!readyExpr || !waits) continue;
      const dependency = definitions.get(unitId(other))?.object ?? sampleOf(other);
      const run = () => probeReadyExpr(readyExpr, object, dependency);
      probe(readyExprId(ref, other, readyExpr), `readyExpr for ${other.name}`, run);
    }
  }
  const probes = new Map<string, Probe>([...results].map(([id, { probe }]) => [id, probe]));
  return { settings: { probes, problems }, judge: judgeOf([...entries.values()]) };
}

/** Runs the CEL in Git and in the clusters. The function gives the same result until an expression changes. */
export function createFluxLoader(): (inputs: Pick<Estate, "rendering" | "clusters">) => LoadedFlux {
  let last: { key: string; loaded: LoadedFlux } | undefined;
  return (inputs) => {
    const definitions = definitionsOf(inputs);
    const uses = [...definitions.values()].flatMap((definition) => {
      const { id, ref, object, source } = definition;
      const readers = dependsOnOf(object, ref).filter((entry) => entry.readyExpr);
      const read = readers.flatMap((entry) => [object, definitions.get(unitId(entry.ref))?.object]);
      const checks = [...healthExpressionsOf(object), ...unplacedChecks(definition)];
      const shapes = read.map((one) => [one?.metadata.labels, one?.metadata.annotations, one?.spec]);
      return readers.length + checks.length > 0 ? [[id, source, checks, shapes]] : [];
    });
    const key = JSON.stringify(uses);
    if (last?.key !== key) last = { key, loaded: load(definitions) };
    return last.loaded;
  };
}
