import { matchesGlob } from "../settings/glob";
import { isAtLeast, type ArgoInstance, type CustomCheck, type ProbeResult } from "../settings/model";
import { byIdentity, memoize } from "@/lib/base/collections";
import { NO_CHECK, type HealthCheck, type Proof } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { kindKey, parseKindKey, type KindKey } from "@/lib/model/ref";
import { GO_RULES } from "./built-in/go-rules";
import { builtInLuaFor, type LuaFacts } from "./built-in/lua-kinds";
import { LUA_RULES } from "./built-in/lua-rules";
import type { BuiltInRule } from "./built-in/answer";

/** The check in force for a kind, and the means to learn its answer. */
export interface Resolution {
  check: HealthCheck;
  /** There are several scripts only where wildcards overlap: Argo CD then picks one at random on each call. */
  scripts: readonly CustomCheck[];
  /** Absent when the check is a script, or a built-in one that Wavegate does not know. */
  rule?: BuiltInRule;
}

const SUBSCRIPTION_PROOF: ProbeResult = {
  proves: "nothing",
  weakness: "it reads only the Subscription, never the operator behind it",
};

/** Built-in checks that look at too little, whatever their answer. */
const NARROW_CHECKS: ReadonlyMap<KindKey, ProbeResult> = new Map([
  [KIND.subscription, SUBSCRIPTION_PROOF],
  [KIND.service, { proves: "nothing", weakness: "it does not look at the Service's endpoints" }],
  [
    KIND.applicationSet,
    { proves: "nothing", weakness: "it reads only the ApplicationSet's conditions, never its Applications' health" },
  ],
  [
    KIND.kustomization,
    {
      proves: "unknown",
      weakness: "it reads the Ready condition, which covers workloads only with wait or healthChecks",
    },
  ],
  [KIND.crd, { proves: "readiness" }],
]);

const WEAKEST_FIRST: readonly Proof[] = ["nothing", "health", "applied", "unknown", "readiness"];

/** The user's scripts that can be chosen for a kind: the exact key, else every wildcard that matches. */
export function scriptsFor<Script extends { key: string }>(scripts: readonly Script[], kind: KindKey): Script[] {
  const exact = scripts.find(({ key }) => key === kind);
  return exact ? [exact] : scripts.filter(({ key }) => matchesGlob(key, kind));
}

function customCheck(scripts: readonly CustomCheck[], key: KindKey): HealthCheck | undefined {
  const { group, kind } = parseKindKey(key);
  const [weakest] = scripts
    .map((script) => ({ script, result: script.probe(group, kind) }))
    .sort((a, b) => WEAKEST_FIRST.indexOf(a.result.proves) - WEAKEST_FIRST.indexOf(b.result.proves));
  if (!weakest) return undefined;
  const { script, result } = weakest;
  return {
    origin: "custom",
    label: `argocd-cm: ${scripts.map((each) => each.key).join(" or ")}`,
    ...(key === KIND.subscription && !result.broken ? SUBSCRIPTION_PROOF : result),
    carrier: script.carrier,
    source: script.source,
  };
}

function luaProof({ hopeful, doubtful, comparesGeneration }: LuaFacts): ProbeResult {
  if (hopeful) return { proves: "nothing", weakness: "it says Healthy for an object that has reported nothing yet" };
  if (doubtful) return { proves: "unknown", weakness: "it says Healthy for some objects that report nothing ready" };
  return { proves: "readiness", passesStaleStatus: !comparesGeneration };
}

function resolve(instance: ArgoInstance, key: KindKey): Resolution {
  const scripts = scriptsFor(instance.customChecks, key);
  const custom = customCheck(scripts, key);
  if (custom) return { check: custom, scripts };

  const lua = builtInLuaFor(key, instance.version);
  if (lua) {
    const label = lua.key === key ? "built-in Lua" : `built-in Lua: ${lua.key}`;
    const proof = NARROW_CHECKS.get(key) ?? luaProof(lua);
    return { check: { origin: "built-in", label, ...proof }, scripts, rule: LUA_RULES.get(lua.key) };
  }
  const rule = GO_RULES.get(key);
  if (!rule) return { check: NO_CHECK, scripts };
  const proof = NARROW_CHECKS.get(key) ?? { proves: "readiness" };
  return { check: { origin: "built-in", label: "built-in", ...proof }, scripts, rule };
}

const resolverOf = byIdentity((instance: ArgoInstance) => memoize((key: KindKey) => resolve(instance, key)));

export function resolutionFor(instance: ArgoInstance, key: KindKey): Resolution {
  return resolverOf(instance)(key);
}

/** The check that Argo CD applies to a kind: a user's exact key, a user's wildcard, built-in Lua, Go, or none. */
export function checkFor(instance: ArgoInstance, group: string, kind: string): HealthCheck {
  return resolutionFor(instance, kindKey({ group, kind })).check;
}

/**
 * Whether an absent resource of the kind keeps its Application from being Healthy. From 3.4 none does by itself: an
 * Application is Missing only while nothing in it exists.
 */
export function countsAsMissing(instance: ArgoInstance, group: string, kind: string): boolean {
  const key = kindKey({ group, kind });
  if (isAtLeast(instance.version, 3, 4) || key === KIND.application) return false;
  return GO_RULES.has(key) || instance.customizedKeys.has(key);
}
