import { locationOf } from "@/lib/model/names";
import { reaches } from "@/lib/model/severity";
import { compareText } from "@/lib/base/collections";
import { type Finding, SEVERITIES, type Severity } from "@/lib/model/finding";
import { isFields, textAt, valueAt } from "@/lib/model/kube";
import { traitsOf } from "@/lib/model/rule-traits";

const FORMAT = "wavegate-baseline";
const VERSION = 1;

/** The severity at which each finding was accepted: by id, and by what it says. */
export type Baseline = ReadonlyMap<string, Severity>;

const wordingKey = (message?: string, file?: string) => `${file}: ${message}`;

/** The file of a baseline. */
export function baselineText(findings: Finding<string>[]): string {
  const entries = findings
    .toSorted((a, b) => compareText(a.id, b.id))
    .map(({ id, severity, rule, source, message }) => ({
      ...{ id, severity, rule, message },
      file: source && locationOf({ ...source, line: undefined }),
    }));
  return `${JSON.stringify({ format: FORMAT, version: VERSION, findings: entries }, null, 2)}\n`;
}

export function parseBaseline(text: string, file: string): Baseline {
  const fault = (cause: string, line?: number) =>
    new Error(`${locationOf({ file, line })}: ${cause} \`wavegate baseline --output FILE\` writes a new one.`);
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    throw fault(
      "The baseline is not valid JSON.",
      position ? text.slice(0, Number(position)).split("\n").length : undefined,
    );
  }
  if (!isFields(content) || content.format !== FORMAT) throw fault("This is not a Wavegate baseline.");
  if (content.version !== VERSION)
    throw fault(`The baseline has version ${JSON.stringify(content.version)}, and this Wavegate reads ${VERSION}.`);
  if (!Array.isArray(content.findings)) throw fault('The baseline has no list of "findings".');
  return new Map(
    content.findings.flatMap((entry: unknown, index) => {
      const id = textAt(entry, "id");
      const severity = SEVERITIES.find((known) => known === valueAt(entry, "severity"));
      if (!id || !severity)
        throw fault(`findings[${index}] needs an "id", and a "severity" of error, warning or note.`);
      return [id, wordingKey(textAt(entry, "message"), textAt(entry, "file"))].map((key) => [key, severity] as const);
    }),
  );
}

/** Whether the baseline covers a finding. One that has got worse counts as new. */
export function accepts(baseline: Baseline, finding: Finding<string>): boolean {
  // The id of a note on a missing API changes with how much was read, as when the catalog learns a chart.
  const mayHaveMoved = finding.severity === "note" && traitsOf(finding).lacks === "api";
  const file = finding.source && locationOf({ ...finding.source, line: undefined });
  const severity =
    baseline.get(finding.id) ?? (mayHaveMoved ? baseline.get(wordingKey(finding.message, file)) : undefined);
  return severity !== undefined && reaches({ severity }, finding.severity);
}
