import { oneLine } from "@/lib/base/escape";

const CLEAR_LINE = "\r\x1b[K";

const LOG_EVERY_MS = 5000;

let shown = false;
let latest = "";
let logTimer: NodeJS.Timeout | undefined;

/** A log stays empty until something is fetched, and from then on gets a line every few seconds. */
function logProgress(text: string, isFetching: boolean): void {
  latest = text;
  if (logTimer || !isFetching) return;
  const write = () => process.stderr.write(`${oneLine(latest)}\n`);
  write();
  logTimer = setInterval(write, LOG_EVERY_MS).unref();
}

/** On a terminal, one line on standard error that each call replaces. */
export function showProgress(text: string, isFetching = false): void {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return logProgress(text, isFetching);
  shown = true;
  stderr.write(CLEAR_LINE + oneLine(text).slice(0, (stderr.columns || 80) - 1));
}

export function endProgress(): void {
  clearInterval(logTimer);
  logTimer = undefined;
  if (shown) process.stderr.write(CLEAR_LINE);
  shown = false;
}
