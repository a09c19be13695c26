import { KIND } from "@/lib/model/kinds";
import { fieldsAt, matchesSelector, timeAt, type Fields } from "@/lib/model/kube";
import { countOf, say, type Message } from "@/lib/model/message";
import { clusterOf } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { containersOf, podTemplateOf } from "../needs/pod-template";
import { webhooksOf } from "../needs/webhooks";
import type { DeclaredOrder } from "../order/declared-order";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Tracker } from "../status/cells";
import { observeResource, syncOf } from "../status/observation";
import { actualOfResource } from "../status/unit-actual";
import { isResource, type Result } from "./draft";
import { CLOCK_SLACK_MS, earlyShortfalls } from "./early-wave";
import { consumersPhrase } from "./phrases";

/** Two syncs that start this close together are taken to be of one change. */
const SAME_CHANGE_MS = 60_000;

interface Suspicion {
  unit: Unit;
  provider: Resource;
  subjects: Resource[];
  order?: DeclaredOrder;
}

/** What the cluster shows of the fault, as a sentence. */
type Witness = (suspicion: Suspicion, tracker: Tracker) => Message | undefined;

const wentPastStaleStatus: Witness = ({ order, provider }, tracker) => {
  const { earlier, later } = order ?? {};
  if (!earlier || !later) return undefined;
  const sync = tracker.read(syncOf, earlier.unit);
  const isFooled =
    tracker.read(observeResource, earlier).believed.health === "Healthy" &&
    isDown(tracker.read(actualOfResource, provider));
  const wasChanged = (tracker.live.get(earlier.ref)?.metadata.generation ?? 1) > 1;
  return isFooled &&
    wasChanged &&
    sync.results.has(later) &&
    /configured$/.test(sync.results.get(earlier)?.message ?? "")
    ? say`The last sync changed ${earlier.ref} and went on to ${later.ref}, though the change has not taken effect.`
    : undefined;
};

const wentAtOldRevision: Witness = ({ order }, tracker) => {
  const [first, second] = [order?.earlier?.child, order?.later?.child];
  if (!first || !second) return undefined;
  const [leading, following] = [tracker.read(syncOf, first), tracker.read(syncOf, second)];
  const isUnfinished = ["running", "retrying", "failed"].includes(leading.phase);
  const hasGone = ["running", "retrying", "failed", "succeeded"].includes(following.phase);
  const lag = (following.startedAt ?? -Infinity) - (leading.startedAt ?? Infinity);
  return isUnfinished && hasGone && lag > -SAME_CHANGE_MS
    ? say`${second.ref} has gone ahead, and the sync of ${first.ref} has not succeeded.`
    : undefined;
};

const walkedPastOnRetry: Witness = ({ order, provider }, tracker) => {
  const { earlier, later } = order ?? {};
  if (!earlier || !later) return undefined;
  const { attempt = 1, results } = tracker.read(syncOf, earlier.unit);
  return attempt > 1 && !results.has(earlier) && results.has(later) && isDown(tracker.read(actualOfResource, provider))
    ? say`Attempt ${attempt} left out ${earlier.ref}, which is not ready, and went on to ${later.ref}.`
    : undefined;
};

const leftResourcesOut: Witness = ({ unit, provider }, tracker) => {
  const sync = tracker.read(syncOf, unit);
  const apiSince = timeAt(tracker.live.get(provider.ref), "metadata", "creationTimestamp");
  if (sync.phase !== "succeeded" || (apiSince ?? -Infinity) <= (sync.startedAt ?? Infinity)) return undefined;
  const probed = new Set(unit.probedApis?.map((api) => api.split("/")[0]));
  const [first, ...others] = resourcesOf(unit).filter(
    (resource) => probed.has(resource.ref.group) && tracker.read(observeResource, resource).actual.state === "absent",
  );
  return (
    first &&
    say`Its last sync came before ${provider.ref}, and ${consumersPhrase([first, ...others], "does", "do")} not exist.`
  );
};

/** An injector that sees every Pod changes few of them, so only one that a Pod must opt in to proves a loss. */
function takesOptIn(settings: Fields): boolean {
  return ["namespaceSelector", "objectSelector"].some((field) => !matchesSelector(settings[field], {}));
}

const admittedBeforeInjector: Witness = ({ provider, subjects }, tracker) => {
  const { live, structure, estate } = tracker;
  const context = structure.contexts.get(clusterOf(provider.ref));
  const upSince =
    tracker.read(actualOfResource, provider).firstReadyAt ??
    timeAt(live.get(provider.ref), "metadata", "creationTimestamp");
  if (!context || upSince === undefined) return undefined;
  const bare = subjects.flatMap((workload) => {
    const selector = fieldsAt(workload.object, "spec", "selector");
    const own = containersOf(podTemplateOf(workload)).length;
    return (selector ? live.cluster(clusterOf(workload.ref)).list(KIND.pod, workload.ref.namespace ?? "") : []).filter(
      (pod) =>
        matchesSelector(selector, pod.metadata.labels) &&
        (timeAt(pod, "metadata", "creationTimestamp") ?? Infinity) < upSince - CLOCK_SLACK_MS &&
        containersOf(pod).length <= own,
    );
  });
  if (bare.length === 0) return undefined;
  const injects = webhooksOf(context, estate.config).filter(
    ({ mutating, servers }) => mutating && servers.some(({ resource }) => resource === provider),
  );
  return injects.every(({ settings }) => takesOptIn(settings))
    ? say`${countOf(bare.length, "Pod is", "Pods are")} older than the injector, with no container added.`
    : undefined;
};

const WITNESSES: Partial<Record<string, Witness>> = {
  "stale-gate stale-status": wentPastStaleStatus,
  "stale-gate old-revision": wentAtOldRevision,
  "stale-gate retry-skips-synced": walkedPastOnRetry,
  "silent-omission api-probe": leftResourcesOut,
  "silent-omission pods-before-injector": admittedBeforeInjector,
};

/** A fault that a first install does not show is a note. Where the cluster shows it, it becomes a warning about now. */
export function bitesSilently({ finding, draft }: Result, unit: Unit, tracker: Tracker): Result[] {
  const witness = WITNESSES[`${finding.rule} ${finding.reason}`];
  const { culprit: provider, order } = draft;
  const evidence =
    provider && witness?.({ unit, provider, order, subjects: draft.subjects.filter(isResource) }, tracker);
  // A wave that is failing for it is `early-wave`'s to tell.
  if (!evidence || earlyShortfalls(unit, tracker).some(({ offer }) => offer.resource === provider)) return [];
  const detail = say`${evidence} ${finding.detail ?? ""}`;
  return [{ draft, finding: { ...finding, when: "now", severity: "warning", detail } }];
}
