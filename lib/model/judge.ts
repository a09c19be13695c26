import type { ScriptAnswer } from "./cluster";
import type { KubeObject } from "./kube";
import type { KindKey } from "./ref";

/** Runs users' health scripts on a whole object as it arrives, before it is trimmed. */
export interface Judge {
  /** Names the scripts in force for a kind, if any. When it changes, that kind's objects must be judged again. */
  fingerprint(kind: KindKey): string | undefined;
  /** By script id. */
  verdicts(object: KubeObject): Record<string, ScriptAnswer> | undefined;
}
