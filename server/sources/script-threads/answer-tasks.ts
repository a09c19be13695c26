import { LRUCache } from "lru-cache";
import { answerCalls } from "@/server/base/threads/answer-calls";

/** A run that takes longer marks its script as slow. */
const SLOW_RUN_MS = 100;

export interface TaskWorker {
  /** Undefined: the script has just proved slow, and the caller asked for quick runs only. */
  run(
    script: string,
    task: string,
    args: unknown[],
    quickOnly: boolean,
  ): { result: unknown; wasSlow: boolean } | undefined;
}

/** A worker's side of `ScriptThreads`. */
export function answerTasks(tasks: Record<string, (...args: never[]) => unknown>): void {
  // The parent learns of a slow script only with its answer, by which time more of its runs are on their way.
  const slow = new LRUCache<string, true>({ max: 1000, ttl: 5000 });
  answerCalls({
    run(script, task, args, quickOnly) {
      if (quickOnly && slow.has(script)) return undefined;
      const startedAt = performance.now();
      const result = tasks[task]?.(...(args as never[]));
      const wasSlow = performance.now() - startedAt > SLOW_RUN_MS;
      if (wasSlow) slow.set(script, true);
      return { result, wasSlow };
    },
  } satisfies TaskWorker);
}
