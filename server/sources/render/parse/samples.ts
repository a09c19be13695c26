import { isBelow } from "@/server/base/files/tree";

/** `clusters/test` is a cluster like any other. */
export const SAMPLES =
  /(^|\/)(?<!(?:clusters?|envs?|environments?|overlays|stages?)\/)(examples?|samples?|docs?|tests?|testdata|fixtures|e2e|archived?|deprecated|_templates?|\.[^/]+)\/|^\/?demos?\/|[/.](example|sample)\.ya?ml$/;

/** Whether a file lies among examples or tests that none of the roots does. A hidden folder is not one of those. */
export function isOthersSample(file: string, roots: readonly string[]): boolean {
  const match = SAMPLES.exec(file);
  if (!match?.[0].endsWith("/") || match[2]?.startsWith(".")) return false;
  const folder = file.slice(0, match.index + match[0].length - 1);
  return !roots.some((root) => isBelow(folder, root));
}
