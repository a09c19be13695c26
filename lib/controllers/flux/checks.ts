import type { HealthCheck } from "@/lib/model/health";
import { KIND, SERVER_KINDS, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { flagAt, itemsAt, numberAt, textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, type KindKey, type Ref } from "@/lib/model/ref";
import { definitionAt, type Definition, type FluxContext } from "./definitions";
import { expressionsFor, expressionsId, healthExpressionsOf } from "./expressions";
import { SOURCE_GROUP } from "./kinds";
import { healthChecksOf, namesObject } from "./spec";

const SEEN_BY_KSTATUS: ReadonlySet<KindKey> = new Set([
  ...SERVER_KINDS,
  ...[KIND.crd, KIND.namespace, KIND.job, KIND.pod, KIND.replicaSet, KIND.claim],
  // These kinds' CRDs default `status.observedGeneration` to -1, so they do not pass before their first status.
  ...[KIND.kustomization, KIND.helmRelease],
]);

const REPORTS_OTHERWISE = /(^|\.)(operators\.coreos\.com|operatorframework\.io|gateway\.networking\.k8s\.io)$/;
const REPORTS_OTHERWISE_IN_CROSSPLANE = /^(pkg|apiextensions)\.crossplane\.io$/;

export const KSTATUS: HealthCheck = { origin: "built-in", label: "kstatus", proves: "readiness" };

const blindSpot = (weakness: string): HealthCheck => ({ ...KSTATUS, proves: "nothing", weakness });
const NO_READY_CONDITION = blindSpot("kstatus looks for a Ready condition, and passes this kind, which has none");
const NO_ENDPOINTS = blindSpot("kstatus passes it as soon as it exists, whatever runs behind it");
const SUSPENDED = blindSpot("kstatus passes a suspended HelmRelease, which has installed nothing");
const NO_STATUS_YET = blindSpot("kstatus passes it for as long as it has no status, as when it has just been applied");

const unchecked = (label: string, weakness: string): HealthCheck => ({
  origin: "none",
  label,
  proves: "nothing",
  weakness,
});
const NO_WAIT = unchecked(
  "no wait",
  "with no wait or healthChecks, a Kustomization is Ready once it has applied its objects",
);
const NOT_LISTED = unchecked("not in healthChecks", "healthChecks does not list it, so Flux does not wait for it");
const WAIT_DISABLED = unchecked("disableWait", "with install.disableWait, Helm reports success once it is applied");
const JOBS_DISABLED = unchecked(
  "disableWaitForJobs",
  "with install.disableWaitForJobs, Helm does not wait for a Job to end",
);
const HELM_3_WAIT = unchecked("Helm 3 wait", "Helm 3 waits for built-in workloads only");
export const NOT_AWAITED = unchecked("no wait", "Flux applies the next stage without waiting for it");

/** Whether a CRD gives new objects a status that kstatus does not pass. */
export function defaultsToUnready(crd: KubeObject): boolean {
  return itemsAt(crd, "spec", "versions").some((version) => {
    const status = ["schema", "openAPIV3Schema", "properties", "status", "default"];
    const conditions = itemsAt(version, ...status, "conditions");
    const generation = numberAt(version, ...status, "observedGeneration") ?? 1;
    return generation < 1 || conditions.some(({ type, status }) => type === "Ready" && status !== "True");
  });
}

/** What passing kstatus proves of a new object. */
export function kstatusCheck(ref: Ref, context: FluxContext): HealthCheck {
  const kind = kindKey(ref);
  if (kind === KIND.helmRelease && flagAt(definitionAt(context, ref)?.object, "spec", "suspend")) return SUSPENDED;
  if (SEEN_BY_KSTATUS.has(kind) || ref.group === SOURCE_GROUP || context.startsUnready(kind)) return KSTATUS;
  if (kind === KIND.service || WEBHOOK_KINDS.includes(kind)) return NO_ENDPOINTS;
  const reportsOtherwise = REPORTS_OTHERWISE.test(ref.group) || REPORTS_OTHERWISE_IN_CROSSPLANE.test(ref.group);
  const isBuiltIn = !ref.group.includes(".") || ref.group.endsWith(".k8s.io");
  return reportsOtherwise || isBuiltIn ? NO_READY_CONDITION : NO_STATUS_YET;
}

/** What a unit asks of objects before it reports Ready. */
export interface Waiting {
  /** The check of an object that the unit waits for. */
  judge(ref: Ref): HealthCheck;
  /** The check of an object that the unit applies. */
  check(ref: Ref): HealthCheck;
  /** The check of the workloads that an unread source may hold. */
  unseen: HealthCheck;
  /** The entries of `healthChecks` that are in force. */
  listed: Ref[];
}

export function waitingOf(definition: Definition, context: FluxContext): Waiting {
  const { object, ref: carrier, source } = definition;
  const expressions = healthExpressionsOf(object);
  const judge = (ref: Ref): HealthCheck => {
    const entry = expressionsFor(expressions, ref);
    if (!entry) return kstatusCheck(ref, context);
    const probe = context.estate.flux?.probes.get(expressionsId(entry)) ?? { proves: "unknown" };
    return { origin: "custom", label: "healthCheckExprs", carrier, source, ...probe };
  };
  const everything: Waiting = { judge, check: judge, unseen: KSTATUS, listed: [] };
  const nothing = (check: HealthCheck): Waiting => ({ judge, check: () => check, unseen: check, listed: [] });

  if (object.kind === "HelmRelease") {
    if (flagAt(object, "spec", "install", "disableWait")) return nothing(WAIT_DISABLED);
    const isLegacy = usesLegacyWait(object, context);
    const skipsJobs = flagAt(object, "spec", "install", "disableWaitForJobs");
    const isRead = (ref: Ref) => SEEN_BY_KSTATUS.has(kindKey(ref)) && !ref.group.endsWith("fluxcd.io");
    const check = (ref: Ref) => {
      if (skipsJobs && kindKey(ref) === KIND.job) return JOBS_DISABLED;
      return isLegacy ? (isRead(ref) ? KSTATUS : HELM_3_WAIT) : judge(ref);
    };
    return { ...everything, check };
  }
  if (flagAt(object, "spec", "wait")) return everything;
  const listed = healthChecksOf(object, definition.destination);
  if (listed.length === 0) return nothing(NO_WAIT);
  const check = (ref: Ref) => (listed.some((entry) => namesObject(entry, ref)) ? judge(ref) : NOT_LISTED);
  const listsWorkload = listed.some((entry) => SERVER_KINDS.includes(kindKey(entry)));
  return { judge, check, listed, unseen: listsWorkload ? KSTATUS : NOT_LISTED };
}

export function usesLegacyWait(release: KubeObject, { installation }: FluxContext): boolean {
  const strategy = textAt(release, "spec", "waitStrategy", "name");
  return strategy ? strategy === "legacy" : installation.legacyHelmWait;
}
