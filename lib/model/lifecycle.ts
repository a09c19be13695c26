import type { Estate } from "./estate";
import type { SettingChange } from "./fix";
import type { KubeObject } from "./kube";
import type { Live } from "./live";
import type { Message } from "./message";
import type { Ref } from "./ref";
import type { Resource, Unit, Wave } from "./unit";

/** Resources that a unit lets go of at one time. */
export interface Departure {
  /** `prune`: they left its manifests. `cascade`: the unit itself is deleted. `reinstall`: it starts afresh. */
  cause: "prune" | "cascade" | "reinstall";
  /** The unit as it was. */
  unit: Unit;
  /** The unit in the new revision, unless it is deleted. */
  next?: Unit;
  resources: readonly Resource[];
  /** Why a prune may also take all that an unread source holds, as a clause. */
  renamed?: string;
}

/** A step starts once all that the one before deleted is gone. */
export type RemovalPlace = Pick<Wave, "phase" | "wave" | "label" | "step">;

/** What becomes of one departing resource. The texts are clauses. */
export interface Disposal {
  resource: Resource;
  place: RemovalPlace;
  /** Why it stays. Absent: it is deleted. */
  keptBy?: string;
  /** The deletion waits for a person. */
  heldBy?: string;
  /** The deletion may not happen. */
  doubt?: string;
  /** It is spared if another unit of this controller has applied it first. */
  yieldsToNewOwner?: boolean;
}

/** The finalizer that keeps a unit's own object until its resources have been dealt with. */
export interface UnitFinalizer {
  name: string;
  /** The unit is gone only once its resources are. */
  awaitsResources: boolean;
  /** Matches the name of the workload that clears it. Absent: Kubernetes does. */
  clearedBy?: RegExp;
  /** Objects without which it cannot be cleared. One that carries the same finalizer waits for the unit. */
  needs: Ref[];
}

/** How a controller writes one resource. */
export interface Applying {
  /** `client` keeps a copy in an annotation, and lets unknown fields be dropped. `server` has them refused. */
  method: "client" | "server" | "other";
  /** The controller has the server work out the difference before it starts a sync. */
  diffsOnServer?: boolean;
  /** Whether an object that exists gets the new manifest. Default: yes. */
  updates?: "no" | "maybe";
  /** The setting that has the object deleted and made anew, and whether only a refusal sets that off. */
  recreates?: { setting: string; when: "every-sync" | "changed" | "refused" };
  /** The user told the controller to leave this field, a JSON pointer, as it is. */
  ignores?(pointer: string): boolean;
}

/** A fault that one setting may cure. */
export type Mendable =
  | { reason: "too-large" | "not-decrypted" | "stale-crd"; resource: Resource }
  | { reason: "reinstall"; unit: Unit; next: Unit }
  | { reason: "goes-first"; finalized: Resource; needed: Resource };

/** How a controller updates, prunes and deletes. */
export interface Lifecycle {
  /** Protections are read from the objects as they were, since a departing one is never applied again. */
  dispose(departure: Departure, live: Live, estate: Estate): Disposal[];
  /** Why a unit's new definition has it uninstalled first, as a clause. */
  reinstalls?(unit: Unit, next: Unit): { why: string; isGuess?: boolean } | undefined;
  /** Why a unit's new definition is likely to give its objects other names or another namespace, as a clause. */
  renames?(unit: Unit, next: Unit): string | undefined;
  finalizerOf(unit: Unit, live: Live): UnitFinalizer | undefined;
  /** A unit applies its manifests before it prunes anything. */
  readonly appliesBeforePruning: boolean;
  applying(resource: Resource): Applying;
  /** Whether the unit decrypts a Secret that SOPS encrypted. `maybe`: something that was not read may. */
  decrypts(unit: Unit, secret: KubeObject): "yes" | "no" | "maybe";
  /** The settings worth trying, none of which deletes anything. The smallest comes first. */
  mend(fault: Mendable): SettingChange[];
  /** What a unit does to a departing resource, as a sentence without its full stop. */
  removalWords(departure: Departure, removed: Message): Message;
  /** The steps that keep what a departure would delete. */
  keepAdvice(departure: Departure, kept: Message): Message;
  /** How to have a resource gone before what it needs for that. */
  removalOrderAdvice(finalized: Ref, needed: Message): Message;
  refusalAdvice(reason: "immutable-field" | "too-large" | "not-decrypted" | "stale-crd", resource: Resource): Message;
}
