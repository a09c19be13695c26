import { join } from "node:path";
import type { FixKind } from "@/lib/model/fix";
import type { Verdict } from "@/lib/model/report";
import type { Renderer } from "@/server/sources/render/renderer";
import { digestOf, writeRepository } from "./estates/repository";
import { judge, refusalsIn } from "./judge";
import { predict } from "./predict";
import type { Run, Trace } from "./trace";

export interface Figures {
  estates: number;
  verdicts: Record<Verdict, number>;
  /** Estates with the verdict "race" in which one was lost, and those among them that stayed stuck. */
  reproduced: number;
  permanent: number;
  /** The needs that race in those estates. */
  racingNeeds: { predicted: number; lost: number };
  pairs: number;
  /** Patched estates that were run, and by kind of fix those that failed before and pass now. */
  repairs: number;
  cures: Partial<Record<FixKind, number>>;
  contradictions: string[];
}

export const hasFailed = (run: Run) => !run.converged || refusalsIn(run).length > 0;

/** Endless retries promise no more than that a lost race heals. */
function isCured(before: Run, after: Run, kinds: readonly FixKind[]): boolean {
  return kinds.includes("endless-retries")
    ? !before.converged && after.converged
    : hasFailed(before) && !hasFailed(after);
}

/** Holds today's analysis to recorded runs. It writes their repositories below `folder`. */
export async function figuresOf(traces: readonly Trace[], folder: string, renderer: Renderer): Promise<Figures> {
  const figures: Figures = {
    estates: traces.length,
    verdicts: { guaranteed: 0, race: 0, deadlock: 0, unknown: 0 },
    reproduced: 0,
    permanent: 0,
    racingNeeds: { predicted: 0, lost: 0 },
    pairs: 0,
    repairs: 0,
    cures: {},
    contradictions: [],
  };
  for (const trace of traces) {
    const { plan, repaired } = trace;
    if (digestOf(plan) !== trace.digest) throw new Error(`${plan.id} was recorded with other files. Record it again.`);
    const compare = async (run: Run, name: string, patch?: string) => {
      const prediction = await predict(writeRepository(join(folder, name), plan, patch), renderer);
      const judgement = judge(plan, prediction, run);
      figures.pairs += judgement.pairs;
      figures.contradictions.push(...judgement.contradictions.map((text) => `${plan.id} ${name}: ${text}`));
      return { ...judgement, verdict: prediction.verdict };
    };
    const { verdict, races, lost } = await compare(trace, "as-generated");
    figures.verdicts[verdict]++;
    if (verdict === "race") {
      figures.reproduced += Number(lost > 0);
      figures.permanent += Number(!trace.converged);
      figures.racingNeeds.predicted += races;
      figures.racingNeeds.lost += lost;
    }
    if (!repaired) continue;
    await compare(repaired, "as-patched", repaired.patch);
    figures.repairs++;
    if (!repaired.converged) figures.contradictions.push(`${plan.id} as-patched: it did not converge`);
    if (isCured(trace, repaired, repaired.kinds))
      for (const kind of repaired.kinds) figures.cures[kind] = (figures.cures[kind] ?? 0) + 1;
  }
  return figures;
}
