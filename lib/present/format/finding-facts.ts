import type { Evidence } from "@/lib/model/health";
import { rootsText } from "@/lib/view/alternatives";
import type { ReportedFinding } from "@/lib/view/check-result";
import { printable } from "@/lib/base/escape";
import { fullName, listSome, locationOf, timeText } from "@/lib/model/names";

export interface Fact {
  label: string;
  lines: string[];
  /** The lines are meant to be copied, so they are never wrapped. */
  verbatim?: boolean;
}

const SUBJECTS_SHOWN = 3;

/** A line for the object, then one for each of its events. */
export function evidenceLines({ ref, state, summary, events = [] }: Evidence<string>): string[] {
  return [`${fullName(ref)} (${state}): ${summary}`, ...events.map(({ reason, message }) => `${reason}: ${message}`)];
}

/** A text's first line is prose. What follows it is YAML or a tool's output, whose layout counts. */
export function splitListing(text: string): { prose: string; listing: string } {
  const [prose = "", ...rest] = printable(text).split("\n");
  return { prose, listing: rest.join("\n").replace(/^\n+/, "").trimEnd() };
}

/** All that a finding says beyond its message, in the order in which every format prints it. */
export function factsOf(finding: ReportedFinding, rootCount: number): Fact[] {
  const { cause, causeSource, subjects, unit, detail, remedy, since, roots } = finding;
  const fact = (label: string, ...lines: (string | undefined | false)[]) => ({
    label,
    lines: lines.filter((line) => typeof line === "string"),
  });
  const isAboutItsUnit = subjects.length === 1 && unit && subjects.map(fullName).includes(fullName(unit));
  const where = unit && !isAboutItsUnit ? `, in ${fullName(unit)}` : "";
  return [
    fact("affects", subjects.length > 0 && `${listSome(subjects.map(fullName), SUBJECTS_SHOWN)}${where}`),
    fact("cause", cause && `${fullName(cause)}${causeSource ? ` (${locationOf(causeSource)})` : ""}`),
    fact("since", since !== undefined && timeText(since)),
    fact("why", detail, finding.uncertain && "This rests on a guess."),
    fact("path", ...(finding.path ?? []).map((step, index) => `${index + 1}. ${step}`)),
    fact("evidence", ...(finding.evidence ?? []).flatMap(evidenceLines)),
    fact("do now", remedy?.advice),
    { ...fact("run", remedy?.command), verbatim: true },
    fact("careful", remedy?.destroys),
    fact("fix", finding.advice),
    fact("roots", roots && rootsText(roots, rootCount)),
  ].filter(({ lines }) => lines.length > 0);
}

/** The message and the facts, for formats that carry plain text. */
export function findingPlainText(finding: ReportedFinding, rootCount: number): string {
  const facts = factsOf(finding, rootCount).map(({ label, lines }) => `${label}: ${lines.join("\n  ")}`);
  return [finding.message, ...facts].join("\n");
}
