import { definitionsOf, type Definition } from "@/lib/controllers/flux/definitions";
import { expressionsId, healthExpressionsOf, readyExprId } from "@/lib/controllers/flux/expressions";
import type { FluxSettings, HealthExpressions, Probe } from "@/lib/controllers/flux/expressions";
import { FLUX_UNIT_KINDS } from "@/lib/controllers/flux/kinds";
import { dependsOnOf, healthChecksOf } from "@/lib/controllers/flux/spec";
import { holdsVariable } from "@/lib/controllers/flux/substitute";
import type { Estate } from "@/lib/model/estate";
import type { HealthCheckProblem } from "@/lib/model/health";
import type { Judge } from "@/lib/model/judge";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { flagAt, type KubeObject } from "@/lib/model/kube";
import { mention, say } from "@/lib/model/message";
import { kindKey, kindKeyOf, parseKindKey, unitId, type KindKey, type Ref } from "@/lib/model/ref";
import { gatherVerdicts } from "../script-threads/gather-verdicts";
import { followTrial } from "../script-threads/trials";
import type { CelFailure } from "./cel";
import type { ProbeResult } from "./probes";
import { runCel } from "./run-cel";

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
  const inForce = (key: KindKey) => {
    const { group, kind } = parseKindKey(key);
    return entries.filter((entry) => entry.group === group && (entry.kind ?? kind) === kind);
  };
  return {
    fingerprint: (kind) => [...new Set(inForce(kind).map(expressionsId))].sort().join("\n") || undefined,
    verdicts(object) {
      const verdicts = inForce(kindKeyOf(object)).map((entry) =>
        runCel(expressionsId(entry), "verdicts", entry, object),
      );
      return verdicts.length > 0 ? gatherVerdicts(verdicts) : undefined;
    },
  };
}

const NAMESPACED_KINDS = [...SERVER_KINDS, KIND.job, ...FLUX_UNIT_KINDS];

function unplacedChecks({ object, destination }: Definition): Ref[] {
  if (flagAt(object, "spec", "wait")) return [];
  return healthChecksOf(object, destination).filter((ref) => !ref.namespace && NAMESPACED_KINDS.includes(kindKey(ref)));
}

const NOT_TRIED: ProbeResult = { probe: { proves: "unknown", weakness: "Wavegate has not finished trying it" } };

/** By expression id. A trial on another thread stands as NOT_TRIED until it ends. */
type Trials = Map<string, ProbeResult>;

const endedIn = (trials: Trials) => [...trials.values()].filter((result) => result !== NOT_TRIED).length;

function load(definitions: ReadonlyMap<string, Definition>, results: Trials): LoadedFlux {
  const entries = new Map<string, HealthExpressions>();
  const problems: HealthCheckProblem[] = [];
  for (const definition of definitions.values()) {
    const { ref, object } = definition;
    const probe = (id: string, setting: string, run: () => ProbeResult | Promise<ProbeResult | undefined>) => {
      if (holdsVariable(id)) return;
      const trial = results.get(id) ?? run();
      if (trial instanceof Promise) followTrial(trial.then((ended) => results.set(id, ended ?? NOT_TRIED)));
      const result = trial instanceof Promise ? NOT_TRIED : trial;
      results.set(id, result);
      if (result.fault) problems.push(problemOf(definition, setting, result.fault));
    };
    const covered = new Set<string>();
    for (const entry of healthExpressionsOf(object)) {
      const setting = `healthCheckExprs entry for ${entry.kind ?? entry.group}`;
      const scope = `${entry.group}/${entry.kind}`;
      if (covered.has(scope))
        problems.push(problemOf(definition, setting, { failure: "syntax", message: "there are two" }));
      else
        probe(expressionsId(entry), setting, () => runCel(expressionsId(entry), "probeHealth", entry, sampleOf(entry)));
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
      const run = () => runCel(readyExpr, "probeReadyExpr", readyExpr, object, dependency);
      probe(readyExprId(ref, other, readyExpr), `readyExpr for ${other.name}`, run);
    }
  }
  const probes = new Map<string, Probe>([...results].map(([id, { probe }]) => [id, probe]));
  return { settings: { probes, problems }, judge: judgeOf([...entries.values()]) };
}

/** Runs the CEL in Git and in the clusters. The function gives the same result until an expression changes, or a trial ends. */
export function createFluxLoader(): (inputs: Pick<Estate, "rendering" | "clusters">) => LoadedFlux {
  let last: { key: string; trials: Trials; ended: number; loaded: LoadedFlux } | undefined;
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
    if (last?.key === key && last.ended === endedIn(last.trials)) return last.loaded;
    const trials = last?.key === key ? last.trials : new Map<string, ProbeResult>();
    const loaded = load(definitions, trials);
    last = { key, trials, ended: endedIn(trials), loaded };
    return loaded;
  };
}
