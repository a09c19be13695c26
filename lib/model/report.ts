import type { ChangePlan } from "./change-plan";
import type { Connection, Coverage } from "./cluster";
import type { OrderProblem } from "./order-problem";
import type { Finding, Severity, Story } from "./finding";
import type { SettingChange } from "./fix";
import type { Actual, Believed, HealthCheck, ReportedStatus } from "./health";
import type { KubeObject } from "./kube";
import type { Message } from "./message";
import type { KindKey, Ref, Source } from "./ref";
import type { Rendering } from "./rendering";
import type { ControllerName, SyncResult, SyncState, UnitRepository } from "./unit";

/*
 * `Text` is Message inside the analysis, and string once `view` has passed over it.
 * Everything here but the Report's own methods is plain JSON.
 */

export type Role = "crd" | "operator" | "custom-resource" | "other";

export type Verdict = "guaranteed" | "race" | "deadlock" | "unknown";

export type Moment = "start" | "dry-run" | "apply" | "ready";

export interface Gate<Text = Message> {
  /** A gate holds if passing it proves that the providers behind it are ready. */
  verdict: "holds" | "leaks" | "unknown";
  why: Text;
  /** The gate has let a wave through too early, in the sync that is shown. */
  leakingNow?: boolean;
  /** The next wave does not wait for this one as a whole: each unit in it waits for its own dependencies. */
  perDependency?: boolean;
}

/** What must be healthy before a unit calls itself ready. `part` leaves out a workload, an operator or a unit inside it. */
export type Awaits = "contents" | "part" | "nothing" | "unknown";

export type WaveState =
  | "planned" // there is no live state
  | "not-started"
  | "waiting"
  | "passed-not-ready"
  | "ran-ahead"
  | "failed"
  | "done"
  | "unknown";

export interface WaveSummary<Text = Message> {
  id: string;
  phase: string;
  wave: number;
  label: string;
  /** The team's name for the wave, from `wavegate.yaml`. */
  name?: string;
  /** The controller applies this wave only after a sync has failed. */
  onlyOnFailure?: boolean;
  size: number;
  state: WaveState;
  /** How many of the wave's resources were refused or have failed. */
  failed: number;
  /** Whether everything in the wave was applied, was passed by the controller, and is really ready. */
  progress?: { applied: boolean; passed: boolean; ready: boolean };
  /** The boundary after the wave. The last wave has none. */
  gate?: Gate<Text>;
}

/**
 * The states of a unit, worst first. `pending` is not ready or not in sync, while nothing moves and nothing is wrong
 * yet. `ignored` has a live finding that `wavegate.yaml` ignores. `planned` has no live state.
 */
export const UNIT_STATES = [
  "failing",
  "stuck",
  "rollout-failed",
  "warning",
  "deleting",
  "syncing",
  "pending",
  "not-created",
  "waits-for-person",
  "ignored",
  "unknown",
  "planned",
  "ready",
] as const;

export type UnitState = (typeof UNIT_STATES)[number];

/** Whether a unit in this state needs attention, and so has a tile and an alert. */
export const isTroubled = (state: UnitState) => UNIT_STATES.indexOf(state) <= UNIT_STATES.indexOf("warning");

/** The controller's own sync and health status of a unit. */
export interface ReportedSummary extends Pick<
  ReportedStatus,
  "health" | "sync" | "error" | "means" | "lag" | "revision"
> {
  /** The reason, wherever the unit's `state` is better than what the controller says. */
  overruledBecause?: string;
}

export interface Headline<Text = Message> {
  tone: Severity | "ok" | "unknown";
  title: Text;
  detail?: Text;
  story?: string;
  since?: number;
}

export interface SyncSummary<Text = Message> extends Pick<
  SyncState,
  "phase" | "startedAt" | "finishedAt" | "attempt" | "revision" | "queuedRevision" | "isPartial"
> {
  message?: Text;
  retriesLeft?: number | "endless";
}

/**
 * How much of a unit was seen. `read`: all of it, from Git or from the cluster's inventory. `catalog`: the catalog
 * stands in for the rest. `broken`: it does not render. `assumed`: nothing defines it, so it is not counted.
 */
