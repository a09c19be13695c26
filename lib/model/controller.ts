import type { KnownCluster } from "./config";
import type { Estate } from "./estate";
import type { Believed, Remedy, ReportedStatus } from "./health";
import type { Lifecycle } from "./lifecycle";
import type { Live } from "./live";
import type { Message } from "./message";
import type { OrderProblem } from "./order-problem";
import type { KindKey, Ref } from "./ref";
import type { KubeObject } from "./kube";
import type { UnreadPart } from "./rendering";
import type { ReportHead } from "./report";
import type { Simulation } from "./simulation";
import type { ControllerName, Resource, SyncState, Unit } from "./unit";

/** How to recognise a controller's own installation among manifests and live objects. */
export interface Footprint {
  /** Matches the names of the workloads that apply manifests. */
  applierName: RegExp;
  /** Matches the images whose tag tells the controller's version. */
  image: RegExp;
  /** The Helm charts that install the controller. */
  charts: readonly string[];
  ownsGroup(apiGroup: string): boolean;
}

/** A controller's own terms, for sentences about its units. */
export interface ControllerWords {
  /** What a unit is doing while it is applied: "syncing wave 2", "reconciling". */
  atWork(currentWave?: string): string;
  /** The predicate for a check that succeeds: "calls X Healthy", "passes X". */
  passes(what: Message): Message;
  /** Why a weak check lets many units start early, as a clause. */
  passesTooSoon(weakLink: Resource): Message;
}

/** What translating one unit may look up in the rest of the estate. */
export interface TranslationLookups {
  live: Live;
  isClusterScoped(kind: KindKey): boolean;
}

/** All else that a translation reads, but for the settings: the unit's live object, and plain data. */
export interface TranslationInputs {
  object: KubeObject | undefined;
  data: unknown;
}

/** Spares translating a unit again while its inputs and lookups stay the same. The unit must not be changed after. */
export interface TranslationCache {
  unit(
    id: string,
    inputs: TranslationInputs,
    lookups: TranslationLookups,
    translate: (lookups: TranslationLookups) => Unit,
  ): Unit;
}

export interface Destination {
  cluster: string;
  namespace?: string;
}

/** What a controller says of the deletions in and of one unit. */
export interface Removals {
  /** Objects that have left its source, and that it still lists. */
  pruned: Ref[];
  /** Whether deleting the unit leaves this resource in place. */
  outlives(resource: Resource): boolean;
  /** The known failure, by its id, that would hold the unit's own deletion. */
  knownAs?: string;
}

/** The settings by which a unit waits, by their names: each a value or a list, in words that compare. */
export type OrderSettings = Record<string, string | string[]>;

/** A unit, as a mark on one of its objects names it. */
export type UnitMark = Pick<Ref, "kind" | "namespace" | "name">;

/** All that the analysis knows of one GitOps controller. */
export interface Controller {
  readonly name: ControllerName;
  /** "Argo CD". */
  readonly title: string;
  readonly words: ControllerWords;
  readonly footprint: Footprint;
  readonly simulation: Simulation;
  readonly lifecycle: Lifecycle;
  /** The annotation that asks the controller to look at an object again. It says nothing of the object itself. */
  readonly refreshAnnotation: string;
  /** Whether one health check setting covers everything in a unit, or one kind in every unit. */
  readonly checksAreSetPer: "unit" | "kind";
  /** A new start time is a new sync. Otherwise the controller makes attempt after attempt at one revision. */
  readonly hasSyncOperations: boolean;
  /** The kinds of object that define its units. */
  readonly unitKinds: readonly KindKey[];
  /** The reasons of the inert settings that are health checks which never run. */
  readonly inertCheckReasons?: readonly string[];
  orderSettings?(definition: KubeObject, ref: Ref): OrderSettings;
  /** Where a unit's resources go. `holder` is the cluster that the unit's own object lives in. */
  destinationOf(definition: KubeObject, known: readonly KnownCluster[], holder: string): Destination;
  /** What a unit's live object says that it has applied, or waits for. */
  namedObjects(definition: KubeObject): Pick<Ref, "group" | "kind" | "namespace">[];
  /** Its units, from Git and from the clusters, not yet linked. Reads specs and inventories, never other status. */
  units(estate: Estate, cache?: TranslationCache): Unit[];
  /** Where the resources of an unread part would go in one of its units. */
  placeUnread(unit: Unit, part: UnreadPart): Pick<Resource, "wave" | "skipsDryRun"> | undefined;
  /** The parts of a live object's status that `units` reads. A change in them is a change of structure. */
  structuralStatus(object: KubeObject): unknown;
  /** What a report says of the installation, when some unit is this controller's. */
  reportHead?(estate: Estate): Partial<ReportHead>;
  /** The project that a unit's object names, if the controller has projects. */
  projectOf?(object: KubeObject): string | undefined;
  /** The unit in the controller's own web pages, where their address is known. */
  webAddress?(unit: Unit, estate: Estate): string | undefined;
  syncState(unit: Unit, live: Live): SyncState;
  /** The controller's own words for the live object of one of its units. */
  reportedStatus(object: KubeObject, unit: Unit, sync: SyncState, live: Live): ReportedStatus | undefined;
  /** What the gate after this resource of one of its units sees. */
  believed(resource: Resource, live: Live, estate: Estate): Believed;
  /** The workloads that must run for this unit to sync at all. */
  workloads(unit: Unit, live: Live, estate: Estate): Ref[];
  /**
   * Whether an attempt still waits for this resource once a neighbour in its wave has been refused, and so cannot be
   * retried meanwhile. `onlyFrom` names the first release that does, if the one in use is not known.
   */
  awaitsAfterRefusal?(resource: Resource, estate: Estate): { onlyFrom?: string } | undefined;
  /** What to change in Git. */
  orderAdvice(problem: OrderProblem): Message;
  /** How to get a unit going again. While the cause remains, it holds no command that would only fail again. */
  resumeAdvice(unit: Unit, sync: SyncState, causeRemains?: boolean): Remedy | undefined;
  /** The command that ends a running sync, where a new commit does not. */
  stopCommand?(unit: Unit): Message | undefined;
  removals(unit: Unit, live: Live): Removals;
  /** The units whose mark an object bears, for a controller that stops listing what it prunes. */
  marksOn?(object: KubeObject): UnitMark[];
}
