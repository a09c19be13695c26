import type { Command } from "commander";
import type { Fix } from "@/lib/fixes/model";
import { printable } from "@/lib/format/escape";
import { fixText } from "@/lib/format/fix-text";
import { tally } from "@/lib/format/severity";
import type { Finding } from "@/lib/model/finding";
import { textOf } from "@/lib/view/to-text";
import type { SourceOptions } from "@/server/engine/options";
import type { Fixer } from "@/server/fixes/fixer";
import { exitStatusFor, failOnOption, type FindingFlags } from "./finding-flags";
import { repeated } from "./flag-values";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, tell, terminalFor } from "./output";
import { showProgress } from "./progress";
import { type SourceFlags, sourceOptions, withRepositoryFlags } from "./source-flags";

interface FixFlags extends SourceFlags, OutputFlags, FindingFlags {
  format: "text" | "json";
  finding?: string[];
  strict?: boolean;
}

const FORMATS: Record<FixFlags["format"], (patch: string, fixes: Fix[], flags: FixFlags) => string> = {
  // A patch must match its files byte for byte, so only a terminal gets it cleaned.
  text: (patch, _fixes, { output }) => (process.stdout.isTTY && !output ? printable(patch) : patch),
  json: (patch, fixes) => jsonText({ schemaVersion: 1, patch, fixes }),
};

const EXAMPLES = `
It changes no file. The patch goes to standard output, and what each part is for to standard error.

Example, at the root of the repository:
  wavegate fix --output order.patch && git apply order.patch`;

export function addFix(program: Command): void {
  const command = program
    .command("fix")
    .description("print one patch with the checked fixes for all warnings and errors")
    .argument("[repo]", "a working folder", ".")
    .addOption(formatOption(FORMATS))
    .addOption(outputOption())
    .addOption(failOnOption("exit with 1 if the patch leaves a finding of this severity or worse"))
    .option("--finding <id>", "fix only this finding, which may be a note (repeatable)", repeated)
    .option("--strict", "leave out the fixes that only soften a finding to a note")
    .option("--snapshot <file>", "take what is known of the cluster from a snapshot or a dump");
  withRepositoryFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function openFixer(folder: string, source: SourceOptions): Promise<Fixer> {
  const { loadEstates, rendererFor } = await import("@/server/engine/load-estates");
  const { Fixer } = await import("@/server/fixes/fixer");
  const renderer = rendererFor(source);
  return Fixer.open(folder, (overlay) =>
    loadEstates({ ...source, overlay, onProgress: overlay.size > 0 ? undefined : source.onProgress }, renderer),
  );
}

function chosen(findings: Finding[], ids: string[] | undefined): Finding[] {
  const unknown = ids?.find((id) => !findings.some((finding) => finding.id === id));
  if (unknown !== undefined)
    throw new Error(`There is no finding ${unknown}. \`wavegate check --notes\` gives the ids.`);
  return findings.filter(({ id, severity }) => (ids ? ids.includes(id) : severity !== "note"));
}

async function run(repo: string, flags: FixFlags): Promise<void> {
  const fixer = await openFixer(repo, sourceOptions(repo, flags));
  const before = fixer.findings();
  const wanted = chosen(before, flags.finding);
  const results: { finding: Finding; fix: Fix }[] = [];
  // An earlier fix may have removed or softened it.
  const isOpen = ({ id, severity }: Finding) =>
    fixer.findings().some((each) => each.id === id && each.severity === severity);
  for (const [index, finding] of wanted.entries()) {
    showProgress(`Trying fixes for finding ${index + 1} of ${wanted.length}`);
    if (isOpen(finding)) results.push({ finding, fix: await fixer.fix(finding, flags.strict) });
  }
  const told = results.filter(({ finding, fix }) => fix.status !== "manual" || isOpen(finding));
  const fixes = told.map(({ fix }) => fix);
  const patch = fixer.patch();
  process.exitCode = exitStatusFor(fixer.findings(), flags);
  await emit(FORMATS[flags.format](patch, fixes, flags), flags);
  if (flags.format === "json") return;
  const terminal = terminalFor({}, process.stderr);
  for (const [index, { finding, fix }] of told.entries()) {
    const isRepeat = fixes.findIndex(({ snippet }) => snippet === fix.snippet) < index;
    tell(`${fixText({ ...finding, message: textOf(finding.message) }, fix, terminal, isRepeat)}\n`);
  }
  tell(
    patch
      ? `Before the patch: ${tally(before)}. After it: ${tally(fixer.findings())}.`
      : `No patch. The repository has ${tally(before)}.`,
  );
}
