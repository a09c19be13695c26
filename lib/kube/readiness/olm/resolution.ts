import type { Actual, Remedy } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { notAFlag } from "@/lib/base/shell";
import { inspect, kubectl, kubectlOn } from "../commands";
import { createdAt, outlasts, PATIENCE, refIn, type Subject } from "../subject";
import { explained, reported, actually } from "../verdict";
import { stuckIf } from "./stuck";

export function resolutionTrouble(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const failure = conditionOf(object, "ResolutionFailed");
  if (failure?.status !== "True") return undefined;
  const message = failure.message ?? "";
  const label = reported(ref, message || failure.reason);
  // OLM resolves a namespace as a whole, and copies one failure to every Subscription in it.
  const named = [...message.matchAll(/subscription ([a-z0-9.-]+) (?:exists|requires)/g)].flatMap(
    ([, name]) => name ?? [],
  );
  const [other] = named.includes(ref.name) ? [] : named;
  const neighbour = other ? refIn(cluster, KIND.subscription, ref.namespace, other) : undefined;
  const clause = neighbour
    ? say`is held up by ${neighbour} in its namespace, which cannot be resolved (${label})`
    : explained("cannot be resolved", label);
  const since = failure.changedAt ?? createdAt(subject);
  const remedy = neighbour ? inspect(neighbour, "Correct or remove that Subscription.") : remedyFor(subject, message);
  const own = actually(ref, "failed", clause, { label, since, remedy });
  return stuckIf(outlasts(subject, since, PATIENCE.retry), own, "resolution-failed");
}

function remedyFor({ object, ref, cluster }: Subject, message: string): Remedy {
  const orphan = /clusterserviceversion (\S+) exists and is not referenced by a subscription/.exec(message)?.[1];
  if (orphan) {
    const csv = refIn(cluster, KIND.csv, ref.namespace, orphan);
    return {
      advice: say`${csv} belongs to no Subscription. Delete it, and OLM installs the operator again.`,
      command: kubectlOn("delete", csv),
      destroys: say`The operator's Deployments, until it is installed again. CRDs and custom resources stay.`,
    };
  }
  if (message.includes("no operators found"))
    return {
      advice: say`The catalog has no such package, channel or version. Correct name, channel or startingCSV.`,
      command: kubectl(ref, "describe", "packagemanifest", notAFlag(textAt(object, "spec", "name") ?? ref.name)),
    };
  if (/failed to (populate resolver cache|list bundles)|error using catalog/.test(message))
    return inspect(
      ref,
      "The catalog that it names does not answer. Get its Pod running, or remove that CatalogSource.",
    );
  if (message.includes("requires an operator")) return inspect(ref, "Add a catalog that has the operator it requires.");
  if (/ provide |originate from package/.test(message))
    return inspect(ref, "Two operators provide the same API. Remove one of them.");
  return inspect(ref, "OLM's message names the constraints that clash.");
}
