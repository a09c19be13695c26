import type { Finding, Story } from "@/lib/model/finding";
import type { Ref } from "@/lib/model/ref";
import type {
  HealthCheckUse,
  NeedReport,
  NodeReport,
  ReportHead,
  UnitCoverage,
  UnitDetail,
  UnitSummary,
  Unresolved,
} from "@/lib/model/report";

/*
 * The bodies of the JSON API under /api/v1. Every route takes `root=NAME` to pick an alternative, and the routes
 * that history can answer take `at=MILLISECONDS`.
 */

/** GET /api/v1/estate */
export interface EstateView extends ReportHead {
  /** Grows with every change that the server announces. */
  version: number;
  /** Changes when the server restarts, and `build` when it is upgraded. */
  server: { id: string; build: string };
  /** The server shows the bundled example. */
  example: boolean;
  /** What is still being read. Until it is empty, the view is partial. */
  loading: string[];
  /** Trouble of Wavegate's own, such as an unreachable Git host or a full disk. */
  notices: string[];
  /** The alternatives that `root` can pick. */
  roots: string[];
  /** Revisions can be compared, which takes a Git working folder. */
  canReview: boolean;
  /** Grows whenever a file of the working folder is saved. A limited viewer gets none. */
  edits?: number;
  /** The coverage of the units that the viewer may see. */
  coverage: UnitCoverage;
  units: UnitSummary<string>[];
  stories: Story<string>[];
}

export type UnitView = UnitDetail<string>;

/** GET /api/v1/unit?id= */
export interface VersionedUnitView extends UnitView {
  /** What the next UnitEvent applies to. A recorded moment has none. */
  version?: number;
}

export interface StoriedFinding extends Finding<string> {
  /** The id of the finding's story, which findings that one change cures share. */
  story: string;
}

/** GET /api/v1/findings */
export interface FindingsView {
  findings: StoriedFinding[];
  ignored: { finding: StoriedFinding; reason: string }[];
}

/** GET /api/v1/health-checks */
export interface HealthChecksView {
  checks: HealthCheckUse[];
  /** The findings about checks that never load, never run or fail, ignored ones too. */
  faults: StoriedFinding[];
}

export const SEARCH_LIMIT = 50;

export interface SearchHit {
  ref: Ref;
  /** Where it is shown: a unit's id and, for what is in that unit, a node's. */
  unit: string;
  node?: string;
  /** What the object says, or else what matched besides its name. */
  says?: string;
  isRootCause?: boolean;
}

/** GET /api/v1/search?q= */
export interface SearchView {
  hits: SearchHit[];
  findings: Pick<StoriedFinding, "id" | "story" | "rule" | "severity" | "message">[];
}

/** GET /api/v1/manifest?unit=&node= : redacted YAML. */
export interface ManifestView {
  wanted?: string;
  live?: string;
}

/** GET /healthz and /readyz */
export interface ProbeView {
  ok: true;
}

/** The body of every answer that is not 200. */
export interface ErrorView {
  error: string;
}

/** GET /api/v1/events sends `change` at once and on every change, and `beat` every 5 s. */
export interface ChangeEvent {
  version: number;
  /** The version that it applies to. A client that holds another one fetches the estate again. */
  after?: number;
  head: Omit<EstateView, "units" | "stories" | "unresolved">;
  /** Units whose summary or detail changed. */
  units: UnitSummary<string>[];
  removedUnits: string[];
  /** The ids of all units, worst first. Absent when that list did not change. */
  order?: string[];
  /** With `compact=true`, in place of `order` when no other unit moved: the new index of each of `units`. */
  places?: number[];
  /** Stories that are new or changed. */
  stories: Story<string>[];
  /** The ids of all stories, by rank. Absent when that list did not change. */
  storyOrder?: string[];
  /** What could not be read. Absent when that list did not change. */
  unresolved?: Unresolved[];
}

/** A list after a change, in order: new or changed items, and runs of the old list from `start` up to before `end`. */
export type ListChange<Item> = ({ item: Item } | { start: number; end: number })[];

/** With `unit=ID`, GET /api/v1/events sends `unit` before each `change` that alters that unit. What is absent stays. */
export interface UnitEvent {
  version: number;
  /** The version of the unit that it applies to. A client that holds another one fetches the unit again. */
  after: number;
  unit: UnitSummary<string>;
  nodes?: ListChange<NodeReport<string>>;
  outside?: ListChange<NodeReport<string>>;
  needs?: ListChange<NeedReport<string>>;
  findings?: ListChange<Finding<string>>;
  stories?: ListChange<Story<string>>;
  unresolved?: ListChange<Unresolved>;
}

export interface BeatEvent {
  now: number;
}
