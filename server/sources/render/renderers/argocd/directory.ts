import { matchesGlob } from "@/lib/base/glob";
import type { Parsed } from "@/lib/kube/manifests";
import { fieldsAt, textAt } from "@/lib/model/kube";
import type { TreeFolder, Tree } from "@/server/base/files/tree";
import { LIMITS, megabytes } from "@/server/base/limits";
import type { AgingCache } from "@/server/base/memo";
import { Broken, unlessBroken } from "@/server/base/source-errors";
import { attempt, joinContents, type Contents } from "@/server/sources/render/model/contents";
import { MANIFEST_FILE, readManifests } from "@/server/sources/render/parse/read-manifests";
import { evaluateJsonnet } from "../tools/jsonnet";
import type { ToolContext } from "../tools/tool-context";
import type { AppSource } from "./source";

const NOTHING: Parsed = { manifests: [], failures: [] };

function readFile(cache: AgingCache, tree: Tree, file: string): Parsed {
  try {
    const text = tree.text(file) ?? "";
    if (text.includes("+argocd:skip-file-rendering")) return NOTHING;
    const parsed = readManifests(cache, tree, file);
    const [failure] = parsed.failures;
    if (!failure || file.endsWith(".json")) return parsed;
    // A file that starts with something else, such as Helm values, is passed over unless it looks like a manifest.
    const startsWell = (parsed.manifests[0]?.source?.line ?? Infinity) < (failure.source?.line ?? 0);
    return startsWell || ["apiVersion:", "kind:", "metadata:"].every((word) => text.includes(word)) ? parsed : NOTHING;
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    return { manifests: [], failures: [{ message: error.message, source: error.source }] };
  }
}

/** A plain folder. Only Jsonnet files need a program. */
export async function renderDirectory(
  context: ToolContext,
  { spec, expand }: Pick<AppSource, "spec" | "expand">,
  { tree, path }: TreeFolder,
): Promise<Contents> {
  const settings = fieldsAt(spec, "directory");
  const include = textAt(settings, "include");
  const exclude = textAt(settings, "exclude");
  const parts: Partial<Contents>[] = [];
  let size = 0;
  for (const file of tree.filesBelow(path, () => settings?.recurse !== true)) {
    const relative = path ? file.slice(path.length + 1) : file;
    if (exclude && matchesGlob(exclude, relative, "gobwas")) continue;
    if (include && !matchesGlob(include, relative, "gobwas")) continue;
    if (MANIFEST_FILE.test(file)) {
      size += unlessBroken(() => tree.text(file))?.length ?? 0;
      if (size > LIMITS.outputBytes) throw new Broken(`Its manifests come to over ${megabytes(LIMITS.outputBytes)}.`);
      parts.push(readFile(context.cache, tree, file));
    } else if (file.endsWith(".jsonnet")) {
      const part = { type: "path", name: file, source: tree.source(file) } as const;
      parts.push(await attempt(part, () => evaluateJsonnet(context, tree, file, settings?.jsonnet, expand)));
    }
  }
  return joinContents(parts);
}
