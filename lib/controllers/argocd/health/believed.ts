import { isAtLeast, type ArgoInstance, type CustomCheck } from "../settings/model";
import type { LiveObject } from "@/lib/model/cluster";
import { byIdentity } from "@/lib/base/collections";
import type { Believed, Health } from "@/lib/model/health";
import { itemsAt, textAt, textsAt, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { mention } from "@/lib/model/message";
import { clusterOf, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { BuiltInAnswer } from "./built-in/answer";
import { resolutionFor } from "./check-for";
import { isHealth } from "./health-names";

const HOOK_FINALIZER = "argocd.argoproj.io/hook-finalizer";

const DOUBT = ["Argo CD's settings were not found, so it may have a custom check"];

const entryKey = (group = "", kind = "", namespace = "", name = "") => `${group}/${kind}/${namespace}/${name}`;

/** What Argo CD wrote into `status.resources`. From 3.0 it stores health there only when told to. */
const reportsOf = byIdentity((application: KubeObject): ReadonlyMap<string, BuiltInAnswer> => {
  const reports = new Map<string, BuiltInAnswer>();
  for (const entry of itemsAt(application, "status", "resources")) {
    const health = textAt(entry, "health", "status");
    if (!isHealth(health)) continue;
    const key = entryKey(...["group", "kind", "namespace", "name"].map((field) => textAt(entry, field)));
    reports.set(key, { health, message: textAt(entry, "health", "message") });
  }
  return reports;
});

function reportedAnswer({ ref, unit }: Resource, live: Live): BuiltInAnswer | undefined {
  const application = live.get(unit.ref);
  return application && reportsOf(application).get(entryKey(ref.group, ref.kind, ref.namespace, ref.name));
}

type Answer = Omit<Believed, "check">;

function told(ref: Ref, basis: Believed["basis"], health: Health, message?: string): Answer {
  return message ? { health, basis, message: [mention(ref, message)] } : { health, basis };
}

function cannotKnow(why: string): Answer {
  return { health: "Unknown", basis: "unknown", message: [`Wavegate cannot know: ${why}`] };
}

function scriptAnswer(ref: Ref, object: LiveObject, scripts: readonly CustomCheck[]): Answer {
  const answers = scripts.map(({ scriptId }) => object.verdicts?.[scriptId]);
  const [first] = answers;
  if (!first || answers.includes(undefined)) return cannotKnow("it could not run the script on this object");
  if (answers.some((answer) => answer?.health !== first.health))
    return cannotKnow("several wildcard checks match and disagree, and Argo CD picks one at random");
  const silence = "the script returned no status, and a gate waits for one";
  return told(ref, "script", first.health ?? "Unknown", first.message ?? (first.health ? undefined : silence));
}

function isPendingDeletion({ metadata }: KubeObject, instance: ArgoInstance): boolean {
  if (!metadata.deletionTimestamp) return false;
  return !isAtLeast(instance.version, 3, 0) || !textsAt(metadata, "finalizers").includes(HOOK_FINALIZER);
}

/** The health that Argo CD sees in a resource. */
export function argoBelieved(resource: Resource, instance: ArgoInstance, live: Live): Believed {
  const { ref, kind } = resource;
  const { check, scripts, rule } = resolutionFor(instance, kind);
  const by = ({ health, basis, message }: Answer, label = check.label): Believed =>
    // A spread that is followed by a new field would cost V8 a hidden class for every resource.
    message ? { health, basis, message, check: label } : { health, basis, check: label };
  const object = live.get(ref);
  const isAbsent = !object && live.cluster(clusterOf(ref)).knows(kind, ref.namespace);

  const reported = reportedAnswer(resource, live);
  // A gate reads the object itself, so a report that has not caught up with its coming or going does not count.
  const isOutdated = reported?.health === "Missing" ? object !== undefined : isAbsent;
  if (reported && !isOutdated) {
    const isUnseenCheck =
      check.origin === "none" && reported.health !== "Missing" && !object?.metadata.deletionTimestamp;
    const label = isUnseenCheck ? "a check that Wavegate has not seen" : check.label;
    return by(told(ref, "reported", reported.health, reported.message), label);
  }

  if (isAbsent) return by({ health: "Missing", basis: "built-in" });
  if (object && isPendingDeletion(object, instance)) return by(told(ref, "built-in", "Progressing", "being deleted"));
  if (check.origin === "none")
    return by({
      health: "NoCheck",
      basis: "no-check",
      message: instance.settingsFrom === "nowhere" ? DOUBT : undefined,
    });
  if (!object) return by(cannotKnow("this kind was not read there"));
  if (scripts.length > 0) return by(scriptAnswer(ref, object, scripts));
  if (!rule)
    return by(cannotKnow("it does not carry Argo CD's script for this kind. --argocd-url asks Argo CD itself"));
  const { health, message } = rule(object, instance.version);
  return by(told(ref, "built-in", health, message));
}
