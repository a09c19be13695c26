import type { ChangePlan } from "@/lib/model/change-plan";
import type { KubeObject } from "@/lib/model/kube";
import type { Departure, Disposal, RemovalPlace } from "@/lib/model/lifecycle";
import type { Live } from "@/lib/model/live";
import type { Ref } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import type { FieldChange } from "@/lib/kube/immutable-fields";
import type { Side } from "./sides";

/** The two revisions, and the cluster that has converged at the first, as far as it was read. */
export interface Revisions {
  when: ChangePlan["when"];
  before: Side;
  after: Side;
  live: Live;
  /** A unit as the cluster lists it, for one whose source was not read. */
  inventoried(unit: Unit): Unit | undefined;
}

/** A resource of the new revision that a sync writes. */
export interface Edit {
  resource: Resource;
  /** The same object in the old revision, in whichever unit. */
  old?: Resource;
  action: "create" | "update" | "replace";
  /** The setting that has it replaced. */
  replacedBy?: string;
  /** What the API server refuses of an update. */
  immutable: FieldChange[];
}

/** A unit of the new revision that differs from the old one. */
export interface UnitChange {
  unit: Unit;
  old?: Unit;
  edits: Edit[];
  /** What the old unit held and this one does not. */
  left: Resource[];
  reinstall?: { why: string; isGuess?: boolean };
  /** Why what it holds now is not known in full, as a clause. */
  unread?: string;
}

/** One act that deletes objects. */
export interface Sweep {
  /** The deletion that sets it off. */
  from?: Removal;
  /** `hand`: whatever applied a root. `holder`: `from` is a Namespace, a CRD or an owner. */
  by: Departure | "hand" | "holder" | Edit;
  /** `from` is gone only once all of these are. */
  isAwaited: boolean;
}

export interface Trigger extends Pick<Disposal, "heldBy" | "doubt"> {
  sweep: Sweep;
  place: RemovalPlace;
  /** It spares the object if the unit that now holds it happens to apply it first. */
  isRace?: boolean;
}

/** An object that is deleted. */
export interface Removal {
  ref: Ref;
  /** Absent for an object that only the cluster knows. */
  resource?: Resource;
  /** The manifest, else the live object. */
  object?: KubeObject;
  /** Any one deletes it. The surest comes first. */
  triggers: [Trigger, ...Trigger[]];
  /** The same object in the new revision. */
  wanted?: Resource;
}

/** A resource that its unit lets go of, and does not delete. */
export interface Orphan extends Disposal {
  departure: Departure;
}

export interface Removals {
  /** By ref key, each after the one that sets it off. */
  removals: ReadonlyMap<string, Removal>;
  orphans: readonly Orphan[];
  /** Deleted or reinstalled units that take along what was not read. */
  unreadSweeps: readonly (Sweep & { by: Departure })[];
}

/** What a merge or a teardown does, before it is judged. */
export interface Change extends Revisions, Removals {
  /** Parents first. */
  changed: readonly UnitChange[];
  edits: ReadonlyMap<Resource, Edit>;
}

export const isDeparture = (by: Sweep["by"]): by is Departure => typeof by === "object" && "cause" in by;

/** The deletions that lead to this one, the first of them first and itself last. */
export function chainOf(removal: Removal): [Removal, ...Removal[]] {
  const chain: [Removal, ...Removal[]] = [removal];
  for (let link = removal.triggers[0].sweep.from; link; link = link.triggers[0].sweep.from) chain.unshift(link);
  return chain;
}

/** What a deletion turns on, anywhere along its chain. */
export function reservationOf(removal: Removal | undefined): Pick<Trigger, "heldBy" | "doubt"> {
  const triggers = removal ? chainOf(removal).map(({ triggers: [first] }) => first) : [];
  return {
    heldBy: triggers.find(({ heldBy }) => heldBy)?.heldBy,
    doubt: triggers.find(({ doubt }) => doubt)?.doubt,
  };
}

/** Whether luck can still save it, or what takes it along. */
export const turnsOnRace = (removal: Removal) =>
  chainOf(removal).some(({ triggers }) => triggers.every(({ isRace }) => isRace));
