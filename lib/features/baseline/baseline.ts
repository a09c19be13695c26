import { locationOf } from "@/lib/model/names";
import { reaches } from "@/lib/model/severity";
import { compareText } from "@/lib/base/collections";
import { type Finding, SEVERITIES, type Severity } from "@/lib/model/finding";
import { isFields, textAt, valueAt } from "@/lib/model/kube";

const FORMAT = "wavegate-baseline";
const VERSION = 1;

/** The severity at which each finding was accepted, by id. */
export type Baseline = ReadonlyMap<string, Severity>;

/** The file of a baseline. Only `id` and `severity` are read back. The rest is for whoever reviews the file. */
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
    content.findings.map((entry: unknown, index) => {
      const id = textAt(entry, "id");
      const severity = SEVERITIES.find((known) => known === valueAt(entry, "severity"));
      if (!id || !severity)
        throw fault(`findings[${index}] needs an "id", and a "severity" of error, warning or note.`);
      return [id, severity];
    }),
  );
}

/** Whether the baseline covers a finding. One that has got worse counts as new. */
export function accepts(baseline: Baseline, finding: Finding<string>): boolean {
  const severity = baseline.get(finding.id);
  return severity !== undefined && reaches({ severity }, finding.severity);
}
