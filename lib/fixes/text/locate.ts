import { isNode } from "yaml";
import { textAt, valueAt } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import { parseDocuments, type Path, valueOfDocument } from "./yaml-file";

/** An object in a file: a whole document, or an item of a List. */
export interface Located {
  document: number;
  path: Path;
  value: unknown;
  /** Offsets: of the document with its `---`, and of its end. */
  start: number;
  end: number;
  lastLine: number;
}

/** Those that can be the source of `ref`, or all. An overlay may have added a prefix or a suffix to the name. */
export function objectsIn(text: string, ref?: Ref): Located[] {
  const lineAt = (offset: number) => text.slice(0, offset - 1).split("\n").length;
  const objects = parseDocuments(text).flatMap((parsed, document) => {
    const value = valueOfDocument(parsed);
    if (value === null) return [];
    const [start, end] = [parsed.range[0], parsed.range[2]];
    const items = valueAt(value, "items");
    if (!Array.isArray(items)) return [{ document, path: [], value, start, end, last: end }];
    return items.map((item: unknown, index) => {
      const node = parsed.getIn(["items", index], true);
      const last = (isNode(node) && node.range?.[1]) || end;
      return { document, path: ["items", index] as Path, value: item, start, end, last };
    });
  });
  const fits = ({ value }: { value: unknown }) => {
    const name = textAt(value, "metadata", "name") ?? textAt(value, "metadata", "generateName");
    return (
      !ref ||
      (textAt(value, "kind") === ref.kind && name !== undefined && (ref.name.includes(name) || name.includes("${")))
    );
  };
  return objects.filter(fits).map(({ last, ...object }) => ({ ...object, lastLine: lineAt(last) }));
}

/** The position among `objects` of the one at a line. Without a line, there must be only one. */
export function positionAt(objects: Located[], line: number | undefined): number {
  if (objects.length === 1) return 0;
  return line === undefined ? -1 : objects.findIndex(({ lastLine }) => lastLine >= line);
}
