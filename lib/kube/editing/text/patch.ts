import { structuredPatch } from "diff";
import { compareText } from "@/lib/base/collections";
import { Unpatchable } from "../unpatchable";
import { hiddenLines } from "./hidden-lines";
import { forRecentTexts } from "./recent";

/** A side is absent where the file does not exist. */
export interface FileChange {
  file: string;
  before?: string;
  after?: string;
}

interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

const isChange = (line: string) => line.startsWith("+") || line.startsWith("-");
const countOn = (side: "+" | "-", lines: string[]) =>
  lines.filter((line) => line.startsWith(side) || line.startsWith(" ")).length;

function quoted(path: string): string {
  return /["\\\t\n]/.test(path) ? JSON.stringify(path) : path;
}

const hiddenIn = forRecentTexts(4, hiddenLines);

/** Throws what `patchOf` would, and spares the diff where nothing is hidden. */
export function assertPrintable(changes: readonly FileChange[]): void {
  if (changes.some(({ before }) => before !== undefined && hiddenIn(before).size > 0)) patchOf(changes);
}

/** One patch in Git's format. It shows no line that holds a secret, and throws Unpatchable if it would have to. */
export function patchOf(changes: readonly FileChange[]): string {
  const pending = changes.filter(({ before, after }) => before !== after).sort((a, b) => compareText(a.file, b.file));
  const renames = new Map<FileChange, FileChange>();
  for (const removed of pending.filter(({ after }) => after === undefined)) {
    const added = pending.find(
      (change) => change.before === undefined && change.after === removed.before && !renames.has(change),
    );
    if (added) renames.set(added, removed);
  }
  const renamed = new Set(renames.values());
  return pending
    .filter((change) => !renamed.has(change))
    .flatMap((change) => {
      const from = renames.get(change)?.file;
      const head = `diff --git ${quoted(`a/${from ?? change.file}`)} ${quoted(`b/${change.file}`)}`;
      if (from === undefined) return [head, ...fileLines(change)];
      return [head, "similarity index 100%", `rename from ${quoted(from)}`, `rename to ${quoted(change.file)}`];
    })
    .map((line) => `${line}\n`)
    .join("");
}

function fileLines({ file, before, after }: FileChange): string[] {
  const name = (side: string, text?: string) =>
    text === undefined ? "/dev/null" : `${quoted(`${side}/${file}`)}${file.includes(" ") ? "\t" : ""}`;
  const hidden = hiddenIn(before ?? "");
  const { hunks } = structuredPatch(file, file, before ?? "", after ?? "", undefined, undefined, { context: 3 });
  return [
    ...(before === undefined ? ["new file mode 100644"] : after === undefined ? ["deleted file mode 100644"] : []),
    `--- ${name("a", before)}`,
    `+++ ${name("b", after)}`,
    ...hunks.flatMap((hunk) => withoutHiddenContext(hunk, hidden, file)).flatMap(hunkLines),
  ];
}

/** Git needs no context before a change, but one line after it unless the file ends there. */
function withoutHiddenContext({ oldStart, newStart, lines }: Hunk, hidden: Set<number>, file: string): Hunk[] {
  let part: Hunk = { oldStart, newStart, lines: [] };
  const parts = [part];
  let oldLine = oldStart - 1;
  for (const line of lines) {
    if (/^[ -]/.test(line)) oldLine++;
    if (line.startsWith("\\") && part.lines.length === 0) continue;
    if (!/^[ -]/.test(line) || !hidden.has(oldLine)) part.lines.push(line);
    else if (isChange(line) || isChange(part.lines.at(-1) ?? ""))
      throw new Unpatchable(`A patch would have to show ${file}:${oldLine}, which may hold a secret.`);
    else
      parts.push((part = { oldStart: oldLine + 1, newStart: part.newStart + countOn("+", part.lines) + 1, lines: [] }));
  }
  return parts.filter((each) => each.lines.some(isChange));
}

function hunkLines({ oldStart, newStart, lines }: Hunk): string[] {
  const span = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return [`@@ -${span(oldStart, countOn("-", lines))} +${span(newStart, countOn("+", lines))} @@`, ...lines];
}
