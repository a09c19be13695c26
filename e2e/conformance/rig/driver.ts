import type { KubeObject } from "@/lib/model/kube";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";

/** A unit, as its own status has it. `waiting` is for something outside the controller; `busy` will pass by itself. */
export interface UnitState {
  phase: "busy" | "waiting" | "failing" | "gave-up" | "succeeded";
  /** The objects whose kind it did not find. No request is made for those, so the audit log cannot tell. */
  lackingCrd: string[];
}

export interface Site {
  plane: ControlPlane;
  /** The controller's own. */
  token: string;
  kubeconfig: string;
  folder: string;
  /** The folders of the repositories that it will sync. */
  repositories: string[];
}

export interface Program {
  assertRunning(): void;
  stop(): Promise<void>;
}

/** Runs one real GitOps controller, and reads its status without Wavegate's help. */
export interface Driver {
  /** Repositories can share a controller if they agree in this. */
  settingsOf(repository: string): string;
  /** `withSets` also starts whatever generates units, where that is a program of its own. */
  start(site: Site, options?: { withSets?: boolean }): Promise<Program[]>;
  /** Where the API lists its units. */
  collections: string[];
  /** Does what a Git host's webhook would, to the objects that read the repository. */
  announcePush(plane: ControlPlane, isOfRepository: (object: KubeObject) => boolean): Promise<void>;
  stateOf(unit: KubeObject): UnitState;
  /** No sync is under way, and the last one succeeded. It may have left something that it does not prune. */
  isAtRest(unit: KubeObject): boolean;
  /** The field that keeps the controller from a unit, as a long queue would. */
  pause(unit: KubeObject): { path: string; value: unknown; undo: object };
}

/** None of the user's settings or credentials. */
export function environmentOf({ folder, kubeconfig }: Site, more: Record<string, string> = {}): NodeJS.ProcessEnv {
  const { PATH, NODE_ENV } = process.env;
  return { PATH, NODE_ENV, HOME: folder, TMPDIR: folder, KUBECONFIG: kubeconfig, GOGC: "400", ...more };
}
