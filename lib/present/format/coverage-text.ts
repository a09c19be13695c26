import { coverageText, cureText, reasonLines, type CoverageReport } from "@/lib/view/coverage";
import { paint, type Terminal, wrap } from "@/lib/base/terminal";

const MOST_CURES = 5;
const MOST_REASONS = 3;
const MOST_ASSUMPTIONS = 3;

/** The first `limit` lines and a count of the rest, or all of them when only one would be left out. */
export function firstFew(lines: string[], limit: number, rest: string): string[] {
  const hidden = lines.length - limit;
  return hidden > 1 ? [...lines.slice(0, limit), `and ${hidden} more; ${rest}`] : lines;
}

/** What was not read, by cure, and what was assumed. With `flag`, long lists are cut and name it. */
export function coverageBlocks({ notRead, assumptions }: CoverageReport, terminal: Terminal, flag?: string): string[] {
  const few = (lines: string[], limit: number) => (flag ? firstFew(lines, limit, `${flag} lists them`) : lines);
  const cures = notRead.map((cure, index) =>
    [
      wrap(terminal, cureText(cure), 4),
      ...few(reasonLines(cure, flag ? 2 : Infinity), index < 2 ? MOST_REASONS : 1).map((line) =>
        paint(terminal, "dim", `    ${wrap(terminal, line, 6)}`),
      ),
    ].join("\n"),
  );
  const block = (title: string, items: string[]) =>
    items.length > 0 ? [[paint(terminal, "bold", title), ...items].join("\n  ")] : [];
  return [
    ...block("Not read:", few(cures, MOST_CURES)),
    ...block(
      "Assumed:",
      few(assumptions, MOST_ASSUMPTIONS).map((sentence) => wrap(terminal, sentence, 4)),
    ),
  ];
}

export function coverageLine({ coverage }: Pick<CoverageReport, "coverage">): string {
  return `Coverage of ${coverageText(coverage)}.`;
}
