import type { Command } from "commander";
import { coverageReportOfViews } from "@/lib/view/check-result";
import { type CoverageReport, coverageJson } from "@/lib/view/coverage";
import type { Terminal } from "@/lib/base/terminal";
import type { Script } from "@/lib/features/rehearsal/script";
import { rehearsalText } from "@/lib/present/format/rehearsal-text";
import type { RehearsalView } from "@/lib/features/rehearsal/views";
import { type ChangeFlags, folderFor, withChangeFlags } from "./change-flags";
import { refuseToPassBlind } from "./coverage-gate";
import { EXIT } from "./exit-status";
import { repeated } from "./flag-values";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, terminalFor } from "./output";
import { showProgress } from "./progress";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

interface RehearseFlags extends SourceFlags, OutputFlags, ChangeFlags {
  format: "text" | "json";
  slow?: string[];
  finding?: string;
}

const FORMATS: Record<
  RehearseFlags["format"],
  (rehearsals: RehearsalView[], terminal: Terminal, coverageReport: CoverageReport) => string
> = {
  text: (rehearsals, terminal) => rehearsals.map((view) => rehearsalText(view, terminal)).join("\n"),
  json: (rehearsals, _, coverageReport) =>
    jsonText({ schemaVersion: 1, simulation: true, ...coverageJson(coverageReport), rehearsals }),
};

const EXAMPLES = `
It is a simulation: nothing is applied to any cluster. It exits with 1 if a unit gets stuck.

Examples:
  wavegate rehearse --offline
  wavegate rehearse --slow cert-manager=10m
  wavegate rehearse --slow cert-manager=never
  wavegate rehearse --from origin/main`;

export function addRehearse(program: Command): void {
  const command = program
    .command("rehearse")
    .description("simulate a rebuild, a change or a teardown: what converges, what gets stuck, and why")
    .argument("[repo]", "a working folder (default: the current one, unless live state is given)")
    .addOption(formatOption(FORMATS))
    .addOption(outputOption())
    .option("--slow <operator=time>", "what if it takes this long to come up, or `never` does (repeatable)", repeated)
    .option("--finding <id>", "play the schedule that loses this race");
  withSourceFlags(withChangeFlags(command, "simulate")).addHelpText("after", EXAMPLES).action(run);
}

async function loadScripts(repo: string | undefined, flags: RehearseFlags): Promise<Script[]> {
  const [{ loadEstates }, { loadChanges }, { changeScriptOf, scriptOf }] = await Promise.all([
    import("@/server/engine/load-estates"),
    import("@/server/engine/load-changes"),
    import("@/lib/features/rehearsal/script"),
  ]);
  const source = sourceOptions(folderFor(repo, flags), flags);
  if (flags.from !== undefined) return (await loadChanges(source, flags.from)).map((pair) => changeScriptOf(...pair));
  return (await loadEstates(source)).map((estate) => (flags.teardown ? changeScriptOf(estate) : scriptOf(estate)));
}

async function run(repo: string | undefined, flags: RehearseFlags): Promise<void> {
  const [{ rehearse }, { BadRequest, parseWhatIf }, { view }, { UNLIMITED }] = await Promise.all([
    import("@/lib/features/rehearsal/rehearse"),
    import("@/lib/features/rehearsal/what-if"),
    import("@/lib/view/view"),
    import("@/lib/view/scope"),
  ]);
  const question = { whatIfs: flags.slow?.map(parseWhatIf), finding: flags.finding };
  const all = await loadScripts(repo, flags);
  showProgress("Rehearsing");
  const coverageReport = coverageReportOfViews(all.map(({ report }) => view(report, UNLIMITED)));
  const scripts = all.filter(({ units, change }) => units.size > 0 || change?.removals.size);
  if (scripts.length === 0) throw new Error(coverageReport.blind);
  const refusals: Error[] = [];
  // The finding or the operator may belong to some of the alternative roots only.
  const attempt = (script: Script) => {
    try {
      return [rehearse(script, question).view];
    } catch (error) {
      if (!(error instanceof BadRequest)) throw error;
      refusals.push(error);
      return [];
    }
  };
  const rehearsals = scripts.flatMap(attempt);
  if (rehearsals.length === 0) throw refusals[0];
  if (rehearsals.some(({ outcome }) => outcome === "stuck")) process.exitCode = EXIT.found;
  await emit(FORMATS[flags.format](rehearsals, terminalFor(flags), coverageReport), flags);
  refuseToPassBlind(coverageReport);
}
