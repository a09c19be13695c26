import { type Command, InvalidArgumentError, Option } from "commander";
import { parseDuration } from "@/lib/base/duration";
import { oneLine } from "@/lib/base/escape";
import type { Progress } from "@/lib/features/wait/progress";
import { durationText } from "@/lib/model/message";
import { storyText } from "@/lib/present/format/check-text";
import { reportedText } from "@/lib/present/format/unit-status-text";
import { byStory } from "@/lib/view/stories";
import { EXIT } from "./exit-status";
import { emit, formatOption, jsonText, type OutputFlags, outputOption, tell, terminalFor } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

interface WaitFlags extends SourceFlags, OutputFlags {
  timeout: number;
  revision?: string;
  format: keyof typeof FORMATS;
}

/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const EXAMPLES = `
Exit status: 0, it is ready; 1, it timed out or cannot heal by itself; 2, could not run.

Examples:
  wavegate wait shop
  wavegate wait Kustomization/flux-system/apps --revision "$GIT_COMMIT" --timeout 20m`;

function duration(value: string): number {
  const milliseconds = parseDuration(/^\d+$/.test(value) ? `${value}s` : value);
  if (milliseconds === undefined) throw new InvalidArgumentError("It must be like 90s, 10m or 1h30m.");
  return Math.min(milliseconds, LONGEST_TIMEOUT_MS);
}

function text({ outcome, unit, reason, findings }: Progress, flags: WaitFlags): string {
  const options = { ...terminalFor(flags), notes: false, excerpt: () => [] };
  const stories = outcome === "ready" ? [] : byStory(findings).map((story) => storyText(story, 1, options));
  const verdict = outcome === "ready" ? "" : outcome === "failed" ? "Failed: " : "Timed out: ";
  const closing = [oneLine(verdict + reason), unit && reportedText(unit)].filter(Boolean).join("\n");
  return `${[...stories, closing].join("\n\n")}\n`;
}

function json({ outcome, unit, reason, findings }: Progress): string {
  return jsonText({
    schemaVersion: 1,
    outcome: outcome === "waiting" ? "timed-out" : outcome,
    reason,
    unit: unit && { ref: unit.ref, state: unit.state, status: unit.status, reported: unit.reported },
    findings,
  });
}

const FORMATS = { text, json };

export function addWait(program: Command): void {
  const timeout = new Option("--timeout <duration>", "give up after this long; 0 looks once");
  const command = program
    .command("wait")
    .description("wait until a live unit, and all in it, is really ready at its current spec")
    .argument("<unit>", "name, namespace/name or Kind/namespace/name")
    .argument("[repo]", "a working folder, in place of the Git sources that the units name")
    .addOption(timeout.argParser(duration).default(600_000, "10m"))
    .option("--revision <commit>", "also wait until the controller has reached this commit")
    .addOption(formatOption(FORMATS))
    .addOption(outputOption());
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(unit: string, repo: string | undefined, flags: WaitFlags): Promise<void> {
  const { waitFor } = await import("@/server/features/wait/wait-for");
  const startedAt = Date.now();
  const progress = await waitFor({ unit, revision: flags.revision }, sourceOptions(repo, flags, "always"), {
    timeoutMs: flags.timeout,
    onWait: (reason) => tell(`[${durationText(Date.now() - startedAt)}] Waiting: ${oneLine(reason)}`),
  });
  if (progress.outcome === "unseeable") throw new Error(progress.reason);
  process.exitCode = progress.outcome === "ready" ? EXIT.clean : EXIT.found;
  await emit(FORMATS[flags.format](progress, flags), flags);
}
