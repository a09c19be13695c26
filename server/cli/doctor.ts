import type { Command } from "commander";
import { type Diagnosis, diagnosesText } from "@/server/features/doctor/diagnosis";
import { EXIT } from "./exit-status";
import { emit, formatOption, jsonText, terminalFor } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

const FORMATS = {
  text: (diagnoses: Diagnosis[]) => diagnosesText(diagnoses, terminalFor({})),
  json: (diagnoses: Diagnosis[]) => jsonText({ schemaVersion: 1, diagnoses }),
};

const EXAMPLES = `
Give it the flags that you would give to serve. Exit status 1 means that something is missing.

Examples:
  wavegate doctor      this machine, and the current context
  wavegate doctor .    this machine, and this repository`;

export function addDoctor(program: Command): void {
  const command = program
    .command("doctor")
    .description("say what Wavegate lacks here, and how to get it")
    .argument("[repo]", "a working folder")
    .addOption(formatOption(FORMATS));
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(repo: string | undefined, flags: SourceFlags & { format: keyof typeof FORMATS }): Promise<void> {
  const { examine } = await import("@/server/features/doctor/examine");
  const diagnoses = await examine(sourceOptions(repo, flags, "default"));
  await emit(FORMATS[flags.format](diagnoses), {});
  if (diagnoses.some(({ state }) => state === "missing")) process.exitCode = EXIT.found;
}
