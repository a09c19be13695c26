import { writeFile } from "node:fs/promises";
import { Option } from "commander";
import { printableJson } from "@/lib/base/escape";
import type { Terminal } from "@/lib/base/terminal";
import { endProgress } from "./progress";

export interface OutputFlags {
  output?: string;
}

const WIDEST_TEXT = 120;

export function formatOption(formats: object): Option {
  return new Option("-f, --format <format>", "how to print it").choices(Object.keys(formats)).default("text");
}

export function outputOption(): Option {
  return new Option("-o, --output <file>", "write to a file instead of standard output");
}

export function terminalFor({ output }: OutputFlags, stream: NodeJS.WriteStream = process.stdout): Terminal {
  const { env } = process;
  if (output) return { colour: false };
  if (stream.isTTY) return { colour: stream.hasColors(), width: Math.min(stream.columns || WIDEST_TEXT, WIDEST_TEXT) };
  return { colour: Boolean(env.FORCE_COLOR) && env.FORCE_COLOR !== "0" };
}

export function jsonText(value: unknown): string {
  return `${printableJson(value)}\n`;
}

/** The result of a command. The process ends by itself afterwards, so a slow pipe gets all of it. */
export async function emit(text: string, { output }: OutputFlags): Promise<void> {
  endProgress();
  if (output === undefined || output === "-") return void process.stdout.write(text);
  try {
    await writeFile(output, text);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${output} cannot be written: ${code === "ENOENT" ? "its folder does not exist" : code}.`, {
      cause: error,
    });
  }
}

/** A remark for the person, apart from the result. It must be safe to print. */
export function tell(text: string): void {
  endProgress();
  process.stderr.write(`${text}\n`);
}
