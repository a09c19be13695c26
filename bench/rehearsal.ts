import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyze } from "@/lib/analysis/analyze";
import type { Estate } from "@/lib/model/estate";
import { rehearse, type Question } from "@/lib/features/rehearsal/rehearse";
import { scriptOf } from "@/lib/features/rehearsal/script";
import { loadEstates, rendererFor } from "@/server/engine/load-estates";
import { Fixer } from "@/server/features/fixes/fixer";
import { writeEstate } from "./estate";
import type { Row } from "./row";

const SIZE = { applications: 1000, resources: 20_000 };
const ROUNDS = 5;
const SETTINGS =
  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\n  namespace: argocd\ndata:\n  url: ''\n";

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timed(work: () => unknown): Promise<number> {
  const start = cpuMs();
  await work();
  return cpuMs() - start;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

async function medianMs(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await timed(work));
  return median(times);
}

/** Each rehearsal starts from the estate, so it includes an analysis of its own. */
async function rehearsalRows(estate: Estate, analysis: number): Promise<Row[]> {
  const finding = analyze(estate).findings.find(({ rule }) => rule === "leaky-gate")?.id;
  if (!finding) throw new Error("The estate has no race to rehearse.");
  const questions: [string, Question][] = [
    ["usual timing", {}],
    ["an operator that never comes up", { whatIfs: [{ name: "operator-0" }] }],
    ["a lost race, with its threshold", { finding }],
  ];
  const rows: Row[] = [];
  for (const [name, question] of questions) {
    const time = await medianMs(() => rehearse(scriptOf(estate), question));
    rows.push({ name: `Rehearsal, ${name}`, value: time / analysis, target: 3, unit: "analyses" });
  }
  return rows;
}

/** The time of one check that is spent neither on rendering the patched tree nor on analysing it must be small. */
async function fixRows(folder: string, load: Parameters<typeof Fixer.open>[1], analysis: number): Promise<Row[]> {
  const rounds: { checks: number; rendering: number; total: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const spent = { checks: 0, rendering: 0, total: 0 };
    const fixer = await Fixer.open(folder, async (overlay) => {
      const start = cpuMs();
      const estates = await load(overlay);
      if (overlay.size > 0)
        Object.assign(spent, { checks: spent.checks + 1, rendering: spent.rendering + cpuMs() - start });
      return estates;
    });
    const [finding] = fixer.findings();
    spent.total = await timed(async () => {
      if (!finding || (await fixer.fix(finding)).status === "manual") throw new Error("The race has no patch.");
    });
    rounds.push(spent);
  }
  const perCheck = (part: (round: (typeof rounds)[number]) => number) =>
    median(rounds.map((round) => part(round) / round.checks));
  return [
    { name: "Checking a fix: rendering the patched tree", value: perCheck(({ rendering }) => rendering), unit: "ms" },
    {
      name: "Checking a fix: all else",
      value: perCheck(({ total, rendering }) => total - rendering) / analysis,
      target: 1,
      unit: "analyses",
    },
  ];
}

/** CPU time, the median of five rounds, on one app of apps whose gates leak. */
export async function benchRehearsal(): Promise<Row[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "wavegate-bench-")));
  try {
    const repo = join(scratch, "estate");
    writeEstate(repo, SIZE);
    writeFileSync(join(repo, "bootstrap/settings.yaml"), SETTINGS);
    const source = { repo, offline: true, cacheDir: join(scratch, "cache") };
    const renderer = rendererFor(source);
    const start = cpuMs();
    const [estate] = await loadEstates(source, renderer);
    const firstRender = cpuMs() - start;
    if (!estate) throw new Error("The estate was not read.");
    const analysis = await medianMs(() => analyze(estate).units());
    return [
      {
        name: `One analysis of ${SIZE.applications} Applications and ${SIZE.resources} resources`,
        value: analysis,
        unit: "ms",
      },
      ...(await rehearsalRows(estate, analysis)),
      { name: "Rendering the whole tree", value: firstRender, unit: "ms" },
      ...(await fixRows(repo, (overlay) => loadEstates({ ...source, overlay }, renderer), analysis)),
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