export type Reading = "read" | "catalog" | "unread" | "broken" | "assumed";

/** The units that are neither read nor judged from the catalog were not read. */
export interface UnitCoverage {
  units: number;
  read: number;
  fromCatalog: number;
}

export interface UnitSummary<Text = Message> {
  id: string;
  ref: Ref;
  controller: ControllerName;
  /** The destination. */
  cluster: string;
  namespace?: string;
  /** The other namespaces that its objects go to. */
  otherNamespaces?: string[];
  project?: string;
  labels: Record<string, string>;
  /** The live object, which a unit of the same name may replace. Absent while there is none. */
  instance?: {
    uid?: string;
    createdAt?: number;
    isDeleting?: boolean;
    /** It is in another project by now, and the rest of this summary has yet to follow. */
    hasMoved?: boolean;
  };
  parent?: string;
  /** It generates units for several tenants, and all else here is about the viewer's alone. */
  isPart?: boolean;
  source?: Source;
  contents: "git" | "inventory" | "unread";
  /** Absent in history that an older release recorded. */
  reading?: Reading;
  repository?: UnitRepository;
  /** The unit in its controller's own web pages. */
  webAddress?: string;
  state: UnitState;
  /** While its cluster is lost: the state that it was last seen in. */
  lastSeen?: UnitState;
  /** Absent without a live object. */
  reported?: ReportedSummary;
  /** A few words for a list: "wave 1 started too early". */
  status: Text;
  /** The one-sentence answer. */
  headline: Headline<Text>;
  /** Findings about a change or a teardown count under `rebuild`. */
  counts: Record<"now" | "rebuild", Record<Severity, number>>;
  waves: WaveSummary<Text>[];
  sync?: SyncSummary<Text>;
  /** The operators in other units that this one needs, each with its worst verdict. */
  needs: { unit: string; operator: Ref; verdict: Verdict }[];
  /** The first of operator, CRD and custom resource that it applies itself. */
  role?: Role;
  /** The order that its author wrote, and whether each entry really waits. */
  dependsOn?: { unit: string; gate: Gate<Text> }[];
  /** All that it needs from other units: the ids of their nodes, and the worst verdict. */
  uses?: { unit: string; nodes: string[]; verdict: Verdict }[];
  /** Set while a silence from `wavegate.yaml` covers the unit. */
  silenced?: { reason: string; until: number };
}

export interface NodeReport<Text = Message> {
  /** The id is made of the unit, the phase and the ref. */
  id: string;
  ref: Ref;
  unit: string;
  /** The id of a wave of `unit`. */
  wave: string;
  role: Role;
  source?: Source;
  hook?: boolean;
  /** Where a node that no manifest holds comes from: "made by the operator", "from the catalog". */
  inferred?: string;
  hoistedFrom?: { phase: string; wave: number };
  /** The id of the unit that this node defines. */
  child?: string;
  /** For a unit whose own settings decide that. */
  awaits?: Awaits;
  /** The API groups that this node serves or installs. */
  provides?: string[];
  check: HealthCheck;
  /** `believed` and the next two fields are set only with live state. */
  believed?: Believed<Text>;
  actual?: Actual<Text>;
  result?: Omit<SyncResult, "message"> & { message?: Text };
  /** The node's part in the worst error or warning that names it: with live state, only those about now. */
  mark?: { as: "cause" | "ran-ahead" | "subject"; severity: Severity };
  /** The ids of all findings that name the node. */
  findings: string[];
}

export interface NeedReport<Text = Message> {
  /** `provider` and `consumer` are node ids. */
  provider: string;
  consumer: string;
  /** "crd", "operator", "webhook", "namespace", "secret", "depends-on", "makes" and so on. */
  type: string;
  moment: Moment;
  verdict: Verdict;
  /** What is needed, and how that is known. */
  why: Text;
  confidence: "certain" | "catalog" | "guess";
  /** The consumer went, or waits, while the provider is not ready. */
  brokenNow?: boolean;
  /** For an order that the author wrote: whether it really waits. */
  gate?: Gate<Text>;
}

