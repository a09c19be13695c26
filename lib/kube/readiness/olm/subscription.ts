import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, textAt } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import { inspect } from "../commands";
import { follow, judgeRef } from "../lookup";
import { createdAt, outlasts, PATIENCE, subjectOf, type Assessor, type Subject } from "../subject";
import { because, conditionText, explained, isDown, reported, actually } from "../verdict";
import { catalogTrouble } from "./catalog";
import { assessCsv } from "./csv";
import { assessInstallPlan } from "./install-plan";
import { csvOf, planNameOf, planOf } from "./links";
import { operatorGroupTrouble } from "./operator-groups";
import { resolutionTrouble } from "./resolution";
import { missingSecondStage } from "./second-stage";
import { recreateSubscription, servingBehind, stuck, stuckIf } from "./stuck";
import { unpackTrouble } from "./unpack";

const UPGRADE_BLOCKERS = ["ResolutionFailed", "BundleUnpackFailed", "InstallPlanFailed", "CatalogSourcesUnhealthy"];

/** A Subscription says nothing about readiness itself. It is as ready as the operator that it installed. */
export const assessSubscription: Assessor = (subject) => {
  const found = csvOf(subject.object, subject.cluster);
  if (!found) return beforeCsv(subject);
  const csv = subjectOf(found, subject.cluster);
  const told = judgeRef(csv.ref, csv.cluster, assessCsv);
  const operator = told.state === "ready" ? (missingSecondStage(subject, csv, told.since) ?? told) : told;
  const plan = planActual(subject);
  if (operator.state === "ready") {
    if (operator.stuck) return through(subject, operator);
    const serving = { ...through(subject, operator), ...pendingUpgrade(subject, plan) };
    return servingBehind(serving, failedUpgrade(subject, plan));
  }
  if (!operator.wasReady) {
    // OLM creates the CSV first, so a plan that fails later leaves it Pending.
    const blocker = operatorGroupTrouble(subject) ?? (plan?.stuck && through(subject, plan));
    if (blocker) return blocker;
  }
  return through(subject, operator, plan?.state === "ready" ? plan : undefined);
};

/** The state of a later link of the chain, as the Subscription's own. */
function through({ object, ref }: Subject, link: Actual, passed?: Actual): Actual {
  const summary = reported(ref, textAt(object, "status", "state") || "no state yet");
  const state = link.state === "absent" ? "progressing" : link.state;
  const step = { ref, state: state === "failed" ? ("progressing" as const) : state, summary };
  return { ...link, state, evidence: [step, ...(passed?.evidence ?? []), ...link.evidence] };
}

function planActual({ object, ref, cluster }: Subject): Actual | undefined {
  const name = planNameOf(object);
  return name ? follow(cluster, KIND.installPlan, ref.namespace, name, assessInstallPlan) : undefined;
}

/** An upgrade that waits for approval is somebody's choice. One that OLM has tried and failed at is not. */
function failedUpgrade(subject: Subject, plan: Actual | undefined): Actual | undefined {
  const { object } = subject;
  const isUpgrading = textAt(object, "status", "currentCSV") !== textAt(object, "status", "installedCSV");
  if (isUpgrading && plan?.stuck) return plan.stuck.reason === "install-plan-unapproved" ? undefined : plan;
  const holds = (type: string) => conditionOf(object, type)?.status === "True";
  if (isUpgrading && holds("InstallPlanFailed")) return byPlanConditions(subject);
  if (holds("BundleUnpackFailed")) return unpackTrouble(subject);
  const unresolved = holds("ResolutionFailed") ? resolutionTrouble(subject) : undefined;
  // Nothing shows that there is a newer version to resolve.
  return unresolved?.stuck && { ...unresolved, stuck: { ...unresolved.stuck, guess: true } };
}

