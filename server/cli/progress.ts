import { oneLine } from "@/lib/format/escape";

const CLEAR_LINE = "\r\x1b[K";

let shown = false;

/** One line on standard error that each call replaces. A log gets none. */
export function showProgress(text: string): void {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return;
  shown = true;
  stderr.write(CLEAR_LINE + oneLine(text).slice(0, (stderr.columns || 80) - 1));
}

export function endProgress(): void {
  if (shown) process.stderr.write(CLEAR_LINE);
  shown = false;
}
