import type { Message } from "./message";
import type { Ref, Source } from "./ref";

export type Health = "Healthy" | "Progressing" | "Degraded" | "Suspended" | "Missing" | "Unknown";

/**
 * What passing a check proves on a fresh cluster.
 * - `nothing`: it can pass as soon as the object exists.
 * - `readiness`: the object is ready. For a unit: its sync finished, and everything in it passed its own check.
 * - `applied` (units only): its sync finished; the health of its last wave is not read.
 * - `health` (units only): it reports itself healthy, which it can do before its sync has finished.
 */
export type Proof = "nothing" | "applied" | "health" | "readiness" | "unknown";

/** The check that a controller applies to an object before it goes on. */
export interface HealthCheck {
  origin: "none" | "built-in" | "custom";
  /** A short name, for a table cell: "no check", "built-in Lua", "argocd-cm: *.crossplane.io/*". */
  label: string;
  proves: Proof;
  /** Why the check proves so little, as a clause: "it reads only the Subscription, never the operator behind it". */
  weakness?: string;
  /** The status left by the previous spec passes the check, so the gate leaks on an upgrade. */
  passesStaleStatus?: boolean;
  /** The check proves no readiness, but does not pass until what the object refers to is there. */
  awaitsReferences?: boolean;
  /** The check cannot load or run, so nothing passes it. */
  broken?: boolean;
  /** The object that carries a custom check. */
  carrier?: Ref;
  source?: Source;
}

export const NO_CHECK: HealthCheck = {
  origin: "none",
  label: "no check",
  proves: "nothing",
  weakness: "its kind has no health check, so it passes as soon as it exists",
};

/** The health that the GitOps controller sees. */
export interface Believed<Text = Message> {
  health: Health | "NoCheck";
  /** `reported` by the controller, from running the user's `script`, from what is known of a `built-in` check. */
  basis: "reported" | "script" | "built-in" | "no-check" | "unknown";
  /** The label of the check that gave this health. */
  check: string;
  message?: Text;
}

export type Readiness = "ready" | "progressing" | "failed" | "absent" | "unknown";

/** One link in the chain from an object down to the root cause of its state. */
export interface Evidence<Text = Message> {
  ref: Ref;
  state: Readiness;
  /** "0 of 1 available", "ImagePullBackOff: Back-off pulling image". */
  summary: Text;
  since?: number;
  events?: { reason: string; message: Text; count?: number; at?: number }[];
}

export interface Remedy<Text = Message> {
  advice: Text;
  /** Every name in the command is quoted for a POSIX shell. */
  command?: Text;
  /** What the command destroys, if anything. */
  destroys?: Text;
}

/** Whether an object can do its job now. */
export interface Actual<Text = Message> {
  state: Readiness;
  /** A clause about the root cause that fits after "but": "Pod web-5d9f cannot pull its image". */
  summary: Text;
  /** When the object entered this state, if timestamps tell. */
  since?: number;
  /** The object is not ready now, but a log or a condition shows that it was before. */
  wasReady?: boolean;
  /** When the object first became ready, if a bounded log tells. */
  firstReadyAt?: number;
  /**
   * An install that has stopped or, if the object is ready, an upgrade that has since `since`. A `guess` rests on a
   * link that nothing confirms. With `mayRecover`, the installer keeps trying.
   */
  stuck?: { reason: string; guess?: boolean; mayRecover?: boolean; since?: number };
  /** It is being deleted, and nothing is left that would clear its finalizer. */
  abandoned?: boolean;
  /** The chain from the object down. The last step that is not ready is the root cause. */
  evidence: Evidence<Text>[];
  remedy?: Remedy<Text>;
  /** The object serves, but not yet at its newest spec. */
  updating?: boolean;
  /** The object serves, though a part of it has failed. `notice` says how. */
  impaired?: { reason: "rollout-failed" | "pods-failing" | "degraded"; since?: number };
  /** What is worth knowing of an object that serves: "an upgrade waits for approval". */
  notice?: Text;
}

/** What a controller's words for a unit amount to. */
export type Meaning = "failed" | "missing" | "unknown" | "moving" | "paused" | "out-of-sync" | "well";

/** What a controller itself says of one of its units. */
export interface ReportedStatus {
  /** "Degraded", "Not Ready". */
  health: string;
  /** "OutOfSync", "BuildFailed". */
  sync?: string;
  /** An error that stands beside both: "SyncError". */
  error?: string;
  means: Meaning;
  message?: string;
  since?: number;
  /** Why these words are not yet about the unit's newest spec or revision, as a clause: "has a refresh pending". */
  lag?: string;
  /** The revision that these words are about. */
  revision?: string;
  /** The object that fetches the unit's manifests. */
  source?: Ref;
  /** The controller watches the unit's resources, so `well` also says that none is missing now. */
  seesDrift?: boolean;
  /** Why these words are only a passing spell of a unit that is well, as a sentence. */
  routine?: string;
}

/** A custom health check that cannot load or run, or whose choice is left to chance. */
export interface HealthCheckProblem {
  severity: "error" | "warning";
  /** A key that tells this problem from others on the same subject. */
  reason: string;
  subject: Ref;
  source?: Source;
  message: Message;
  advice: Message;
}
