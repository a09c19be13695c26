import { groupBy } from "@/lib/model/collections";
import type { Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import type { Source } from "@/lib/model/ref";
import type { Unresolved } from "@/lib/model/report";
import {
  groupByStory,
  scopeOf,
  summaryOf,
  unresolvedSentence,
  type CheckResult,
  type ToldFinding,
} from "./check-result";
import { oneLine } from "./escape";
import type { ExcerptLine } from "./excerpt";
import { type Fact, factsOf, splitListing } from "./finding-facts";
import { fullName, listSome, locationOf } from "./names";
import { paint, type Terminal, wrap } from "./terminal";

export interface TextOptions extends Terminal {
  /** Tell the notes and every unread part, which are otherwise only counted. */
  notes: boolean;
  excerpt(source: Source): ExcerptLine[];
}

const LABEL_WIDTH = 10;
const FOLDED_LENGTH = 5;

export function checkText(result: CheckResult, options: TextOptions): string {
  const shown = result.findings.filter(({ severity }) => options.notes || severity !== "note");
  const folded = result.findings.length - shown.length;
  const stories = shown.length > 0 ? groupByStory(shown, result.alternatives) : [];
  const ink = result.findings[0]?.severity ?? "good";
  const footer = [
    ...scopeOf(result.alternatives).map((sentence) => paint(options, "dim", wrap(options, sentence, 0))),
    paint(options, ink, `Result: ${summaryOf(result)}.`) + (folded > 0 ? " --notes shows the notes." : ""),
  ];
  const blocks = [
    ...stories.map((story) => storyText(story, result.alternatives.length, options)),
    ...unresolvedText(result.unresolved, options, options.notes),
    footer.join("\n"),
  ];
  return `${blocks.join("\n\n")}\n`;
}

type Headed = Pick<Finding<string>, "severity" | "rule" | "message">;

export function findingLine({ severity, rule, message }: Headed): string {
  return `${severity}[${rule}]: ${message}`;
}

export function headingText(finding: Headed, terminal: Terminal): string {
  const text = wrap(terminal, findingLine(finding), 2);
  const cut = text.indexOf(":") + 1;
  return paint(terminal, finding.severity, text.slice(0, cut)) + paint(terminal, "bold", text.slice(cut));
}

/** The leading finding in full, and a line for each of the others. */
export function storyText(
  [lead, ...others]: [ToldFinding, ...ToldFinding[]],
  rootCount: number,
  options: TextOptions,
): string {
  const facts = [...factsOf(lead, rootCount), { label: "id", lines: [lead.id] }];
  if (others.length > 0) facts.push({ label: "also", lines: followerLines(lead, others, options.notes) });
  return [
    headingText(lead, options),
    ...(lead.source ? sourceLines(lead.source, options) : []),
    ...facts.map((fact) => factText(fact, options)),
  ].join("\n");
}

function followerLines(lead: ToldFinding, others: ToldFinding[], all: boolean): string[] {
  const shown = all ? others : others.slice(0, 2 * FOLDED_LENGTH);
  const lines = shown.map((other) => {
    const place = other.source ? `${locationOf(other.source)}: ` : "";
    const fix = other.rule !== lead.rule && other.advice ? ` ${other.advice}` : "";
    return `${place}${findingLine(other)}${fix}`;
  });
  return shown.length < others.length
    ? [...lines, `and ${others.length - shown.length} more; --notes lists them`]
    : lines;
}

function sourceLines(source: Source, options: TextOptions): string[] {
  const margin = (text: string, mark: string) => paint(options, "dim", `${text.padStart(LABEL_WIDTH - 1)} ${mark}`);
  return [
    `${paint(options, "dim", "-->".padStart(LABEL_WIDTH + 1))} ${oneLine(locationOf(source))}`,
    ...options.excerpt(source).map(({ number, text }) => {
      const indent = " ".repeat(text.length - text.trimStart().length);
      return `${margin(String(number), "|")} ${indent}${oneLine(text)}`;
    }),
  ];
}

export function factText({ label, lines, verbatim }: Fact, terminal: Terminal): string {
  const indent = LABEL_WIDTH + 2;
  const body = lines
    .map(splitListing)
    .flatMap(({ prose, listing }) => [
      verbatim ? prose : wrap(terminal, prose, indent),
      ...(listing ? listing.split("\n").map((line) => (verbatim ? line : `  ${line}`)) : []),
    ]);
  return `${paint(terminal, "dim", `${label.padStart(LABEL_WIDTH)}:`)} ${body.join(`\n${" ".repeat(indent)}`)}`;
}

/** One block, or none when everything was read. */
export function unresolvedText(unresolved: Unresolved[], terminal: Terminal, all: boolean): string[] {
  if (unresolved.length === 0) return [];
  const causes = [...groupBy(unresolved, ({ reason, hint }) => `${reason}\n${hint}`).values()];
  const shown = all || causes.length <= FOLDED_LENGTH + 1 ? causes : causes.slice(0, FOLDED_LENGTH);
  const hidden = unresolved.length - shown.flat().length;
  const sentence = (parts: (typeof causes)[number]) => {
    const units = [...new Set(parts.flatMap(({ unit }) => (unit ? fullName(unit) : [])))];
    const cause = unresolvedSentence({ ...parts[0], unit: undefined });
    return units.length > 0 ? `${listSome(units, all ? Infinity : 2)}: ${cause}` : cause;
  };
  const lines = [
    paint(terminal, "bold", `Not read (${countOf(unresolved.length, "part")}):`),
    ...shown.map((parts) => `  - ${wrap(terminal, sentence(parts), 4)}`),
    ...(hidden > 0 ? [`  and ${hidden} more; --notes lists them`] : []),
  ];
  return [lines.join("\n")];
}
