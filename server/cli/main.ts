#!/usr/bin/env node
import { CommanderError } from "commander";
import { printable } from "@/lib/format/escape";
import { scrub } from "@/lib/redact/scrub";
import { EXIT } from "./exit-status";
import { createProgram } from "./program";
import { endProgress } from "./progress";

function stop(error: unknown): void {
  endProgress();
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.clean : EXIT.couldNotRun;
    return;
  }
  const message = error instanceof Error ? (process.env.WAVEGATE_DEBUG && error.stack) || error.message : String(error);
  const lines = printable(message).split("\n").map(scrub);
  process.stderr.write(`error: ${lines.join("\n       ")}\n`, () => process.exit(EXIT.couldNotRun));
}

// Node's own status for a crash is 1, which a script would take for a finding.
process.on("uncaughtException", stop);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code !== "EPIPE") stop(error);
});

createProgram().parseAsync().catch(stop);
