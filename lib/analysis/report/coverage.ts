import type { Reading, UnitCoverage, UnitSummary, Unresolved } from "@/lib/model/report";

type Counted = Pick<UnitSummary, "reading" | "contents">;

/** History from before `reading` was recorded has only `contents`. */
export function readingOf({ reading, contents }: Counted): Reading {
  return reading ?? (contents === "unread" ? "unread" : "read");
}

export const isUnread = (unit: Counted) => ["unread", "broken"].includes(readingOf(unit));

export function coverageOf(units: readonly Counted[]): UnitCoverage {
  const count = (reading: Reading) => units.filter((unit) => readingOf(unit) === reading).length;
  return { units: units.length - count("assumed"), read: count("read"), fromCatalog: count("catalog") };
}

export const unreadCount = ({ units, read, fromCatalog }: UnitCoverage) => units - read - fromCatalog;

/** The share that was read or judged from the catalog. */
export const percentCovered = ({ units, read, fromCatalog }: UnitCoverage) =>
  units > 0 ? (100 * (read + fromCatalog)) / units : 0;

/** Why a run that found nothing proves nothing, and what to do. Undefined if it saw enough to pass. */
export function blindnessOf(coverage: UnitCoverage, unresolved: readonly Unresolved[]): string | undefined {
  const lack = missingProgramsOf(unresolved);
  if (lack) return lack;
  if (coverage.units === 0)
    return "No Argo CD or Flux unit was found. Name the entry point with --root; a chart may need --values or --set. For live state, give the cluster that the controller runs in.";
  if (percentCovered(coverage) > 0) return undefined;
  const example = unresolved.find(({ hint }) => hint);
  const cure = example?.hint ? ` ${example.reason} ${hintSentence(example.hint)}` : "";
  return `No unit was read or judged from the catalog.${cure}`;
}

export function missingProgramsOf(unresolved: readonly Unresolved[]): string | undefined {
  const programs = [...new Set(unresolved.flatMap(({ missingProgram }) => missingProgram ?? []))].sort();
  if (programs.length === 0) return undefined;
  const [is, it] = programs.length > 1 ? ["are", "them"] : ["is", "it"];
  return `${programs.join(" and ")} ${is} not installed, so the sources that need ${it} were not read. Put ${it} on the PATH, and run again.`;
}

export const asSentence = (text: string) => text.replace(/[^.!?]$/, "$&.");

export const hintSentence = (hint: string) => asSentence(hint.startsWith("--") ? `Pass ${hint}` : hint);
