import type { Command } from "commander";
import type { Estate } from "@/lib/model/estate";
import type { Fix } from "@/lib/model/fix";
import { unreadRepositories } from "@/lib/features/fixes/reasons";
import { fixTexts } from "@/lib/present/format/fix-text";
import { coverageReportOfViews } from "@/lib/view/check-result";
import { coverageLine } from "@/lib/present/format/coverage-text";
import { printable } from "@/lib/base/escape";
import { tally } from "@/lib/model/severity";
import type { Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { textOf } from "@/lib/view/to-text";
import type { SourceOptions } from "@/server/engine/options";
import type { Fixer } from "@/server/features/fixes/fixer";
import { type ChangeFlags, withChangeFlags } from "./change-flags";
import { refuseToPassBlind } from "./coverage-gate";
import { exitStatusFor, failOnOption, type FindingFlags } from "./finding-flags";
import { repeated } from "./flag-values";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, tell, terminalFor } from "./output";
import { showProgress } from "./progress";
import { type SourceFlags, sourceOptions, withRepositoryFlags } from "./source-flags";

interface FixFlags extends SourceFlags, OutputFlags, FindingFlags, ChangeFlags {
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
    .option("--snapshot <path>", "take what is known of the cluster from a snapshot or dumps (repeatable)", repeated);
  withRepositoryFlags(withChangeFlags(command, "fix the findings about")).addHelpText("after", EXAMPLES).action(run);
}

async function openFixer(folder: string, source: SourceOptions, { from, teardown }: ChangeFlags): Promise<Fixer> {
  const { loadEstates, rendererFor } = await import("@/server/engine/load-estates");
  const { Fixer } = await import("@/server/features/fixes/fixer");
  const renderer = rendererFor(source);
  const load = (overlay: NonNullable<SourceOptions["overlay"]>) =>
    loadEstates({ ...source, overlay, onProgress: overlay.size > 0 ? undefined : source.onProgress }, renderer);
  if (from === undefined && !teardown) return Fixer.open(folder, load);
  const [{ analyzeChange, analyzeTeardown }, { pairRoots }, { withRebuild }] = await Promise.all([
    import("@/lib/analysis/analyze-change"),
    import("@/lib/analysis/change/pair-roots"),
    import("@/lib/features/fixes/with-rebuild"),
  ]);
  if (from === undefined) return Fixer.open(folder, load, (estate) => withRebuild(analyzeTeardown(estate), estate));
  const before = await loadEstates({ ...source, revision: from }, renderer);
  const earlier = new WeakMap<Estate, Estate>();
  const loadPaired: typeof load = async (overlay) =>
    pairRoots(before, await load(overlay)).map(([old, estate]) => {
      earlier.set(estate, old);
      return estate;
    });
  return Fixer.open(folder, loadPaired, (estate) =>
    withRebuild(analyzeChange(earlier.get(estate) ?? estate, estate), estate),
  );
}

async function coverageReportOf({ analyses }: Fixer) {
  const [{ view }, { UNLIMITED }] = await Promise.all([import("@/lib/view/view"), import("@/lib/view/scope")]);
  return coverageReportOfViews(analyses.map(({ report }) => view(report, UNLIMITED)));
}

function chosen(findings: Finding[], ids: string[] | undefined): Finding[] {
  const unknown = ids?.find((id) => !findings.some((finding) => finding.id === id));
  if (unknown !== undefined)
    throw new Error(`There is no finding ${unknown}. \`wavegate check --notes\` gives the ids.`);
  return findings.filter(({ id, severity }) => (ids ? ids.includes(id) : severity !== "note"));
}

async function run(repo: string, flags: FixFlags): Promise<void> {
  const fixer = await openFixer(repo, sourceOptions(repo, flags), flags);
  // Beside a change, the findings about a rebuild only guard the patch.
  const isChange = flags.from !== undefined || flags.teardown;
  const findings = () => fixer.findings().filter(({ when }) => !isChange || when !== "rebuild");
  const before = findings();
  const fixes = await fixer.fixAll(chosen(before, flags.finding), {
    strict: flags.strict,
    onProgress: (left) => showProgress(`Trying fixes: ${countOf(left, "finding")} to go`),
  });
  const patch = fixer.patch();
  const coverageReport = await coverageReportOf(fixer);
  process.exitCode = exitStatusFor(findings(), flags);
  await emit(FORMATS[flags.format](patch, fixes, flags), flags);
  refuseToPassBlind(coverageReport);
  if (flags.format === "json") return;
  const shown = before.map((finding) => ({ ...finding, message: textOf(finding.message) }));
  for (const text of fixTexts(fixes, shown, terminalFor({}, process.stderr))) tell(`${text}\n`);
  tell(
    patch
      ? `Before the patch: ${tally(before)}. After it: ${tally(findings())}.`
      : `No patch. The repository has ${tally(before)}.`,
  );
  tell(coverageLine(coverageReport));
  for (const line of unreadRepositories(fixer.analyses)) tell(printable(line));
}
