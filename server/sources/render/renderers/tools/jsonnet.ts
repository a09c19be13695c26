import { manifestsOf } from "@/lib/kube/manifests";
import { itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { parentPath, pathInside, type Tree } from "@/server/base/files/tree";
import { Broken } from "@/server/base/source-errors";
import { joinContents, type Contents } from "@/server/sources/render/model/contents";
import { importsIn, ROOT, stageProgram } from "@/server/sources/render/stage/jsonnet-stage";
import type { ToolContext } from "./tool-context";
import { toolMessage } from "./tool-message";

/** Evaluates one file. `settings` is an Application's `directory.jsonnet`. Throws Unavailable or Broken. */
export async function evaluateJsonnet(
  context: ToolContext,
  tree: Tree,
  file: string,
  settings: unknown,
  expand: (text: string) => string,
): Promise<Contents> {
  const source = { ...tree.source(file), generated: true };
  const libraries = [parentPath(file), ...textsAt(settings, "libs").map((folder) => pathInside("", folder))];
  const stage = stageProgram(tree, file, libraries);
  const variables = (field: string, flag: string) =>
    itemsAt(settings, field).map((variable, index) => {
      const name = textAt(variable, "name")?.replace(/^-+/, "") || "_";
      const value = expand(String(variable.value ?? ""));
      if (variable.code === true && importsIn(`${name}=${value}`).length > 0)
        throw new Broken("A Jsonnet variable may not import.", source);
      // Any user of the machine can read a command line.
      stage.put(`${flag}-${index}`, value);
      return [
        `--${flag}-${variable.code === true ? "code" : "str"}-file`,
        `${name.replaceAll("=", "_")}=${flag}-${index}`,
      ];
    });
  const paths = libraries.map((folder) => ["--jpath", `${ROOT}/${folder}`]);
  const args = [...paths, ...variables("tlas", "tla"), ...variables("extVars", "ext"), `${ROOT}/${file}`].flat();
  const output = await context.tools.run("jsonnet", args, stage);
  if (!output.ok) {
    const line = /^:\(?(\d+)/.exec(output.text.split(`${ROOT}/${file}`)[1] ?? "")?.[1];
    // The message's later lines quote the code.
    const message = toolMessage((output.text.split("\n")[0] ?? "").replaceAll(`${ROOT}/`, ""), stage, settings);
    throw new Broken(`jsonnet: ${message}`, { ...source, line: line ? Number(line) : undefined });
  }
  return context.cache.get(`jsonnet ${output.key} ${JSON.stringify(source)}`, () =>
    joinContents([
      manifestsOf(
        [JSON.parse(output.text) as unknown].flat().filter((item) => item !== null),
        source,
      ),
    ]),
  );
}
