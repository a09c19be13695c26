import { InvalidArgumentError, Option } from "commander";
import { coverageText, type CoverageReport } from "@/lib/view/coverage";
import { oneLine } from "@/lib/base/escape";
import { percentCovered } from "@/lib/analysis/report/coverage";
import { EXIT } from "./exit-status";
import { tell } from "./output";

export interface CoverageFlags {
  minCoverage?: number;
}

function percent(value: string): number {
  const number = /^\d+(\.\d+)?%?$/.test(value) ? parseFloat(value) : NaN;
  if (!(number <= 100)) throw new InvalidArgumentError("It must be a percentage from 0 to 100.");
  return number;
}

export function minCoverageOption(): Option {
  const description = "exit with 1 if a smaller share of the units was read or judged from the catalog";
  return new Option("--min-coverage <percent>", description).argParser(percent);
}

/** Why the run falls short of `--min-coverage`, if it does. */
export function shortfallOf({ coverage }: Pick<CoverageReport, "coverage">, { minCoverage = 0 }: CoverageFlags) {
  const covered = percentCovered(coverage);
  if (covered >= minCoverage) return undefined;
  return `Coverage is ${Math.floor(covered * 10) / 10}%, below --min-coverage ${minCoverage} (${coverageText(coverage)}).`;
}

/** Call it once the exit status for the findings is set. A run that saw too little does not pass. */
export function refuseToPassBlind(
  coverageReport: Pick<CoverageReport, "coverage" | "blind">,
  flags: CoverageFlags = {},
): void {
  const shortfall = shortfallOf(coverageReport, flags);
  if (shortfall) {
    tell(`error: ${shortfall}`);
    process.exitCode = EXIT.found;
  }
  if (!coverageReport.blind) return;
  tell(`${process.exitCode ? "warning" : "error"}: ${oneLine(coverageReport.blind)}`);
  process.exitCode ||= EXIT.couldNotRun;
}
