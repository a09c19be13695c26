import type { Command } from "commander";
import { checkResult } from "@/lib/format/check-result";
import { oneLine, printable } from "@/lib/format/escape";
import { planMermaid } from "@/lib/format/mermaid";
import { locationOf } from "@/lib/format/names";
import { planJson } from "@/lib/format/plan-json";
import { planMarkdown } from "@/lib/format/plan-markdown";
import { planText } from "@/lib/format/plan-text";
import type { Terminal } from "@/lib/format/terminal";
import type { View } from "@/lib/view/view";
import { readUserFile } from "@/server/config/read-user-file";
import { EXIT } from "./exit-status";
import { loadViews } from "./load-views";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, tell, terminalFor } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

interface PlanFlags extends SourceFlags, OutputFlags {
  format: "text" | "json" | "markdown" | "mermaid";
  check?: string;
}

const FORMATS: Record<PlanFlags["format"], (alternatives: View[], terminal: Terminal) => string> = {
  text: planText,
  json: (alternatives) => jsonText(planJson(alternatives)),
  markdown: planMarkdown,
  mermaid: planMermaid,
};

const MOST_DIFF_LINES = 60;

const EXAMPLES = `
Examples:
  wavegate plan --offline
  wavegate plan --format markdown --output WAVES.md
  wavegate plan --check WAVES.md`;

export function addPlan(program: Command): void {
  const command = program
    .command("plan")
    .description("show what happens in each wave")
    .argument("[repo]", "a working folder (default: the current one, unless live state is given)")
    .addOption(formatOption(FORMATS))
    .addOption(outputOption().conflicts("check"))
    .option("--check <file>", "exit with 1 if this page is out of date (the format is then markdown by default)");
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

/** A plan leaves out what cannot be rendered, and must not look complete. */
function warnOfBrokenSources(alternatives: View[]): void {
  const broken = checkResult(alternatives, () => false).findings.filter(({ rule }) => rule === "render-failed");
  for (const { source, message } of broken)
    tell(oneLine(`warning: ${source ? `${locationOf(source)}: ` : ""}${message} The plan lacks what it holds.`));
}

async function run(repo: string | undefined, flags: PlanFlags, command: Command): Promise<void> {
  const alternatives = await loadViews(sourceOptions(repo, flags));
  warnOfBrokenSources(alternatives);
  if (flags.check === undefined) return emit(FORMATS[flags.format](alternatives, terminalFor(flags)), flags);
  const format = command.getOptionValueSource("format") === "default" ? "markdown" : flags.format;
  const fault = await staleness(flags.check, FORMATS[format](alternatives, { colour: false }));
  if (!fault) return tell(`${flags.check} is up to date.`);
  process.exitCode = EXIT.found;
  tell(
    `${printable(fault)}\nTo write it, run this command with --format ${format} --output ${flags.check} in place of --check.`,
  );
}

async function staleness(file: string, current: string): Promise<string | undefined> {
  const saved = await readUserFile(file);
  if (saved === undefined) return `${file} does not exist.`;
  // Git and editors change line ends.
  const committed = `${saved.replaceAll("\r\n", "\n").trimEnd()}\n`;
  if (committed === current) return undefined;
  const { structuredPatch } = await import("diff");
  const patch = structuredPatch(file, file, committed, current, undefined, undefined, {
    context: 0,
    maxEditLength: 2000,
  });
  const lines = patch?.hunks.flatMap((hunk) => [`${file}:${hunk.oldStart}`, ...hunk.lines]) ?? [];
  const shown = lines.length > MOST_DIFF_LINES ? [...lines.slice(0, MOST_DIFF_LINES), "…"] : lines;
  return [...shown, `${file} is out of date.`].join("\n");
}
