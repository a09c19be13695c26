import type { HealthCheck } from "./health";
import type { KubeObject } from "./kube";
import type { Message } from "./message";
import type { KindKey, Ref, Source } from "./ref";
import type { RenderFailure, UnreadPart } from "./rendering";

export type ControllerName = "argocd" | "flux";

/** One object that a unit applies, in one phase. */
export interface Resource {
  /** With the namespace and cluster that it will get. */
  readonly ref: Ref;
  readonly kind: KindKey;
  readonly version: string;
  /** What Git wants, else what is live. Absent when only the controller's inventory names it. */
  readonly object?: KubeObject;
  readonly source?: Source;
  readonly chart?: string;
  readonly unit: Unit;
  readonly wave: Wave;
  /** Inside one step, lower ranks are applied first. Equal ranks have no order. */
  readonly rank: number;
  readonly hook?: boolean;
  /** The controller tries it even when its kind is not served at the dry run. */
  readonly skipsDryRun?: boolean;
  /** What the gate after its wave, and its unit's own health, ask of it. */
  readonly check: HealthCheck;
  /** Left out of its unit's health, though a gate inside the unit still waits for it. */
  readonly outsideUnitHealth?: boolean;
  /** The controller makes it from a setting, as with `CreateNamespace=true`; no manifest holds it. */
  readonly implicit?: boolean;
  /** The wave that its annotation asked for, when the controller moves it forward. */
  readonly hoistedFrom?: { phase: string; wave: number };
  /** It stands for a part of an unread source, as the catalog describes it. */
  readonly inferred?: Inferred;
  /** The controller's translation that this is a linked copy of. It lasts when only the units around it change. */
  readonly origin?: Resource;
  /** The unit that this object defines, never an ancestor. It is the one field that a later structure may set anew. */
  child?: Unit;
}

export interface Inferred {
  /** The id of a catalog entry. */
  operator: string;
  /** `resource`: a custom resource that the source holds, such as a Certificate for its webhook. */
  part: "crds" | "operator" | "resource";
  from: UnreadPart;
  /** Rests on a name that no verified entry confirms, or on values that could not be read. */
  guess?: boolean;
}

export interface Wave {
  readonly phase: string;
  readonly wave: number;
  /** "Wave 1", "PreSync 0", "CRDs and Namespaces", "Step 2". */
  readonly label: string;
  /**
   * Counts from 0. A step starts once everything in the one before has passed its check. Waves that share a step
   * are applied together, and only `dependsOn` orders the units in them.
   */
  readonly step: number;
  /** The controller applies this wave only after a sync has failed, so it is no part of the order. */
  readonly onlyOnFailure?: boolean;
  /** The manifests' authors choose this wave's number, so `wavegate.yaml` can give it a name and a convention. */
  readonly numberedByAuthor?: boolean;
  readonly resources: Resource[];
}

export interface Retry {
  /** Attempts after the first. `Infinity` is endless. */
  limit: number;
  /** The wait before retry n, from 1, is `min(maxMs, baseMs * factor ** n)`. */
  baseMs: number;
  factor: number;
  maxMs: number;
  /** A failed dry run is retried without limit, whatever `limit` says, as for a HelmRelease. */
  dryRunIsEndless?: boolean;
  /** What a lost race costs, as a sentence in the controller's words. */
  cost: string;
}

export interface Dependency {
  ref: Ref;
  /** The test replaces the dependency's own readiness, and proves this much instead. */
  check?: HealthCheck;
  /** The dependency's status at its old revision passes, so an upgrade is not ordered. `why` is a clause. */
  passesOldRevision?: { why: string; cure: string };
  /** Its name holds a variable whose value Wavegate was not given. */
  isNameUnknown?: boolean;
  /** Set when units are linked. */
  unit?: Unit;
}

/** A setting that has no effect where or as it is written. */
export interface InertSetting {
  subject: Ref;
  /** Tells it from others on the same subject. */
  reason: string;
  message: Message;
  advice: Message;
  /** Something else does what it was meant to do, as far as can be seen. */
  harmless?: boolean;
  source?: Source;
}

/** Where a unit's manifests were read. */
export interface UnitRepository {
  url?: string;
  revision?: string;
  newerRevision?: string;
  /** The working folder is a clone of it, so a Source that names no repository is in it. */
  isWorkingFolder?: boolean;
}

