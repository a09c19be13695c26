#!/usr/bin/env node
import { fstatSync } from "node:fs";
import { CommanderError } from "commander";
import { printable } from "@/lib/base/escape";
import { scrub } from "@/lib/kube/redact/scrub";
import { EXIT } from "./exit-status";
import { commandFirst } from "./kubectl-plugin";
import { createProgram } from "./program";
import { endProgress } from "./progress";

const SERVERS = ["serve", "demo"];
const PROBE_AFTER_MS = 500;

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

let hasFinished = false;

/** A reader such as `head` may leave early. A run that this cuts short has no verdict, so it never passes. */
function endQuietly(): void {
  // A server closes its history first.
  if (process.emit("SIGTERM", "SIGTERM")) return;
  process.exit(process.exitCode ?? (hasFinished ? EXIT.clean : EXIT.couldNotRun));
}

for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") return stop(error);
    // The command sets its status in the turn in which it prints, and the other stream may still hold text.
    setImmediate(() => (stream === process.stdout ? process.stderr : process.stdout).write("", endQuietly));
  });

/** Only a write shows that a pipe is closed, and a server has nothing to say after its address. */
function probePipe(): void {
  if (fstatSync(process.stdout.fd).isFIFO()) setTimeout(() => process.stdout.write("\n"), PROBE_AFTER_MS).unref();
}

const program = createProgram();
program
  .hook("postAction", (_program, command) => {
    hasFinished = true;
    if (SERVERS.includes(command.name())) probePipe();
  })
  .parseAsync(commandFirst(program, process.argv.slice(2)), { from: "user" })
  .catch(stop);
