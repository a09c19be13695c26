import { progressOf, type Goal, type Progress } from "@/lib/features/wait/progress";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import type { AnalysedEstate } from "@/server/engine/analysis";
import { startEngine, type Engine } from "@/server/engine/engine";
import type { SourceOptions } from "@/server/engine/options";

export interface Patience {
  /** With 0, the first complete view decides. */
  timeoutMs: number;
  /** Called whenever the reason for waiting changes. */
  onWait(reason: string): void;
}

/** Each kind has a watch of its own, so a unit's new status can arrive before that of its workloads. */
const SETTLE_MS = 1000;

function watch(engine: Engine, goal: Goal, { timeoutMs, onWait }: Patience, looksOnce: boolean): Promise<Progress> {
  const timers: { deadline?: NodeJS.Timeout; settling?: NodeJS.Timeout } = {};
  let last: Progress | undefined;
  let unsubscribe: (() => void) | undefined;

  return new Promise<Progress>((resolve, reject) => {
    function judge({ estate, report, isComplete }: AnalysedEstate) {
      const home = estate.clusters.get(HOME_CLUSTER)?.connection;
      if (!last && home?.state === "lost") throw new Error(home.error);
      if (!isComplete) return;
      const before = last;
      const progress = (last = progressOf(view(report, UNLIMITED), goal));
      if (looksOnce) return resolve(progress);
      if (progress.outcome === "waiting" && progress.reason !== before?.reason) onWait(progress.reason);
      if (progress.outcome === before?.outcome) return;
      clearTimeout(timers.settling);
      if (progress.outcome !== "waiting") timers.settling = setTimeout(() => resolve(last ?? progress), SETTLE_MS);
    }

    unsubscribe = engine.subscribe((analysed) => {
      try {
        judge(analysed);
      } catch (error) {
        reject(error);
      }
    });
    const unread = (): Progress => ({
      outcome: "waiting",
      reason: `Wavegate is still reading ${engine.status().loading.join(", ")}.`,
      findings: [],
    });
    if (!looksOnce) timers.deadline = setTimeout(() => resolve(last ?? unread()), timeoutMs);
  }).finally(() => {
    unsubscribe?.();
    for (const timer of Object.values(timers)) clearTimeout(timer);
  });
}

/** Watches until the goal is reached or cannot be. After the timeout, the outcome is `waiting`. */
export async function waitFor(goal: Goal, options: SourceOptions, patience: Patience): Promise<Progress> {
  const engine = await startEngine(options);
  try {
    return await watch(engine, goal, patience, patience.timeoutMs === 0 || options.snapshot !== undefined);
  } finally {
    await engine.close();
  }
}
