import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "./environment";

/** Where Wavegate keeps what must outlast a restart, and cannot be fetched again. */
export function stateFolder(env: Environment): string {
  return env.WAVEGATE_STATE_DIR || join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "wavegate");
}
