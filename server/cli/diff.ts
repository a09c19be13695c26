import type { Command } from "commander";
import { regressions } from "@/lib/features/diff/diff-alternatives";
import { coverageJson } from "@/lib/view/coverage";
import { diffMarkdown } from "@/lib/present/format/diff-markdown";
import type { NamedDiff } from "@/lib/present/format/diff-summary";
import { diffText } from "@/lib/present/format/diff-text";
import type { SourceOptions } from "@/server/engine/options";
import { type CoverageFlags, minCoverageOption, refuseToPassBlind } from "./coverage-gate";
import { exitStatusFor, failOnOption, type FindingFlags, notesOption } from "./finding-flags";
import { emit, formatOption, jsonText, type OutputFlags, outputOption } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";
import { textOptions } from "./text-options";

interface DiffFlags extends SourceFlags, OutputFlags, FindingFlags, CoverageFlags {
  format: "text" | "json" | "markdown";
  directory: string;
}

type Format = (diff: NamedDiff, flags: DiffFlags, head: SourceOptions) => string | Promise<string>;

const FORMATS: Record<DiffFlags["format"], Format> = {
  text: async (diff, flags, head) => diffText(diff, await textOptions(head, flags)),
  json: (diff) => jsonText({ schemaVersion: 1, ...diff, ...coverageJson(diff) }),
  markdown: diffMarkdown,
};

const EXAMPLES = `
Like a pull request, it compares from the merge base of the two.
It never touches the working tree. Both sides are read with today's wavegate.yaml.

Examples:
  wavegate diff HEAD                                  what you have not committed yet
  wavegate diff origin/main HEAD --format markdown    a pull request comment`;

export function addDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("say what a merge does to a running cluster, and how it changes a rebuild")
    .argument("<base>", "a commit, branch or tag")
    .argument("[head]", "another one (default: the working tree)")
    .option("-C, --directory <folder>", "the working folder", ".")
    .addOption(formatOption(FORMATS))
    .addOption(outputOption())
    .addOption(
      failOnOption("exit with 1 on a finding about the merge, or a new or worsened one, of this severity or worse"),
    )
    .addOption(minCoverageOption())
    .addOption(notesOption());
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(base: string, head: string | undefined, flags: DiffFlags): Promise<void> {
  const source = { ...sourceOptions(flags.directory, flags), revision: head };
  const [{ comparisonBase }, { loadRevisions, rendererFor }, { diffRevisions }] = await Promise.all([
    import("@/server/sources/git/merge-base"),
    import("@/server/engine/load-estates"),
    import("@/lib/features/diff/judge-merge"),
  ]);
  const from = await comparisonBase(flags.directory, base, head);
  const [before = [], after = []] = await loadRevisions(source, [{ revision: from }, {}], rendererFor(source));
  const names = { base, mergeBase: from === base ? undefined : from, head: head ?? "the working tree" };
  const diff = { ...names, ...diffRevisions(before, after) };
  process.exitCode = exitStatusFor([...diff.merge.findings, ...regressions(diff)], flags);
  await emit(await FORMATS[flags.format](diff, flags, source), flags);
  refuseToPassBlind(diff, flags);
}
