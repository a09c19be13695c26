import { failureText } from "@/server/base/failure";

/** Trying again would not help. */
export class Unusable extends Error {}

const DAMAGE = /CORRUPT|NOTADB|Z_\w+_ERROR|malformed|not a database/;

const CAUSES: [RegExp, string][] = [
  [/FULL|ENOSPC|EDQUOT|disk is full/, "the disk is full. Recording goes on once there is room"],
  [/IOERR|disk I\/O/, "the disk is full or failing. Recording goes on once it can be written"],
  [/BUSY|is locked/, "another process holds the file. Recording begins when that one ends"],
  [DAMAGE, "the file is damaged. It is kept; move it away and restart to begin a new one"],
];

const firstLine = (error: unknown) => failureText(error).split("\n")[0] ?? "";
const signsOf = (error: unknown) => `${(error as { code?: string }).code ?? ""} ${firstLine(error)}`;

export const isLasting = (error: unknown) => error instanceof Unusable || DAMAGE.test(signsOf(error));

/** A notice for the screen and the log. */
export function troubleText(step: "write" | "read", file: string, error: unknown): string {
  const [, cause = firstLine(error)] = CAUSES.find(([pattern]) => pattern.test(signsOf(error))) ?? [];
  const consequence = step === "write" ? "History is not being recorded in" : "Some history could not be read from";
  return `${consequence} ${file}: ${cause.replace(/\.$/, "")}.`;
}
