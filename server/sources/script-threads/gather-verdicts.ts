import type { Verdicts } from "@/lib/model/judge";

type Part = Verdicts | undefined;

const merged = (parts: readonly Part[]) => Object.assign({}, ...parts) as Verdicts;

/** Joins the verdicts of several scripts: at once, unless one of them runs on another thread. */
export function gatherVerdicts(parts: readonly (Part | Promise<Part>)[]): Verdicts | Promise<Verdicts> {
  if (!parts.some((part) => part instanceof Promise)) return merged(parts as Part[]);
  return Promise.all(parts.map(async (part) => part)).then(merged);
}
