import { readFileSync } from "node:fs";
import { packageFile } from "@/server/base/package-file";

const MANUAL = readFileSync(packageFile("docs/conformance.md"), "utf8");

/** A cell of the manual's tables, by the start of its row. */
export function documented(row: string, column: number): string | undefined {
  const cells = MANUAL.split("\n").find((line) => line.startsWith(`| ${row}`));
  return cells?.split("|")[column]?.trim().replaceAll(",", "");
}
