/* `npm run conformance`. docs/conformance.md says what it needs and what it shows. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { uniqueBy } from "@/lib/base/collections";
import type { ControllerName } from "@/lib/model/unit";
import { createRenderer } from "@/server/sources/render/renderer";
import { mergeFiguresOf } from "./changes/figures";
import { recordMerges, SEEDS } from "./changes/record";
import { readMergeTraces, writeMergeTraces } from "./changes/trace";
import { figuresOf } from "./figures";
import { balancedSeeds, record, type Recording } from "./record";
import { driverOf } from "./rig/handed-programs";
import { runIsolated } from "./rig/network";
import { readTraces, writeLines } from "./trace";

interface Flags {
  only?: ControllerName;
  changes?: boolean;
  seeds?: number[];
  batch: number;
  save?: boolean;
}

const ESTATES: Record<ControllerName, number> = { argocd: 105, flux: 54 };

/** Tells whether the controller bore out the analysis. */
async function rebuildsConform(recording: Recording, flags: Flags): Promise<boolean> {
  const { controller, folder, renderer } = recording;
  const seeds = flags.seeds ?? (await balancedSeeds(recording, ESTATES[controller]));
  const traces = await record(recording, seeds);
  if (flags.seeds)
    for (const { plan, happenings, converged } of traces)
      console.log(`${plan.id} ${converged ? "converged" : "is stuck"}: ${happenings.join(", ")}`);
  if (flags.save) {
    const others = flags.seeds ? readTraces(controller) : [];
    writeLines(controller, [...new Map([...others, ...traces].map((trace) => [trace.plan.id, trace])).values()]);
  }
  const figures = await figuresOf(traces, folder, renderer);
  console.log(controller, figures);
  return figures.contradictions.length === 0 && traces.length === seeds.length;
}

async function changesConform(recording: Recording, flags: Flags): Promise<boolean> {
  const { controller, folder, renderer } = recording;
  const seeds = flags.seeds ?? Array.from({ length: SEEDS }, (_, index) => index + 1);
  const traces = await recordMerges(recording, seeds);
  if (flags.seeds) for (const trace of traces) console.log(JSON.stringify(trace));
  if (flags.save) {
    const all = uniqueBy([...traces, ...(flags.seeds ? readMergeTraces(controller) : [])], ({ seed }) => seed);
    writeMergeTraces(
      controller,
      all.sort((a, b) => a.seed - b.seed),
    );
  }
  const figures = await mergeFiguresOf(controller, traces, folder, renderer);
  console.dir({ controller, ...figures }, { depth: null });
  return figures.today.contradictions.length === 0 && traces.length === seeds.length;
}

async function run(flags: Flags): Promise<void> {
  for (const controller of flags.only ? [flags.only] : (["argocd", "flux"] as const)) {
    const driver = driverOf(controller);
    if (!driver) continue;
    const folder = mkdtempSync(join(tmpdir(), `wavegate-conformance-${controller}-`));
    console.log(`Repositories and logs are in ${folder}`);
    const renderer = createRenderer({ cacheFolder: join(folder, "cache") });
    const recording = { controller, driver, folder, renderer, batchSize: flags.batch };
    if (!(await (flags.changes ? changesConform : rebuildsConform)(recording, flags))) process.exitCode = 1;
  }
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It takes whole numbers from 1.");
  return Number(text);
}

await new Command("conformance")
  .description("run generated estates on real Argo CD and Flux, and compare what they do with the analysis")
  .addOption(new Option("--only <controller>", "run one controller").choices(Object.keys(ESTATES)))
  .option("--changes", "run changes and teardowns, in place of rebuilds")
  .option("--seeds <list>", "run only these estates, such as 4,17", (list) => list.split(",").map(count))
  .option("--batch <estates>", "how many estates run at once", count, 20)
  .option("--save", "write the traces that the tests replay")
  .action((flags: Flags) => runIsolated(() => run(flags)))
  .parseAsync();
