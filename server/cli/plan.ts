import { type Command, Option } from "commander";
import { checkResult, coverageReportOfViews } from "@/lib/view/check-result";
import { coverageSentences } from "@/lib/view/coverage";
import { coverageLine } from "@/lib/present/format/coverage-text";
import { oneLine, printable } from "@/lib/base/escape";
import { planMermaid } from "@/lib/present/format/mermaid";
import { locationOf } from "@/lib/model/names";
import { planJson } from "@/lib/present/format/plan-json";
import { planMarkdown } from "@/lib/present/format/plan-markdown";
import { planText } from "@/lib/present/format/plan-text";
import type { View } from "@/lib/view/view";
import { readUserFile } from "@/server/sources/config/read-user-file";
import { refuseToPassBlind } from "./coverage-gate";
import { EXIT } from "./exit-status";
import { loadViews } from "./load-views";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, tell, terminalFor } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";
import { traitsOf } from "@/lib/model/rule-traits";

interface PlanFlags extends SourceFlags, OutputFlags {
  format: "text" | "json" | "markdown" | "mermaid";
  check?: string;
  full?: boolean;
  summary?: boolean;
}

const FORMATS: Record<PlanFlags["format"], (alternatives: View[], flags: PlanFlags) => string> = {
  text(alternatives, flags) {
    const isKept = flags.output !== undefined || flags.check !== undefined;
    const length = flags.summary ? "summary" : flags.full || isKept ? "full" : undefined;
    return planText(alternatives, flags.check === undefined ? terminalFor(flags) : { colour: false }, length);
  },
  json: (alternatives) => jsonText(planJson(alternatives)),
  markdown: (alternatives) => `${planMarkdown(alternatives)}\n${coverageLine(coverageReportOfViews(alternatives))}\n`,
  mermaid: (alternatives) => `${planMermaid(alternatives)}%% ${coverageLine(coverageReportOfViews(alternatives))}\n`,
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
    .option("--full", "as text, tell every unit and resource (default: only if that fits a screen)")
    .addOption(new Option("--summary", "as text, tell only what fits a screen").conflicts("full"))
    .option("--check <file>", "exit with 1 if this page is out of date (the format is then markdown by default)");
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

/** A plan leaves out what cannot be rendered, and must not look complete. */
function warnOfBrokenSources(alternatives: View[]): void {
  const broken = checkResult(alternatives, () => false).findings.filter(
    (finding) => traitsOf(finding).lacks === "manifests",
  );
  for (const { source, message } of broken)
    tell(oneLine(`warning: ${source ? `${locationOf(source)}: ` : ""}${message} The plan lacks what it holds.`));
}

/** The last line of a page or a diagram. `--check` leaves it out, since it is about the run and not about the order. */
const COVERAGE_NOTE = /\n+(%% )?Coverage of \d+ units?: .*\s*$/;

async function run(repo: string | undefined, flags: PlanFlags, command: Command): Promise<void> {
  const alternatives = await loadViews(sourceOptions(repo, flags));
  const coverageReport = coverageReportOfViews(alternatives);
  warnOfBrokenSources(alternatives);
  const format =
    flags.check !== undefined && command.getOptionValueSource("format") === "default" ? "markdown" : flags.format;
  const text = FORMATS[format](alternatives, flags);
  if (flags.check === undefined) await emit(text, flags);
  // A page cannot be held to a plan that was made blind.
  else if (!coverageReport.blind) await checkPage(flags.check, text, format);
  if (format === "markdown" || format === "mermaid")
    for (const line of coverageSentences(coverageReport).slice(1)) tell(oneLine(line));
  refuseToPassBlind(coverageReport);
}

async function checkPage(file: string, current: string, format: string): Promise<void> {
  const fault = await staleness(file, current.replace(COVERAGE_NOTE, "\n"));
  if (!fault) return tell(`${file} is up to date.`);
  process.exitCode = EXIT.found;
  tell(
    `${printable(fault)}\nTo write it, run this command with --format ${format} --output ${file} in place of --check.`,
  );
}

async function staleness(file: string, current: string): Promise<string | undefined> {
  const saved = await readUserFile(file);
  if (saved === undefined) return `${file} does not exist.`;
  // Git and editors change line ends.
  const committed = `${saved.replaceAll("\r\n", "\n").replace(COVERAGE_NOTE, "").trimEnd()}\n`;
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
