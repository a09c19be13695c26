/**
 * A trial runs a script on made-up objects, to see what it proves. One-shot commands run trials, like all scripts, in
 * place. A server runs them on other threads, and loads the settings again when their results come.
 */
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 5000;

let onResult: (() => void) | undefined;
let waiters = 0;
let unawaited: Promise<unknown>[] = [];

/** From now on, this thread runs no script. `reloadSettings` is called when a trial ends while nobody waits. */
export function moveScriptsToThreads(reloadSettings: () => void): void {
  onResult = reloadSettings;
}

export const areScriptsOnThreads = () => onResult !== undefined;

/** `trial` resolves once its result is where the settings will find it. */
export function followTrial(trial: Promise<unknown>): void {
  unawaited.push(trial.then(() => waiters === 0 && onResult?.()));
}

/** Waits a little for the trials that nobody has waited for yet, and tells whether there were any. */
export async function awaitNewTrials(): Promise<boolean> {
  const trials = unawaited;
  if (trials.length === 0) return false;
  unawaited = [];
  waiters++;
  await Promise.race([Promise.all(trials), sleep(PATIENCE_MS, undefined, { ref: false })]);
  waiters--;
  return true;
}
