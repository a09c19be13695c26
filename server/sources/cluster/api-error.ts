import { numberAt, textAt } from "@/lib/model/kube";
import { scrub } from "@/lib/kube/redact/scrub";

/** The server answered, and refused. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** From a Status object, in a response or inside a watch. */
export function errorFromStatus(body: unknown, status = numberAt(body, "code") ?? 500, retryAfter?: string): ApiError {
  const seconds = Number(retryAfter ?? numberAt(body, "details", "retryAfterSeconds"));
  const message =
    status === 401
      ? "The credentials were refused (HTTP 401); they may have expired. Log in again, and Wavegate picks them up."
      : (textAt(body, "message") ?? `HTTP ${status}`);
  return new ApiError(status, message, seconds > 0 ? seconds * 1000 : undefined);
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof ApiError ? error.status : undefined;
}

/** Fit to show. */
export function describeFailure(error: unknown): string {
  // The parser's message quotes the text, which may be anything.
  if (error instanceof SyntaxError) return "The answer is not JSON.";
  const text = (error instanceof Error && error.message) || (textAt(error, "code") ?? String(error));
  return scrub(text.trim()).slice(0, 1000);
}
