import type { Ref, Source } from "./ref";

/**
 * `replace`: deleted and made anew. `prune`: deleted because it left its unit. `delete`: deleted with its unit, or
 * with what holds it. `orphan`: it stays on the cluster, and its unit no longer applies it.
 */
export const RESOURCE_ACTIONS = ["create", "update", "replace", "prune", "delete", "orphan"] as const;

export type ResourceAction = (typeof RESOURCE_ACTIONS)[number];

export interface PlannedResource {
  ref: Ref;
  action: ResourceAction;
  /** A clause: the protection that keeps an orphan, the reason for a replacement, or what a deletion turns on. */
  why?: string;
  /** The Namespace, CRD or owner whose deletion takes it along. */
  with?: Ref;
  /** The unit that applies it from now on, if that is another one. */
  movesTo?: Ref;
  /** The unit that applied it until now, if that was another one. */
  movesFrom?: Ref;
  /** Its deletion destroys data. */
  holdsData?: boolean;
  /** Its deletion turns on a race, an approval, or something that was not read. */
  uncertain?: boolean;
  source?: Source;
}

/** Waves are listed in the order in which they run. */
export interface PlannedWave {
  phase: string;
  wave: number;
  label: string;
  resources: PlannedResource[];
}

export interface PlannedUnit {
  ref: Ref;
  parent?: Ref;
  /**
   * `idle`: it starts no sync, though some of its resources have left Git. `reinstall`: all that it holds is deleted,
   * then applied again. `blocked`: it does not render. `orphan`: it has left Git, and nothing deletes it.
   */
  action: "create" | "sync" | "idle" | "reinstall" | "blocked" | "delete" | "orphan";
  /** Nothing happens until a person syncs or resumes it. */
  manual?: boolean;
  /** Why its part of the plan may be incomplete, as a clause. */
  unread?: string;
  waves: PlannedWave[];
}

/** What a merge or a teardown does to a converged cluster. Whatever is not listed stays as it is. */
export interface ChangePlan {
  when: "change" | "teardown";
  /** Parents come before their children. */
  units: PlannedUnit[];
  /** How many other units or roots were not read, and take their contents from files that may have changed. */
  unread: number;
}
