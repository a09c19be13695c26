/* What a real controller did with an estate. A file holds one run to a line. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ControllerName } from "@/lib/model/unit";
import { packageFile } from "@/server/base/package-file";
import type { Plan } from "./estates/plan";
import type { Repair } from "./predict";

const VERSION = 1;

/** What an apply or a dry run was refused for want of. */
export type Lack = "crd" | "webhook" | "namespace";

/** Each is recorded once, when it first happens. */
export type Happening = `${"applied" | "ready" | "gave-up" | `no-${Lack}`} ${string}`;

export interface Run {
  happenings: Happening[];
  /** Every unit reported success, with every workload ready. */
  converged: boolean;
}

export interface Trace extends Run {
  plan: Plan;
  digest: string;
  /** A second run, of the repository as `wavegate fix` patched it. */
  repaired?: Repair & Run;
}

const fileOf = (name: string) => packageFile(join("e2e/conformance/traces", `${name}.jsonl`));

export function readLines<Line>(name: string): Line[] {
  const [head = "", ...lines] = readFileSync(fileOf(name), "utf8").trim().split("\n");
  if (JSON.parse(head).version !== VERSION) throw new Error(`${fileOf(name)} is not of version ${VERSION}`);
  return lines.map((line) => JSON.parse(line));
}

export function writeLines(name: string, entries: readonly object[]): void {
  const lines = [{ version: VERSION }, ...entries].map((entry) => `${JSON.stringify(entry)}\n`);
  writeFileSync(fileOf(name), lines.join(""));
}

export const readTraces = (controller: ControllerName) => readLines<Trace>(controller);
