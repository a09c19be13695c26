/** Jsonnet would read any path, so each import is checked and copied here. */
import { parentPath, pathInside, type Tree } from "@/server/base/files/tree";
import { Broken } from "@/server/base/source-errors";
import { Stage } from "./stage";

export const ROOT = "repository";

const BETWEEN_TOKENS = /\s+|(?:\/\/|#)[^\n]*|\/\*[^]*?(?:\*\/|$)/y;
const LITERAL = /@?(["'])(.*?)(?:\1(\1?)|$)/sy;
/** The word in a comment is read to that comment's end. Text that is read this often is made to stall the search. */
const MOST_REREADS = 10;

interface Import {
  path: string;
  isCode: boolean;
  isPlain: boolean;
}

/** Imports are always literals. This also finds the word in strings and comments, which errs on the safe side. */
export function importsIn(text: string): Import[] {
  let read = 0;
  return [...text.matchAll(/import(str|bin)?(?![\w])/g)].flatMap((match) => {
    let position = match.index + match[0].length;
    for (BETWEEN_TOKENS.lastIndex = position; BETWEEN_TOKENS.test(text);) position = BETWEEN_TOKENS.lastIndex;
    LITERAL.lastIndex = position;
    const [literal = "", , path = "", doubled] = LITERAL.exec(text) ?? [];
    read += position + literal.length - match.index;
    if (read > MOST_REREADS * Math.max(text.length, 100_000))
      throw new Broken("Its imports cannot be told from its comments.");
    return doubled === undefined ? [] : [{ path, isCode: !match[1], isPlain: !doubled }];
  });
}

/** A `..` after a name could pass through a folder that exists here but not on the stage. */
function climbsOnlyAtStart(path: string): boolean {
  const names = path.split("/");
  return names.slice(0, names.lastIndexOf("..") + 1).every((name) => ["", ".", ".."].includes(name));
}

/** Copies a file and all that it imports. Throws Broken. */
export function stageProgram(tree: Tree, main: string, libraries: readonly string[]): Stage {
  const stage = new Stage();
  // Jsonnet must find each import where it is found here, or it would go on to a place that was not checked.
  for (const folder of libraries) stage.put(`${ROOT}/${folder}/.library`, "");
  stage.put(`${ROOT}/${main}`, tree.text(main) ?? "");
  const code = new Set([main]);
  for (const importer of code)
    for (const { path, isCode, isPlain } of importsIn(tree.text(importer) ?? "")) {
      if (!isPlain || !climbsOnlyAtStart(path)) throw new Broken(`The import ${path} is not a plain path.`);
      // Jsonnet tries the file's own folder, then the libraries from the last, and stops at the first hit.
      const base = [parentPath(importer), ...libraries.toReversed()].find(
        (folder) => tree.typeOf(pathInside(folder, path)) === "file",
      );
      if (base === undefined) continue;
      const file = pathInside(base, path);
      if (!stage.files.has(`${ROOT}/${file}`)) stage.put(`${ROOT}/${file}`, tree.bytes(file) ?? "");
      if (isCode) code.add(file);
    }
  return stage;
}
