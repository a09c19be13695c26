import { Option, type Command } from "commander";

export interface ChangeFlags {
  from?: string;
  teardown?: boolean;
}

/** `verb` opens the flags' help: "judge", "simulate". */
export function withChangeFlags(command: Command, verb: string): Command {
  return command
    .option("--from <revision>", `${verb} the change from a cluster that has converged at this revision`)
    .addOption(new Option("--teardown", `${verb} deleting the roots from a converged cluster`).conflicts("from"));
}

/** A revision is one of the working folder, so that is read even beside live state. */
export function folderFor(repo: string | undefined, { from }: ChangeFlags): string | undefined {
  return repo ?? (from === undefined ? undefined : ".");
}
