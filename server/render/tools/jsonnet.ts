import { itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { manifestsOf } from "@/lib/yaml/manifests";
import { Broken, joinContents, type Contents } from "../contents";
import type { Session } from "../session";
import { parentPath, pathInside, type Tree } from "../sources/tree";
import { Stage } from "./stage";
import { toolMessage } from "./tool-message";

const ROOT = "repository";
const BETWEEN_TOKENS = /\s+|(?:\/\/|#)[^\n]*|\/\*[^]*?\*\//y;
const LITERAL = /@?(["'])(.*?)\1(\1?)/sy;

/** Imports are always literals. This also finds the word in strings and comments, which errs on the safe side. */
function importsIn(text: string): { path: string; isCode: boolean; isPlain: boolean }[] {
  return [...text.matchAll(/import(str|bin)?(?![\w])/g)].flatMap((match) => {
    let position = match.index + match[0].length;
    for (BETWEEN_TOKENS.lastIndex = position; BETWEEN_TOKENS.test(text);) position = BETWEEN_TOKENS.lastIndex;
    LITERAL.lastIndex = position;
    const [, , path, doubled] = LITERAL.exec(text) ?? [];
    return path === undefined ? [] : [{ path, isCode: !match[1], isPlain: !doubled }];
  });
}

/** Jsonnet would read any path, so each import is checked and copied here. */
function stageImports(
  tree: Tree,
  code: string,
  folder: string,
  libraries: string[],
  stage: Stage,
  seen: Set<string>,
): void {
  for (const { path, isCode, isPlain } of importsIn(code)) {
    // A `..` after a name could pass through a folder that exists here but not on the stage.
    if (!isPlain || /[^./][^/]*\/+\.\.\//.test(path)) throw new Broken(`The import ${path} is not a plain path.`);
    // Jsonnet tries the file's own folder, then the libraries from the last, and stops at the first hit.
    for (const base of [folder, ...libraries.toReversed()]) {
      const file = pathInside(base, path);
      const bytes = tree.bytes(file);
      if (!bytes) continue;
      stage.put(`${ROOT}/${file}`, bytes);
      if (isCode && !seen.has(file))
        stageImports(tree, tree.text(file) ?? "", parentPath(file), libraries, stage, seen.add(file));
      break;
    }
  }
}

/** Evaluates one file. `settings` is an Application's `directory.jsonnet`. Throws Unavailable or Broken. */
export async function evaluateJsonnet(
  session: Session,
  tree: Tree,
  file: string,
  settings: unknown,
  expand: (text: string) => string,
): Promise<Contents> {
  const source = { ...tree.source(file), generated: true };
  const libraries = [parentPath(file), ...textsAt(settings, "libs").map((folder) => pathInside("", folder))];
  const stage = new Stage();
  const seen = new Set<string>();
  const variables = (field: string, flag: string) =>
    itemsAt(settings, field).map((variable) => {
      const value = expand(String(variable.value ?? ""));
      if (variable.code === true && importsIn(value).length > 0)
        throw new Broken("A Jsonnet variable may not import.", source);
      return [
        `--${flag}-${variable.code === true ? "code" : "str"}`,
        `${textAt(variable, "name")?.replace(/^-+/, "") || "_"}=${value}`,
      ];
    });
  stage.put(`${ROOT}/${file}`, tree.text(file) ?? "");
  stageImports(tree, tree.text(file) ?? "", parentPath(file), libraries, stage, seen);
  const paths = libraries.map((folder) => ["--jpath", `${ROOT}/${folder}`]);
  const args = [...paths, ...variables("tlas", "tla"), ...variables("extVars", "ext"), `${ROOT}/${file}`].flat();
  const output = await session.tools.run("jsonnet", args, stage);
  if (!output.ok) {
    const line = /^:\(?(\d+)/.exec(output.text.split(`${ROOT}/${file}`)[1] ?? "")?.[1];
    // Its later lines quote the code.
    const message = toolMessage((output.text.split("\n")[0] ?? "").replaceAll(`${ROOT}/`, ""), stage, settings);
    throw new Broken(`jsonnet: ${message}`, { ...source, line: line ? Number(line) : undefined });
  }
  return session.lasting.get(`jsonnet ${output.key} ${JSON.stringify(source)}`, () =>
    joinContents([
      manifestsOf(
        [JSON.parse(output.text) as unknown].flat().filter((item) => item !== null),
        source,
      ),
    ]),
  );
}
