import { failureText } from "@/server/engine/failure";

const DAMAGED = "the file is damaged. It is kept as it is; move it away and restart to begin a new one";

const CAUSES: [RegExp, string][] = [
  [/FULL|ENOSPC|EDQUOT|disk is full/, "the disk is full. Recording goes on once there is room"],
  [/IOERR|disk I\/O/, "the disk is full or failing. Recording goes on once it can be written"],
  [/BUSY|is locked/, "another process holds the file. Recording begins when that one ends"],
  [/CORRUPT|NOTADB|Z_\w+_ERROR|malformed|not a database/, DAMAGED],
];

/** A notice for the screen and the log. */
export function troubleText(step: "write" | "read", file: string, error: unknown): string {
  const said = failureText(error).split("\n")[0] ?? "";
  const { code = "" } = error as { code?: string };
  const [, cause = said] = CAUSES.find(([pattern]) => pattern.test(`${code} ${said}`)) ?? [];
  const consequence = step === "write" ? "History is not being recorded in" : "Some history could not be read from";
  return `${consequence} ${file}: ${cause.replace(/\.$/, "")}.`;
}
