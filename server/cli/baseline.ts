import type { Command } from "commander";
import { baselineText } from "@/lib/features/baseline/baseline";
import { checkResult } from "@/lib/view/check-result";
import { coverageLine } from "@/lib/present/format/coverage-text";
import { tally } from "@/lib/model/severity";
import { BASELINE_NAME } from "@/server/sources/config/load-baseline";
import { loadViews } from "./load-views";
import { emit, type OutputFlags, outputOption, tell } from "./output";
import { type SourceFlags, sourceOptions, withRepositoryFlags } from "./source-flags";

const EXAMPLES = `
Give it the flags that you give to check, which reads ${BASELINE_NAME} by itself.

Example:
  wavegate baseline --output ${BASELINE_NAME}`;

export function addBaseline(program: Command): void {
  const command = program
    .command("baseline")
    .description("record today's findings, so that check fails only on new ones")
    .argument("[repo]", "a working folder (default: the current one)")
    .addOption(outputOption());
  withRepositoryFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(repo: string | undefined, flags: SourceFlags & OutputFlags): Promise<void> {
  const { findings, coverageReport } = checkResult(await loadViews(sourceOptions(repo, flags)), () => false);
  // A baseline from a blind run would replace a good one with less.
  if (coverageReport.blind) throw new Error(`${coverageReport.blind} No baseline was written.`);
  await emit(baselineText(findings), flags);
  tell(`The baseline holds ${tally(findings)}. ${coverageLine(coverageReport)}`);
}