export interface UnitDetail<Text = Message> {
  unit: UnitSummary<Text>;
  /** The unit's nodes, in the order of their apply. */
  nodes: NodeReport<Text>[];
  /** Providers in other units. */
  outside: NodeReport<Text>[];
  /** The needs of the unit's nodes. A need of something inside a child unit is drawn between the children. */
  needs: NeedReport<Text>[];
  /** The findings whose subject is in this unit or one inside it, or whose cause is in this unit. */
  findings: Finding<Text>[];
  stories: Story<Text>[];
  unresolved: Unresolved[];
}

export interface Unresolved {
  unit?: Ref;
  reason: string;
  /** The flag or setting that would let Wavegate read the source. */
  hint?: string;
  /** What tells the source's contents all the same. */
  standIn?: "catalog" | "inventory";
  /** The source hides no object: it is data, or an older copy was read. */
  minor?: boolean;
  /** The program that would have rendered the source, and is not installed. */
  missingProgram?: string;
  source?: Source;
}

/** A kind in use, and the check in force for it. */
export interface HealthCheckUse {
  controller: ControllerName;
  kind: KindKey;
  check: HealthCheck;
  resources: number;
  /** Ids of the units in which a later wave waits behind this kind. */
  gates: string[];
  /** Existing is all that the kind has to do, so having no check costs nothing. */
  existenceSuffices: boolean;
}

export interface ClusterSummary {
  id: string;
  origin?: string;
  /** The kubeconfig context that commands for this cluster name. */
  context?: string;
  /** Absent for a destination that is not connected. */
  connection?: Connection;
  /** The kinds that are not listed and fresh. */
  gaps: { kind: KindKey; coverage: Coverage }[];
  /** A kind that defines units could not be listed, so there may be units that nothing shows. */
  hidesUnits?: boolean;
}

export interface ResourceHealth {
  ref: Ref;
  unit: Ref;
  believed: Believed["health"];
  actual: Actual["state"];
}

export interface UnitPlan {
  ref: Ref;
  waves: { phase: string; wave: number; resources: Ref[] }[];
  /** What it names outside its tenant's bounds. */
  leftOut?: readonly Ref[];
}

export interface ReportHead {
  now: number;
  /** Some cluster was read, live or from a recording. */
  live: boolean;
  /** The name of the alternative that was analysed. */
  root?: string;
  repository?: Rendering["repository"];
  argocd?: { version: string; from: string; url?: string };
  clusters: ClusterSummary[];
  /** How many errors and warnings about now `wavegate.yaml` ignores. `view` counts them for its viewer. */
  ignoredAlarms?: number;
  /** What was taken for granted in order to read the repository. A limited viewer gets none. */
  assumptions?: string[];
  unresolved: Unresolved[];
}

/** The result of the one analysis. Its parts are built on first use; unchanged ones keep their identity. */
export interface Report extends ReportHead {
  /** Worst first. */
  findings: Finding[];
  /** The findings that `wavegate.yaml` ignores. */
  ignored: { finding: Finding; reason: string }[];
  /** Set when a change or a teardown was judged. All the findings are then about that. */
  change?: ChangePlan;
  /** The stories, ranked by severity and by what they hold up. */
  stories(): Story[];
  /** Worst first. */
  units(): UnitSummary[];
  detail(unit: string): UnitDetail | undefined;
  /** Every unit's waves, parents first. */
  plan(): UnitPlan[];
  /** With live state: every resource of every unit. */
  resources(): ResourceHealth[];
  healthChecks(): HealthCheckUse[];
  /** Resources and units whose kind, namespace or name holds every word, best match first. */
  search(query: string, limit: number, within?: (unit: string) => boolean): { ref: Ref; unit: string; node?: string }[];
  /** The needs behind an ordering finding, worst first: one for each consumer. */
  problems(finding: string): OrderProblem[];
  /** The settings that may cure a finding. A limited viewer gets none. */
  settings?(finding: string): SettingChange[];
  /** With live state: the operators, and whether each is ready. */
  operators(): { ref: Ref; uid?: string; ready: boolean }[];
  /** The objects behind a node. What Git wants is not redacted yet. */
  objects(unit: string, node: string): { wanted?: KubeObject; live?: KubeObject } | undefined;
}
