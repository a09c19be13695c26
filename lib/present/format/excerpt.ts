/*
 * An excerpt shows only the lines that name an object and decide its order. Choosing what to show, and not what to
 * hide, keeps values out even of templates and broken files, which cannot be parsed and redacted.
 */

export interface ExcerptLine {
  number: number;
  text: string;
}

interface KeyLine extends ExcerptLine {
  path: string;
  /** Which item of a List the line belongs to. */
  item: number;
}

const SHOWN_PATH = new RegExp(
  "^(apiVersion|kind|metadata>(name|generateName)" +
    "|(spec>template>)?metadata>annotations>(argocd.argoproj.io/(sync-wave|sync-options|hook)|helm.sh/hook(-weight)?)" +
    "|spec>(wait|dependsOn>name|installPlanApproval|syncPolicy>retry>limit))$",
);
const KEY_LINE = /^( *(?:- +)?)(["']?)([\w./-]+)\2:(?: +|$)(.*)$/;
const ONE_SCALAR = /^(?:"[^"]*"|'[^']*'|(?:[\w./=+:-]|,(?=\w)|\{\{[^{}]*\}\})+)/;
const DOCUMENT_MARK = /^(---|\.\.\.)(\s|$)/;
const MOST_LINES = 9;

/** The excerpt of the object at or around `line`, which counts from 1. */
export function excerptOf(lines: readonly string[], line: number): ExcerptLine[] {
  const keys = keyLinesOfDocument(lines, line);
  const item = keys.findLast(({ number }) => number <= line)?.item ?? 0;
  const own = keys.filter((key) => key.item === item);
  if (!own.some(({ path }) => path === "kind")) return [];
  const shown = own.filter(({ path }) => SHOWN_PATH.test(path)).slice(0, MOST_LINES);
  const parents = shown.flatMap((child) =>
    child.path
      .split(">")
      .slice(0, -1)
      .map((_, depth, steps) => {
        const path = steps.slice(0, depth + 1).join(">");
        return own.findLast((key) => key.number < child.number && key.path === path);
      }),
  );
  return own
    .filter((key) => shown.includes(key) || parents.includes(key))
    .map(({ number, text }) => ({ number, text }));
}

function keyLinesOfDocument(lines: readonly string[], line: number): KeyLine[] {
  let start = Math.min(line, lines.length);
  while (start > 0 && !DOCUMENT_MARK.test(lines[start - 1] ?? "")) start--;
  const keys: KeyLine[] = [];
  const open: { column: number; key: string }[] = [];
  let item = 0;
  for (let index = start; index < lines.length && !DOCUMENT_MARK.test(lines[index] ?? ""); index++) {
    const [whole, lead, , key, value] = KEY_LINE.exec(lines[index] ?? "") ?? [];
    if (whole === undefined || lead === undefined || key === undefined || value === undefined) continue;
    while ((open.at(-1)?.column ?? -1) >= lead.length) open.pop();
    open.push({ column: lead.length, key });
    const inList = open[0]?.key === "items";
    if (inList && open.length === 2 && lead.includes("-")) item++;
    const path = open
      .slice(inList ? 1 : 0)
      .map((step) => step.key)
      .join(">");
    const scalar = SHOWN_PATH.test(path) ? (ONE_SCALAR.exec(value)?.[0] ?? "") : "";
    const text = `${whole.slice(0, whole.length - value.length)}${scalar}`.trimEnd();
    keys.push({ number: index + 1, text, path, item: inList ? item : 0 });
  }
  return keys;
}
