import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { logFailure } from "@/server/base/failure";
import { OnDemandThread } from "@/server/base/threads/on-demand-thread";
import type { TaskWorker } from "./answer-tasks";

/** How long a script stays on the slow thread after its last slow run. */
const SLOW_FOR_MS = 60_000;
/** Of one script. The runs of another wait for no more than these. */
const QUICK_RUNS_AT_ONCE = 16;
const LIMITS = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 512 };

interface Queues {
  quick: LimitFunction;
  slow: LimitFunction;
  slowUntil: number;
}

type Task = (...args: never[]) => unknown;

/**
 * Runs users' scripts of one language on two threads, which start on demand. A script that is being tried, or has
 * been slow, takes turns with its like on the second thread, so that it holds up no quick script.
 */
export class ScriptThreads<Tasks extends Record<string, Task>> {
  readonly #quick: OnDemandThread<TaskWorker>;
  readonly #slow: OnDemandThread<TaskWorker>;
  readonly #queues = new LRUCache<string, Queues>({
    max: 2000,
    memoMethod: () => ({ quick: pLimit(QUICK_RUNS_AT_ONCE), slow: pLimit(1), slowUntil: 0 }),
  });

  /** `entry` calls `answerTasks`. */
  constructor(entry: string) {
    this.#quick = new OnDemandThread({ entry, limits: LIMITS, idleMs: 60_000 });
    this.#slow = new OnDemandThread({ entry, limits: LIMITS, idleMs: 5000 });
  }

  /** Undefined if the task ends its thread. */
  async run<Name extends keyof Tasks & string>(
    { script, isTrial = false }: { script: string; isTrial?: boolean },
    task: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]> | undefined> {
    const queues = this.#queues.memo(script);
    const runOn = async (thread: OnDemandThread<TaskWorker>) => {
      const quickOnly = thread === this.#quick;
      if (quickOnly && performance.now() < queues.slowUntil) return undefined;
      const outcome = await thread.use(({ call }) => call.run(script, task, args, quickOnly));
      if (outcome?.wasSlow) queues.slowUntil = performance.now() + SLOW_FOR_MS;
      return outcome;
    };
    // The run that ended the quick thread may have been another's, so each gets a second try.
    const quickly = isTrial ? undefined : await queues.quick(runOn, this.#quick).catch(() => undefined);
    const outcome =
      quickly ??
      (await queues.slow(runOn, this.#slow).catch((error) => logFailure("Could not run a health check", error)));
    return outcome?.result as ReturnType<Tasks[Name]> | undefined;
  }
}
