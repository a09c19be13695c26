import type { Resource, Unit } from "./unit";

/** The order that a fault calls for, to be put in the controller's own words. */
export interface OrderProblem {
  /** The gate opens too soon, nothing orders the two, the dry run comes first, or each waits for the other. */
  fault: "leak" | "no-order" | "dry-run" | "cycle";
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
