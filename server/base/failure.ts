import { printable } from "@/lib/base/escape";
import { scrub } from "@/lib/kube/redact/scrub";

/** What went wrong, fit for a page or a log. */
export function failureText(error: unknown): string {
  return printable(scrub(error instanceof Error ? error.message : String(error)));
}

/** Logs a fault of Wavegate's own, with the stack that a bug report needs. */
export function logFailure(context: string, error: unknown): void {
  console.error(printable(`${context}: ${scrub((error instanceof Error && error.stack) || String(error))}`));
}
