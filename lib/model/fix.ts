import type { Message } from "./message";
import type { Resource, Unit } from "./unit";

/** One field to set in one manifest. */
export interface SettingChange {
  title: Message;
  caution?: Message;
  target: Resource | Unit;
  path: string[];
  value: unknown;
}

/** What Wavegate offers for one finding. */
export interface Fix {
  finding: string;
  /**
   * - `checked`: the analysis of the patched tree loses the finding and gains none.
   * - `softened`: it loses the warning or error, but keeps or gains the notes in `leaves`.
   * - `manual`: there is no patch. `obstacle` says why, and `steps` what to change.
   */
  status: "checked" | "softened" | "manual";
  /** A sentence for each change. */
  steps: string[];
  /** The kind of each change. Empty where there is only the finding's own advice. */
  kinds: FixKind[];
  /** What the analysis cannot vouch for. */
  cautions: string[];
  leaves: string[];
  /** A patch for `git apply`, at the root of the repository. */
  patch?: string;
  obstacle?: string;
  /** YAML for a manual change. */
  snippet?: string;
}

/** A kind of change that `wavegate fix` can try. Each rule lists those that apply to its findings. */
export type FixKind =
  | "setting"
  | "wave"
  | "skip-dry-run"
  | "crd-application"
  | "health-check"
  | "wait-job"
  | "depends-on"
  | "wait"
  | "split"
  | "endless-retries";
