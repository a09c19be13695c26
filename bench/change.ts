import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeEstate } from "./estate";
import type { Row } from "./row";
import { CLI, timedNode } from "./timed-node";

const SIZE = { applications: 1000, resources: 50_000 };
const ROUNDS = 3;

/** `check --from` after an edit to one file, against a plain `check`: whole processes, in turn, best of three. */
export function benchChange(): Row[] {
  const scratch = mkdtempSync(join(tmpdir(), "wavegate-bench-"));
  const folder = join(scratch, "estate");
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", folder, "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
  const check = (...flags: string[]) =>
    timedNode([CLI, "check", folder, "--offline", "--cache-dir", mkdtempSync(join(scratch, "cache-")), ...flags]);
  try {
    const edited = writeEstate(folder, SIZE).at(-1) ?? "";
    git("add", ".");
    git("commit", "--quiet", "--message", "Add the estate");
    // A clone has its objects in a pack.
    git("repack", "--quiet", "-a", "-d");
    writeFileSync(edited, readFileSync(edited, "utf8").replaceAll("timeout: 30s", "timeout: 60s"));
    const rounds = Array.from({ length: ROUNDS }, () => ({ plain: check(), change: check("--from", "HEAD") }));
    const ratioOf = (cost: "ms" | "cpuMs") =>
      Math.min(...rounds.map(({ change }) => change[cost])) / Math.min(...rounds.map(({ plain }) => plain[cost]));
    return [
      { name: "check --from of a one-file change, against check", value: ratioOf("ms"), target: 1.3, unit: "×" },
      { name: "The same in CPU time, without git's", value: ratioOf("cpuMs"), unit: "×" },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
