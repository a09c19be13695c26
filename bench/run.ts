/** `npm run bench [-- PART... --soak SECONDS]` prints each figure beside its target. */
import { availableParallelism, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { benchBrowser, benchWallboard } from "./browser";
import { benchChange } from "./change";
import { benchCheck } from "./check";
import { benchFix } from "./fix";
import { measureLua } from "./lua";
import { benchRehearsal } from "./rehearsal";
import { measureRender } from "./render";
import type { Row } from "./row";
import { benchScale } from "./scale";
import { benchAnalysis } from "./scale-analysis";
import { benchSnapshots } from "./scale-snapshot";
import { benchStalls } from "./stalls";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { soak: { type: "string", default: "1200" } },
});

const PARTS: Record<string, () => Row[] | Promise<Row[]>> = {
  check: benchCheck,
  change: benchChange,
  render: measureRender,
  lua: measureLua,
  rehearsal: benchRehearsal,
  fix: benchFix,
  browser: benchBrowser,
  wallboard: benchWallboard,
  analysis: benchAnalysis,
  snapshots: benchSnapshots,
  stalls: benchStalls,
  scale: () => benchScale(Number(values.soak)),
};

const figure = (value: number) => String(Number(value.toPrecision(3)));

function lineOf({ name, value, target, atLeast, unit }: Row): string {
  const measured = `${name.padEnd(72)} ${`${figure(value)} ${unit}`.padEnd(14)}`;
  if (target === undefined) return measured.trimEnd();
  const isMet = atLeast ? value >= target : value <= target;
  return `${measured} ${`${atLeast ? "at least" : "at most"} ${target}`.padEnd(14)} ${isMet ? "met" : "MISSED"}`;
}

const unknown = positionals.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no part "${unknown}". The parts: ${Object.keys(PARTS).join(", ")}.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const [name, measure] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n${name}`);
  for (const row of await measure()) console.log(`  ${lineOf(row)}`);
}
