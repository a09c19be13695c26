/** kubectl runs `kubectl wavegate` as the program `kubectl-wavegate`. */
import { basename } from "node:path";
import type { Command } from "commander";

export const isKubectlPlugin = basename(process.argv[1] ?? "").startsWith("kubectl-wavegate");

/** Call this before adding the commands, which take over its output. */
export function asKubectlPlugin(program: Command): Command {
  const withKubectl = (help: string) => help.replace(/^( {2}|Usage: )(?=wavegate )/gm, "$1kubectl ");
  return program.configureOutput({
    writeOut: (text) => process.stdout.write(withKubectl(text)),
    writeErr: (text) => process.stderr.write(withKubectl(text)),
  });
}

/** kubectl takes flags before a command too, as in `-n shop check`. */
export function commandFirst({ commands }: Command, args: string[]): string[] {
  const takesValue = (word = "") =>
    commands.some(({ options }) =>
      options.some(({ required, long, short }) => required && [long, short].includes(word)),
    );
  const at = args.findIndex((word, index) => !word.startsWith("-") && !takesValue(args[index - 1]));
  return at > 0 ? [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)] : args;
}
