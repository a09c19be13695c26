import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { byConditions, unmet } from "../conditions";
import { outlasts, PATIENCE, subjectOf, type Assessor, type Subject } from "../subject";
import { because, conditionText, explained, actually, worstTrouble } from "../verdict";
import { assessServer } from "../workloads";
import { servingBehind, stuck, stuckIf } from "./stuck";

const NEEDS_A_PERSON = ["Blocked", "InvalidConfiguration", "ProgressDeadlineExceeded"];

/** OLM v1. `Installed` means only that the bundle was applied, so the Deployments have the last word. */
export const assessClusterExtension: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  const progress = conditionOf(object, "Progressing");
  const isHeld = progress !== undefined && [...NEEDS_A_PERSON, "Retrying"].includes(progress.reason ?? "");
  if (conditionOf(object, "Installed")?.status !== "True")
    return heldInstall(subject, "cannot be installed") ?? byConditions(subject, "Installed");

  const namespace = textAt(object, "spec", "namespace") ?? "";
  const upgrade = heldInstall(subject, "cannot be upgraded");
  if (!cluster.knows(KIND.deployment, namespace))
    return servingBehind(actually(ref, "unknown", "is applied, but its Deployments were not read"), upgrade);
  const deployments = cluster
    .list(KIND.deployment, namespace)
    .filter(({ metadata }) => metadata.labels?.["olm.operatorframework.io/owner-name"] === ref.name)
    .map((deployment) => assessServer(subjectOf(deployment, cluster)));
  const broken = worstTrouble(deployments);
  if (broken) return because(actually(ref, "progressing", "is applied", { wasReady: broken.wasReady }), broken);
  if (!deployments.length)
    return servingBehind(actually(ref, "unknown", "is applied, but no Deployment carries its name"), upgrade);
  if (!isHeld) return byConditions(subject, "Installed");
  const notice = explained("it serves, but its latest change is not rolled out", conditionText(ref, progress));
  return servingBehind(actually(ref, "ready", "is installed", { notice }), upgrade);
};

function heldInstall(subject: Subject, clause: string): Actual | undefined {
  const held = whyHeld(subject, clause);
  const mayRecover = conditionOf(subject.object, "Progressing")?.reason === "Retrying";
  return held?.stuck ? { ...held, stuck: { ...held.stuck, mayRecover } } : held;
}

function whyHeld(subject: Subject, clause: string): Actual | undefined {
  const progress = conditionOf(subject.object, "Progressing");
  const isBlocked = NEEDS_A_PERSON.includes(progress?.reason ?? "");
  if (!progress || (!isBlocked && progress.reason !== "Retrying")) return undefined;
  const own = unmet(subject, progress, clause, "failed");
  const message = progress.message ?? "";
  const hasLasted = isBlocked || outlasts(subject, progress.changedAt, PATIENCE.startUp);
  if (/CustomResourceDefinition .* already exists/.test(message)) {
    const advice = say`A CRD is left from another install. Deleting it would delete all of its resources, so back them up first.`;
    return stuckIf(hasLasted, { ...own, remedy: { ...own.remedy, advice } }, "leftover-crds");
  }
  if (/no bundles found|has a dependency declared/.test(message)) return stuckIf(hasLasted, own, "resolution-failed");
  return isBlocked ? stuck(own, "extension-blocked") : stuckIf(hasLasted, own, "extension-blocked", true);
}
