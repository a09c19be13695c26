import type { Command } from "commander";
import { oneLine } from "@/lib/base/escape";
import { accepts } from "@/lib/features/baseline/baseline";
import { checkMarkdown } from "@/lib/present/format/check-markdown";
import { checkJson, type CheckResult, checkResult } from "@/lib/view/check-result";
import { checkText } from "@/lib/present/format/check-text";
import { checkGithub } from "@/lib/present/format/github";
import { checkJunit } from "@/lib/present/format/junit";
import { checkSarif } from "@/lib/present/format/sarif";
import { version } from "@/package.json";
import { BASELINE_NAME, loadBaseline } from "@/server/sources/config/load-baseline";
import type { SourceOptions } from "@/server/engine/options";
import { type ChangeFlags, folderFor, withChangeFlags } from "./change-flags";
import { type CoverageFlags, minCoverageOption, refuseToPassBlind, shortfallOf } from "./coverage-gate";
import { exitStatusFor, failOnOption, type FindingFlags, notesOption, showsNotes } from "./finding-flags";
import { loadChangeViews, loadViews } from "./load-views";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, tell } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";
import { textOptions } from "./text-options";

interface CheckFlags extends SourceFlags, OutputFlags, FindingFlags, CoverageFlags, ChangeFlags {
  format: "text" | "json" | "sarif" | "junit" | "github" | "markdown";
  baseline?: string | false;
}

type Format = (result: CheckResult, flags: CheckFlags, source: SourceOptions) => string | Promise<string>;

const FORMATS: Record<CheckFlags["format"], Format> = {
  text: async (result, flags, source) => checkText(result, await textOptions(source, flags)),
  json: (result) => jsonText(checkJson(result)),
  sarif: (result) => jsonText(checkSarif(result, version)),
  junit: (result, flags) => checkJunit(result, flags.failOn, shortfallOf(result.coverageReport, flags)),
  github: (result, flags) => checkGithub(result, showsNotes(flags)),
  markdown: checkMarkdown,
};

const EXAMPLES = `
Without --context or --snapshot it contacts no cluster, and judges a rebuild from nothing.

Examples:
  wavegate check --offline --fail-on warning
  wavegate check --root charts/platform --values prod.yaml --format sarif --output wavegate.sarif
  wavegate check --context prod
  wavegate check --from origin/main`;

export function addCheck(program: Command): void {
  const command = program
    .command("check")
    .description("report what goes ahead, or could, before what it needs is ready")
    .argument("[repo]", "a working folder (default: the current one, unless live state is given)")
    .addOption(formatOption(FORMATS))
    .addOption(outputOption())
    .addOption(failOnOption("exit with 1 on a finding of this severity or worse"))
    .addOption(minCoverageOption())
    .addOption(notesOption())
    .option("--baseline <file>", `leave out the findings that it lists (default: the repository's ${BASELINE_NAME})`)
    .option("--no-baseline", "report the findings in the baseline too");
  withSourceFlags(withChangeFlags(command, "judge")).addHelpText("after", EXAMPLES).action(run);
}

/** The cluster is taken to be at the revision itself, which is seldom what is meant on a branch that is behind it. */
async function warnIfBehind(folder: string, revision: string): Promise<void> {
  const { comparisonBase } = await import("@/server/sources/git/merge-base");
  if ((await comparisonBase(folder, revision).catch(() => revision)) === revision) return;
  const name = oneLine(revision);
  tell(
    `warning: ${name} has commits that this branch lacks, and they count as undone. To judge the merge, run: wavegate diff ${name}`,
  );
}

async function run(repo: string | undefined, flags: CheckFlags): Promise<void> {
  const source = sourceOptions(folderFor(repo, flags), flags);
  if (flags.from !== undefined) await warnIfBehind(source.repo ?? ".", flags.from);
  const baseline = flags.baseline === false ? new Map() : await loadBaseline(source.repo, flags.baseline);
  const views = flags.from !== undefined || flags.teardown ? loadChangeViews(source, flags.from) : loadViews(source);
  const result = checkResult(await views, (finding) => accepts(baseline, finding));
  process.exitCode = exitStatusFor(result.findings, flags);
  await emit(await FORMATS[flags.format](result, flags, source), flags);
  refuseToPassBlind(result.coverageReport, flags);
}
