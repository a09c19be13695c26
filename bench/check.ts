import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeEstate } from "./estate";
import type { Row } from "./row";
import { CLI, timedNode, type Cost } from "./timed-node";

const SIZE = { applications: 1000, resources: 50_000 };
const ROUNDS = 3;

const fastest = (costs: Cost[]) => costs.reduce((best, cost) => (cost.ms < best.ms ? cost : best));

/** `check` against merely parsing the same files: whole processes, in turn, best of three. */
export function benchCheck(): Row[] {
  const scratch = mkdtempSync(join(tmpdir(), "wavegate-bench-"));
  const [usual, tenfold] = [join(scratch, "usual"), join(scratch, "tenfold")];
  const check = (folder: string) =>
    timedNode([CLI, "check", folder, "--offline", "--cache-dir", mkdtempSync(join(scratch, "cache-"))]);
  try {
    writeEstate(usual, SIZE);
    const rounds = Array.from({ length: ROUNDS }, () => ({
      parsed: timedNode(["bench/check-parse.mjs", usual]),
      checked: check(usual),
    }));
    const parsed = fastest(rounds.map((round) => round.parsed));
    const checked = fastest(rounds.map((round) => round.checked));
    writeEstate(tenfold, { applications: SIZE.applications * 10, resources: SIZE.resources * 10 });
    return [
      { name: "Parsing 50,000 resources with js-yaml", value: parsed.ms / 1000, unit: "s" },
      { name: "check, against parsing", value: checked.ms / parsed.ms, target: 3, unit: "×" },
      { name: "check, peak memory", value: checked.megabytes, target: 700, unit: "MB" },
      { name: "check of ten times the estate", value: check(tenfold).ms / checked.ms, target: 12, unit: "×" },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
