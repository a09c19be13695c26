import { groupOfCrdName } from "@/lib/kube/crd";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { kindKey, parseKindKey, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { scriptOf } from "./job-script";
import { need, offer, type Offer } from "./need";
import { PACKAGE_KINDS, packageNameOf } from "./package-offers";

const BLOCKS = /\b(wait|rollout\s+status)\b/;
/** A loop that only looks for an object, or for a Running Pod, does not wait until it is ready. */
const POLLS_READINESS = /jsonpath.{0,200}\b(Ready|Available|readyReplicas|availableReplicas)\b/;
const WAITER_NAME = /\b(wait|await|ready|readiness|check|verify)/;
const MAY_SKIP = /\bif\b|\|\||--for[= ]delete/;
const EVIDENCE = "its script waits for that";

/** Whether a script blocks on kubectl, or asks it in a loop. */
function isWaiting(script: string): boolean {
  const calls = (text: string) => text.match(/\b(kubectl|oc)\b.*/g) ?? [];
  const loop = script.search(/\b(until|while)\b/);
  return (
    calls(script).some((call) => BLOCKS.test(call)) ||
    (loop >= 0 && calls(script.slice(loop)).some((call) => /\bget\b/.test(call)))
  );
}

/** Operators whose workloads no manifest shows, with the name that those workloads are likely to carry. */
function sealedOperators({ inventory, providers }: Context): [Resource, string][] {
  const inferred = [...providers.catalogEntries.keys()].filter((resource) => resource.inferred);
  return [...inventory.ofKind(...PACKAGE_KINDS), ...inferred].map((resource) => [
    resource,
    (resource.inferred?.operator ?? packageNameOf(resource)).replace(/^openshift-|-operator\b.*/g, ""),
  ]);
}

function crdWaits(names: readonly string[], { providers }: Context): Offer[] {
  const groups = new Set(names.map(groupOfCrdName));
  return providers.all
    .filter(
      ({ provides, group, resource }) =>
        provides === "crd" &&
        groups.has(group) &&
        (resource.kind !== KIND.crd || resource.inferred || names.includes(resource.ref.name)),
    )
    .map(({ resource, event }) => offer(resource, event, EVIDENCE));
}

/** What is ready once objects with these names, or else all in these namespaces, are. */
function operatorWaits(
  names: readonly string[],
  namespaces: readonly (string | undefined)[],
  context: Context,
): Resource[] {
  const operators = sealedOperators(context);
  const byName = operators.filter(([, stem]) => names.some((name) => name.includes(stem)));
  const local = byName.filter(([{ ref }]) => namespaces.includes(ref.namespace));
  const chosen =
    local.length > 0
      ? local
      : byName.length > 0
        ? byName
        : operators.filter(([{ ref }]) => ref.namespace && namespaces.includes(ref.namespace));
  return chosen.map(([resource]) => resource);
}

function scriptWaits(job: Resource, script: string, context: Context): Offer[] {
  const { inventory } = context;
  const stated = [...script.matchAll(/(?:\s-n|--namespace)[= ]+["']?([a-z0-9-]+)/g)].map(([, name]) => name);
  const namespaces = stated.length > 0 ? stated : [job.ref.namespace];
  const words = script
    .toLowerCase()
    .replace(/(?:\s-n|--namespace)[= ]+\S+/g, " ")
    .split(/[^a-z0-9.-]+/);
  const says = (...kinds: string[]) => words.some((word) => kinds.includes(word.replace(/\..*/, "").replace(/s$/, "")));
  const offers = says("crd", "customresourcedefinition")
    ? crdWaits(
        words.filter((word) => word.split(".").length > 2),
        context,
      )
    : [];
  const isWanted = ({ ref }: Resource) =>
    (!ref.namespace || namespaces.includes(ref.namespace)) &&
    (words.includes(ref.name) || (words.includes("--all") && Boolean(ref.namespace)));
  const blocks = BLOCKS.test(script) || POLLS_READINESS.test(script);
  const workloadsSaid = blocks && says("deploy", "deployment", "statefulset", "sts", "daemonset", "pod");
  const workloads = workloadsSaid
    ? inventory.ofKind(...SERVER_KINDS).filter((workload) => !workload.inferred && isWanted(workload))
    : [];
  // A Subscription's own state proves nothing, so waiting on it is no wait for the operator.
  const customKinds = inventory
    .kinds()
    .filter(
      (kind) =>
        blocks &&
        parseKindKey(kind).group.includes(".") &&
        kind !== KIND.subscription &&
        kind !== KIND.crd &&
        says(parseKindKey(kind).kind.toLowerCase()),
    );
  const sealed =
    (says("csv", "clusterserviceversion") && /succeeded/i.test(script)) || (workloadsSaid && workloads.length === 0);
  const ready = [
    ...workloads,
    ...inventory.ofKind(...customKinds).filter(isWanted),
    ...(sealed ? operatorWaits(words, namespaces, context) : []),
  ];
  return [...offers, ...ready.map((resource) => offer(resource, "ready", EVIDENCE))];
}

/** Whether a script cannot get past a wait for this very object, or for its ClusterServiceVersion. */
function namesExactly(script: string, { ref }: Resource, job: Resource): boolean {
  if (MAY_SKIP.test(script)) return false;
  return script.split(/[\n;]|&&/).some((command) => {
    const words = command.split(/[\s/="']+/);
    const namespace = words.find((_, at) => words[at - 1] === "-n" || words[at - 1] === "--namespace");
    const isNamed = words.some((word) => word === ref.name || word.startsWith(`${ref.name}.v`));
    return BLOCKS.test(command) && isNamed && (namespace ?? job.ref.namespace) === ref.namespace;
  });
}

/** What must be ready for an object that a unit waits for to be healthy: itself, or the operator that brings it. */
export function offersBehind(ref: Ref, context: Context): Offer[] {
  const evidence = "a health check names it";
  const direct = context.inventory
    .named(kindKey(ref), ref.namespace, ref.name)
    .filter((resource) => !resource.inferred);
  if (direct.length > 0) return direct.map((resource) => offer(resource, resource.child ? "done" : "ready", evidence));
  if (kindKey(ref) === KIND.crd) return crdWaits([ref.name], context);
  if (!SERVER_KINDS.includes(kindKey(ref))) return [];
  return operatorWaits([ref.name], [ref.namespace], context).map((resource) => offer(resource, "ready", evidence));
}

/** A Job that waits for an operator passes only after it, which makes the gate behind the Job hold. */
export function addWaitNeeds(context: Context): void {
  const { inventory, needs } = context;
  for (const job of inventory.ofKind(KIND.job, KIND.pod)) {
    const script = scriptOf(job, context);
    const waits = isWaiting(script);
    const isLater = ({ resource }: Offer) => resource.unit === job.unit && resource.wave.step > job.wave.step;
    // Names in a script are matched loosely, which alone is no ground for calling a deadlock.
    const awaited = waits ? scriptWaits(job, script, context) : [];
    const offers = awaited.filter((candidate) => !isLater(candidate));
    for (const candidate of offers) needs.push(need("wait", job, "ready", [candidate]));
    for (const candidate of awaited.filter((later) => isLater(later) && namesExactly(script, later.resource, job)))
      needs.push(need("wait", job, "ready", [candidate]));
    // A CRD's name is exact, though a script may still wait for it only on upgrades.
    const [crd, ...rivals] = awaited.filter(({ event }) => event !== "ready");
    if (crd && [crd, ...rivals].every(isLater) && !MAY_SKIP.test(script))
      needs.push(need("wait", job, "ready", [{ ...crd, confidence: "guess" }]));
    const unreadable = waits
      ? /\$[{(]?\w/.test(script)
      : WAITER_NAME.test(job.ref.name) && !/\b(sleep|kubectl|oc)\b/.test(script);
    if (offers.length > 0 || !unreadable) continue;
    const earlier = job.unit.waves.filter(({ step }) => step <= job.wave.step).flatMap((wave) => wave.resources);
    for (const resource of earlier.filter(({ kind, child }) => child || PACKAGE_KINDS.includes(kind)))
      needs.push(
        need(
          "wait",
          job,
          "ready",
          [offer(resource, "ready", "it seems to wait for something, but its script cannot be read", "guess")],
          { strength: "tentative" },
        ),
      );
  }
}
