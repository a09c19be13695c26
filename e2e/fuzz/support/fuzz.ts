import { createContext, Script } from "node:vm";

/** `FUZZ_TIMES=100 FUZZ_SEED=7 npx vitest run e2e/fuzz` searches longer, and elsewhere. */
export const runs = (count) => ({
  numRuns: count * Number(process.env.FUZZ_TIMES ?? 1),
  seed: Number(process.env.FUZZ_SEED ?? 1),
  endOnFailure: true,
});

/** Text this long takes milliseconds to read once, and many minutes to read again from each character. */
const PUMPED_LENGTH = 300_000;

export const pumped = (piece, length = PUMPED_LENGTH) => piece.repeat(Math.ceil(length / piece.length));

const HANG_MS = 60_000;
const [context, call] = [createContext({}), new Script("work()")];

/** A test's own timeout cannot interrupt code that never yields. */
export function unlessItHangs(work) {
  context.work = work;
  return call.runInContext(context, { timeout: HANG_MS });
}