/** Whatever holds up the next version leaves the installed one ready. */
function pendingUpgrade({ object, ref }: Subject, plan: Actual | undefined): Pick<Actual, "notice" | "remedy"> {
  const target = textAt(object, "status", "currentCSV");
  const installed = textAt(object, "status", "installedCSV");
  if (target && installed && target !== installed) {
    const upgrade: Message = say`an upgrade to ${reported(ref, target)}`;
    if (plan?.stuck?.reason === "install-plan-unapproved")
      return { notice: say`${upgrade} waits for approval`, remedy: plan.remedy };
    return { notice: say`${upgrade} is pending` };
  }
  const blocker = UPGRADE_BLOCKERS.map((type) => conditionOf(object, type)).find((one) => one?.status === "True");
  return blocker ? { notice: explained("it serves, but cannot be upgraded", conditionText(ref, blocker)) } : {};
}

function beforeCsv(subject: Subject): Actual {
  const { object, ref, cluster } = subject;
  const installed = textAt(object, "status", "installedCSV");
  const plan = planActual(subject);
  if (installed && !cluster.knows(KIND.csv, ref.namespace)) {
    const unread = through(subject, follow(cluster, KIND.csv, ref.namespace, installed, assessCsv));
    return servingBehind(unread, failedUpgrade(subject, plan));
  }
  // Once there is a plan, the catalog and the resolver have done their part.
  const suspects = planOf(object, cluster) ? [unpackTrouble] : [catalogTrouble, resolutionTrouble, unpackTrouble];
  const troubles = [operatorGroupTrouble, ...suspects].flatMap((find) => find(subject) ?? []);
  return troubles.find((trouble) => trouble.stuck) ?? troubles[0] ?? byPlan(subject, plan);
}

function byPlan(subject: Subject, plan: Actual | undefined): Actual {
  const { object, ref, cluster } = subject;
  const since = createdAt(subject);
  const lost = conditionOf(object, "InstallPlanMissing");
  if (lost?.status === "True" || plan?.state === "absent") {
    const remedy = recreateSubscription(ref, say`OLM makes no new plan for it.`);
    const own = actually(ref, "failed", "has lost its InstallPlan", { since: lost?.changedAt, remedy });
    // The Subscription can arrive before its new plan does, so OLM's own word is trusted sooner.
    const patience = lost?.status === "True" ? PATIENCE.retry : PATIENCE.unpack;
    return stuckIf(outlasts(subject, lost?.changedAt, patience), own, "install-plan-missing");
  }
  if (plan && isDown(plan)) return through(subject, plan);
  if (plan?.state === "unknown") return byPlanConditions(subject) ?? through(subject, plan);
  if (plan) {
    const csv = follow(cluster, KIND.csv, ref.namespace, textAt(object, "status", "currentCSV") ?? "", assessCsv);
    if (csv.state === "unknown") return through(subject, csv, plan);
    const remedy = recreateSubscription(ref, say`Its plan is complete, so OLM does not create the CSV again.`);
    const own = because(actually(ref, "progressing", "has no CSV", { remedy }), csv);
    const completedAt = conditionOf(planOf(object, cluster) ?? object, "Installed")?.changedAt;
    return stuckIf(outlasts(subject, completedAt, PATIENCE.retry), own, "csv-missing");
  }
  const remedy = inspect(ref, "OLM gives no reason. Check that its catalog operator runs, and read that log.");
  const waiting = actually(ref, "progressing", "has no InstallPlan yet", { since, remedy });
  return stuckIf(outlasts(subject, since, PATIENCE.unpack), waiting, "install-not-started", true);
}

/** What the Subscription repeats of a plan that cannot be read. */
function byPlanConditions({ object, ref }: Subject): Actual | undefined {
  const failure = conditionOf(object, "InstallPlanFailed");
  const pending = conditionOf(object, "InstallPlanPending");
  const remedy = inspect(ref, "Look at the InstallPlan that its status names.");
  if (failure?.status === "True") {
    const clause = explained("has an InstallPlan that failed", conditionText(ref, failure));
    return stuck(actually(ref, "failed", clause, { since: failure.changedAt, remedy }), "install-plan-failed");
  }
  if (pending?.status !== "True") return undefined;
  const details = { since: pending.changedAt, remedy };
  if (pending.reason !== "RequiresApproval") return actually(ref, "progressing", "is being installed", details);
  return stuck(
    actually(ref, "failed", "waits for a person to approve its InstallPlan", details),
    "install-plan-unapproved",
  );
}
