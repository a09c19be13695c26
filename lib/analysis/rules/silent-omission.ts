import { asksForInjection } from "@/lib/kube/injection";
import { kubectl } from "@/lib/kube/readiness/commands";
import type { Remedy } from "@/lib/model/health";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { fieldsAt, matchesSelector, textAt, timeAt, type Fields } from "@/lib/model/kube";
import { say, countOf } from "@/lib/model/message";
import { clusterOf } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { containersOf, podTemplateOf } from "../needs/pod-template";
import { webhooksOf } from "../needs/webhooks";
import { matchOf } from "../order/need-match";
import { observeResource, syncOf } from "../status/observation";
import { actualOfResource } from "../status/unit-actual";
import { CLOCK_SLACK_MS } from "../status/upgrades";
import type { Tracker } from "../status/cells";
import { capitalised, consumersPhrase, providerPhrase } from "../wording/phrases";
import { isResource, type FindingDraft } from "./shared/finding-draft";
import { missedApisIn } from "./shared/late-apis";
import { confirmByWitness, type Witness } from "./shared/live-signs";
import { aboutGroup, consumersOf, groupByCause } from "./shared/need-groups";
import type { Rule } from "./shared/rule";

/** Green but wrong: nothing fails, and something is left out. */
function judgeUnitStructure(unit: Unit, { structure }: Tracker): FindingDraft[] {
  const racing = structure
    .needsOf(unit)
    .filter(({ type, verdict }) => verdict === "race" && (type === "injector" || type === "capability"));
  return groupByCause(racing.map(matchOf)).map((group) => {
    const [{ need, offer, order }] = group.matches;
    const provider = providerPhrase(offer.resource, structure);
    const told =
      need.type === "injector"
        ? {
            reason: "pods-before-injector",
            message: capitalised(
              say`Pods of ${consumersPhrase(consumersOf(group))} can be admitted before ${provider} is there to change them.`,
            ),
            detail: say`They then run without what its webhook injects, and look healthy, until they are restarted.`,
          }
        : {
            reason: "api-probe",
            message: say`The chart of ${group.unit.ref} leaves resources out while ${provider} is absent, and nothing makes it wait.`,
            detail: say`The sync succeeds without them, and they appear only when the chart is rendered again.`,
          };
    return {
      ...aboutGroup(group, order?.providerFirst ? "leak" : "no-order", structure),
      ...told,
      problems: undefined,
      when: "rebuild",
      severity: "note",
    };
  });
}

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

/** Whether a workload's Pods ask for injection by an annotation whose domain the injector's names share a word with. */
function optsInTo(injector: string, { object }: Resource): boolean {
  return Object.entries(fieldsAt(object, "spec", "template", "metadata", "annotations") ?? {}).some(([key, value]) => {
    const words = key.split("/", 1).flatMap((domain) => domain.split(".").slice(0, -1));
    return asksForInjection(key, value) && words.some((word) => word !== "sidecar" && injector.includes(word));
  });
}

function restartOf([first]: readonly Resource[]): Remedy | undefined {
  if (!first || !SERVER_KINDS.includes(first.kind)) return undefined;
  const command = kubectl(first.ref, "rollout", "restart", `${first.ref.kind.toLowerCase()}/${first.ref.name}`);
  return { advice: say`Restart the Pods, now that the injector is there.`, command };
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
  const injector = [provider.ref.name, ...injects.map(({ settings }) => textAt(settings, "name"))].join();
  return injects.every(({ settings }) => takesOptIn(settings)) || subjects.every((one) => optsInTo(injector, one))
    ? say`${countOf(bare.length, "Pod is", "Pods are")} older than the injector, with no container added.`
    : undefined;
};

const confirm = confirmByWitness({ "api-probe": leftResourcesOut, "pods-before-injector": admittedBeforeInjector });

export const silentOmission: Rule = {
  id: "silent-omission",
  traits: { title: "Something is left out without an error when its provider is late." },
  status: "may omit something",
  judgeUnitStructure,
  judgeUnit: missedApisIn,
  story: { precedence: 90 },
  confirmLive(diagnostic, unit, tracker) {
    const confirmed = confirm?.(diagnostic, unit, tracker);
    if (!confirmed || diagnostic.finding.reason !== "pods-before-injector") return confirmed;
    return { ...confirmed, remedy: restartOf(diagnostic.draft.subjects.filter(isResource)) };
  },
};
