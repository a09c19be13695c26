import { setTimeout } from "node:timers/promises";

export interface Timing {
  /** Between two checks that the server answers. */
  probeEveryMs: number;
  probePatienceMs: number;
  /** A watch is renewed after one to two times this. That bounds how long a dead or revoked one goes unnoticed. */
  watchSeconds: number;
  /** The first wait after a failure. It doubles, up to `slowRetryMs`. */
  retryMs: number;
  /** Between tries of a kind that is forbidden or cannot be watched. */
  slowRetryMs: number;
  /** Between questions to Argo CD about an Application that is not well. */
  argoPollMs: number;
}

export const DEFAULT_TIMING: Timing = {
  probeEveryMs: 3000,
  probePatienceMs: 5000,
  watchSeconds: 60,
  retryMs: 500,
  slowRetryMs: 30_000,
  argoPollMs: 10_000,
};

/** Ends early, and quietly, on the signal. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return setTimeout(milliseconds, undefined, { signal }).catch(() => undefined);
}

export function jittered(amount: number): number {
  return Math.round(amount * (1 + Math.random()));
}
