import type { Actual, Remedy } from "@/lib/model/health";
import { say, type Message } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";
import { kubectlOn } from "../commands";

type StuckReason =
  | "install-plan-unapproved"
  | "install-plan-missing"
  | "install-plan-failed"
  | "bundle-unpack-failed"
  | "no-operator-group"
  | "too-many-operator-groups"
  | "catalog-unhealthy"
  | "resolution-failed"
  | "leftover-crds"
  | "csv-missing"
  | "csv-pending"
  | "csv-failed"
  | "second-stage-missing"
  | "install-not-started"
  | "extension-blocked";

/** OLM goes on trying in these, and gets through by itself once the cause is gone. */
const RETRIED: readonly StuckReason[] = [
  "catalog-unhealthy",
  "resolution-failed",
  "csv-pending",
  "csv-failed",
  "second-stage-missing",
  "install-not-started",
];

export function stuck(actual: Actual, reason: StuckReason, guess = false): Actual {
  const mayRecover = RETRIED.includes(reason);
  return { ...actual, state: "failed", stuck: { reason, ...(guess && { guess }), ...(mayRecover && { mayRecover }) } };
}

const MIGRATE_FIRST: Remedy = {
  advice: say`Make the CRD's objects fit the new schema, and take dropped versions out of its status.storedVersions once they are rewritten. Then let OLM try again: a failed InstallPlan has to be deleted. Do not delete the CRD: its objects would go too.`,
};

/** An operator that serves at its old version, with the failure of its upgrade if there is one. */
export function servingBehind(serving: Actual, upgrade: Actual | undefined): Actual {
  if (!upgrade?.stuck) return serving;
  return {
    ...serving,
    stuck: { ...upgrade.stuck, since: upgrade.since },
    notice: say`the old version ${serving.state === "ready" ? "still serves" : "is still installed"}, but ${upgrade.summary}`,
    evidence: [...serving.evidence, ...upgrade.evidence.filter(({ state }) => state !== "ready")],
    // The way out of a failed first install may be to delete a CRD. Here its objects are in use.
    remedy: upgrade.stuck.reason === "leftover-crds" ? MIGRATE_FIRST : upgrade.remedy,
  };
}

/** Until a spell has lasted, the same signs are an ordinary step of an install. */
export function stuckIf(hasLasted: boolean, actual: Actual, reason: StuckReason, guess = false): Actual {
  return hasLasted ? stuck(actual, reason, guess) : { ...actual, state: "progressing" };
}

export function recreateSubscription(ref: Ref, why: Message): Remedy {
  return {
    advice: say`${why} Delete the Subscription, and sync or apply it again.`,
    command: kubectlOn("delete", ref),
    destroys: say`The Subscription alone. CRDs and custom resources stay.`,
  };
}
