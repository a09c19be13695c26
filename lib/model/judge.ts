import type { ScriptAnswer } from "./cluster";
import type { KubeObject } from "./kube";
import type { KindKey } from "./ref";

/** What each script says of the object, by script id. */
export type Verdicts = Record<string, ScriptAnswer>;

/** Runs users' health scripts on a whole object as it arrives, before it is trimmed. */
export interface Judge {
  /** Names the scripts in force for a kind, if any. When it changes, that kind's objects must be judged again. */
  fingerprint(kind: KindKey): string | undefined;
  /** A promise where the scripts run on other threads. It never rejects. */
  verdicts(object: KubeObject): Verdicts | undefined | Promise<Verdicts>;
}