/** What a controller syncs as one piece. Argo CD and Flux both translate into it. */
export interface Unit {
  readonly id: string;
  readonly ref: Ref;
  readonly controller: ControllerName;
  readonly definition: KubeObject;
  readonly source?: Source;
  /** The destination. */
  readonly cluster: string;
  readonly namespace?: string;
  readonly project?: string;
  /** Its contents come from Git, from the controller's own inventory, or from nowhere. */
  readonly contents: "git" | "inventory" | "unread";
  readonly repository?: UnitRepository;
  readonly waves: Wave[];
  /**
   * `unit`: kinds are looked up once, before the first wave. `step`: each step is dry-run on the server, all or
   * nothing, so namespaces and webhooks count too.
   */
  readonly dryRun: "unit" | "step";
  /** A kind whose CRD is among the unit's own manifests is spared the dry run, whatever their waves. */
  readonly ownCrdsSkipDryRun?: boolean;
  /** Unless a check waits for one of the unit's own CRDs, the next step may start before that CRD is served. */
  readonly outrunsOwnCrds?: boolean;
  /** A part of the unit that was not read may define further units, for any destination. */
  readonly mayHoldUnitsForAnyCluster?: boolean;
  readonly retry: Retry;
  /** It syncs without a person. */
  readonly automated: boolean;
  readonly dependsOn: Dependency[];
  /** Objects that must be ready before it can start: its project, its source, its substitutions, its values. */
  readonly inputs: Ref[];
  /** Objects outside it that it waits for before it counts as done. */
  readonly waitsFor: Ref[];
  /** A missing resource of these kinds keeps the unit from reporting itself healthy. */
  readonly missedWhenAbsent?: (resource: Resource) => boolean;
  /** It does not report itself healthy until one of its resources exists. */
  readonly missingWhileEmpty?: boolean;
  /** The check that a workload in one of its unread parts would get. Default: one that proves readiness. */
  readonly unreadCheck?: HealthCheck;
  /** API groups that its chart asks the cluster about, leaving resources out where they are absent. */
  readonly probedApis?: readonly string[];
  /** A retry skips what is already in sync, and so walks past a resource that failed its check. */
  readonly retrySkipsSynced?: boolean;
  /** Nothing defines it: it stands for whatever applies a root's Applications. */
  readonly assumed?: boolean;
  readonly inertSettings: InertSetting[];
  readonly unread: UnreadPart[];
  readonly failures: RenderFailure[];
  /** What it names outside its tenant's bounds. These are no resources of it, and nothing reads them. */
  readonly leftOut?: readonly Ref[];
  /** Its tenant may create no CRD, so what was not read of it brings no API. */
  readonly bringsNoApis?: boolean;
  /** Itself, as a resource of its parent. Set when units are linked. */
  self?: Resource;
}

/** What happened to one resource in the latest attempt. */
export interface SyncResult {
  /** `refused`: the dry run or the apply failed. `waiting`: applied, and its gate has not passed it yet. */
  outcome: "refused" | "applied" | "waiting" | "passed" | "failed";
  message?: string;
  /** It was refused before anything in its unit was applied. */
  atDryRun?: boolean;
  /** The known failure, by its id, that the controller's status shows here without an error. */
  knownAs?: string;
  /** Whether the apply changed it. Absent when the controller does not say. */
  changed?: boolean;
}

/** A unit's latest sync, as its controller reports it. */
export interface SyncState {
  /** `blocked`: it cannot start. `retrying`: it failed and will try again. `failed`: it has given up. */
  phase: "never" | "blocked" | "running" | "retrying" | "succeeded" | "failed" | "suspended" | "unknown";
  message?: string;
  startedAt?: number;
  finishedAt?: number;
  /** From 1. */
  attempt?: number;
  /** `Infinity` is endless. */
  retriesLeft?: number;
  revision?: string;
  /** A newer commit that must wait until this sync ends. */
  queuedRevision?: string;
  /** It applies only some of the resources, as when it repairs drift. */
  isPartial?: boolean;
  /** The unit has changed since, and is yet to be synced. */
  isBehind?: boolean;
  /** The dependency or source that keeps it from starting. */
  blockedBy?: Ref;
  /** That source will not try again until its spec changes. */
  blockerHasGivenUp?: true;
  /** The known failure, by its id, that holds the whole sync without an error. */
  knownAs?: string;
  results: ReadonlyMap<Resource, SyncResult>;
}

export function resourcesOf(unit: Unit): Resource[] {
  // `flatMap` is ten times slower, and this is called for every unit by nearly every step.
  return ([] as Resource[]).concat(...unit.waves.map((wave) => wave.resources));
}

export function waveId(wave: Pick<Wave, "phase" | "wave">): string {
  return `${wave.phase}:${wave.wave}`;
}
