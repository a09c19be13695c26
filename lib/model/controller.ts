import type { Estate } from "./estate";
import type { Believed, Remedy } from "./health";
import type { Live } from "./live";
import type { Message } from "./message";
import type { Ref } from "./ref";
import type { Steps } from "@/lib/base/steps";
import type { ControllerName, Resource, SyncState, Unit } from "./unit";

/** The order that a fault calls for, to be put in the controller's own words. */
export interface OrderProblem {
  rule: "leaky-gate" | "unordered" | "dry-run-blocked" | "deadlock";
  consumer: Resource;
  provider: Resource;
  /** The unit that the need holds up. Default: the consumer's. */
  stopped?: Unit;
  /** For a leak: the resource whose check lets the gate open. The provider, or a unit around it. */
  weakLink?: Resource;
  /** The provider only has to exist, so nothing needs to wait for its health. */
  existenceSuffices?: boolean;
  /** The provider's unit needs something of the consumer's, so putting it first would only turn the fault round. */
  isMutual?: boolean;
}

/** All that the analysis knows of one GitOps controller. */
export interface Controller {
  readonly name: ControllerName;
  /** "Argo CD". */
  readonly title: string;
  /** Its units, from Git and from the clusters, not yet linked. Reads specs and inventories, never other status. */
  units(estate: Estate): Steps<Unit[]>;
  syncState(unit: Unit, live: Live): SyncState;
  /** What the gate after this resource of one of its units sees. */
  believed(resource: Resource, live: Live, estate: Estate): Believed;
  /** The workloads that must run for this unit to sync at all. */
  workloads(unit: Unit, live: Live, estate: Estate): Ref[];
  /** What to change in Git. */
  orderAdvice(problem: OrderProblem): Message;
  /** How to get a unit going again once the cause is gone. */
  resumeAdvice(unit: Unit, sync: SyncState): Remedy | undefined;
}
