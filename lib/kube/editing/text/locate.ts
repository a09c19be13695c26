import { isNode } from "yaml";
import { textAt, valueAt } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import { forRecentTexts } from "./recent";
import { parseDocuments, type Path, valueOfDocument } from "./yaml-file";

/** An object in a file: a whole document, or an item of a List. */
export interface Located {
  /** The part of the file that parses alone and holds it, and the number of its document in that part. */
  part: { start: number; text: string };
  document: number;
  path: Path;
  value: unknown;
  /** The offset of its document's end. */
  end: number;
  lastLine: number;
}

/** A parsed part of a file. Its offsets and lines count from the start of the part. */
interface ParsedPart {
  lineBreaks: number;
  objects: (Omit<Located, "part"> & { kind?: string; name?: string })[];
}

const lineBreaksIn = (text: string) => text.split("\n").length - 1;

function parsePart(text: string): ParsedPart {
  const objects = parseDocuments(text).flatMap((parsed, document) => {
    const whole = valueOfDocument(parsed);
    if (whole === null) return [];
    const end = parsed.range[2];
    const at = (path: Path, value: unknown, last: number) => ({
      document,
      path,
      value,
      end,
      lastLine: lineBreaksIn(text.slice(0, last - 1)) + 1,
      kind: textAt(value, "kind"),
      name: textAt(value, "metadata", "name") ?? textAt(value, "metadata", "generateName"),
    });
    const items = valueAt(whole, "items");
    if (!Array.isArray(items)) return [at([], whole, end)];
    return items.map((item: unknown, index) => {
      const node = parsed.getIn(["items", index], true);
      return at(["items", index], item, (isNode(node) && node.range?.[1]) || end);
    });
  });
  return { lineBreaks: lineBreaksIn(text), objects };
}

/** A line that starts with `---` always starts a document. A directive belongs to the one after it. */
const partsOf = (text: string) => (/^\uFEFF?%/m.test(text) ? [text] : text.split(/(?<=\n)(?=---\s)/));

/** Finds objects in files. It parses each document once, however often others in its file are edited. */
export class Locator {
  readonly #parts = new Map<string, ParsedPart>();
  readonly #partsOf = forRecentTexts(4, (text) =>
    partsOf(text).map((part) => {
      const parsed = this.#parts.get(part) ?? parsePart(part);
      // A slice would keep its whole file in memory.
      if (!this.#parts.has(part)) this.#parts.set(structuredClone(part), parsed);
      return { text: part, parsed };
    }),
  );

  /**
   * The objects that can be the source of `ref`, or all. An overlay may have added a prefix or a suffix to the name.
   */
  objectsIn(file: string, ref?: Ref): Located[] {
    const found: Located[] = [];
    let [start, lines] = [0, 0];
    for (const { text, parsed } of this.#partsOf(file)) {
      for (const object of parsed.objects) {
        const { kind, name, end, lastLine } = object;
        if (!ref || (kind === ref.kind && name !== undefined && (ref.name.includes(name) || name.includes("${"))))
          found.push({ ...object, part: { start, text }, end: start + end, lastLine: lines + lastLine });
      }
      start += text.length;
      lines += parsed.lineBreaks;
    }
    return found;
  }
}

/** The position among `objects` of the one at a line. Without a line, there must be only one. */
export function positionAt(objects: Located[], line: number | undefined): number {
  if (objects.length === 1) return 0;
  return line === undefined ? -1 : objects.findIndex(({ lastLine }) => lastLine >= line);
}
