import { Broken, Unavailable } from "@/server/base/source-errors";

/** Something else was meant to fill these in: `${ENV}`, `$(ENV)`, `{{ env }}`, `<ENV>`, `__ENV__`. */
const PLACEHOLDER = /[${<]|__\w+__/;

/**
 * What to throw for a path that is not there. It is an error only if `isCertain` that the controller reads the very
 * files that were looked through.
 */
export function missingPath(message: string, path: string, isCertain: boolean, hint: string): Error {
  return isCertain && !PLACEHOLDER.test(path) ? new Broken(message) : new Unavailable(message, hint);
}
