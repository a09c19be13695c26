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

export function stuck(actual: Actual, reason: StuckReason, guess = false): Actual {
  return { ...actual, state: "failed", stuck: guess ? { reason, guess } : { reason } };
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
