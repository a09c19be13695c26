import { readFileSync } from "node:fs";
import { isAbsolute, posix } from "node:path";
import type { RootConfig } from "@/lib/model/config";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { decodeText } from "@/lib/base/yaml/decode";
import { withAppsChart } from "../renderers/argocd/apps-chart";
import { renderDirectory } from "../renderers/argocd/directory";
import { Unavailable, unlessBroken } from "@/server/base/source-errors";
import { attempt, joinContents, type Contents } from "../model/contents";
import { CONTROLLERS } from "../renderers/controllers";
import { childPath, type Tree } from "@/server/base/files/tree";
import { readManifests } from "../parse/read-manifests";
import { renderChart, ValuesText } from "../renderers/tools/helm";
import { kustomizationIn } from "../parse/kustomization";
import { kustomizeBuild } from "../renderers/tools/kustomize";
import type { Scan } from "../parse/scan";
import type { RenderContext } from "../renderers/controller";

export function readValues(tree: Tree, file: string): ValuesText {
  const text = isAbsolute(file) ? decodeText(readFileSync(file)) : tree.text(file);
  if (text === undefined)
    throw new Unavailable(`The values file ${file} does not exist.`, "Correct the root's values.");
  return new ValuesText(text, { file });
}

/** No Application is pointed at it, so a `package.json` beside the manifests is no fault. */
async function readFolder(context: RenderContext, tree: Tree, path: string): Promise<Contents> {
  const contents = await renderDirectory(context, { spec: {}, expand: String }, { tree, path });
  const isManifest = (file = "") => unlessBroken(() => tree.text(file))?.includes("apiVersion") ?? true;
  const failures = contents.failures.filter(({ source }) => isManifest(source?.file));
  return { ...contents, failures };
}

async function read(context: RenderContext, scan: Scan, root: RootConfig): Promise<Contents> {
  const { tree } = scan;
  const { path } = root;
  if (!tree.typeOf(path)) throw new Unavailable(`The root ${path} does not exist.`, "Correct the root's path.");
  for (const controller of CONTROLLERS) {
    const contents = await controller.readRoot?.(context, scan, root);
    if (contents) return contents;
  }
  if (tree.typeOf(path) === "file") return joinContents([readManifests(context.cache, tree, path)]);
  if (kustomizationIn(tree, path)) return kustomizeBuild(context, { tree, path });
  if (!tree.typeOf(childPath(path, "Chart.yaml"))) return readFolder(context, tree, path);
  return renderChart(context, {
    chart: { tree, path },
    releaseName:
      root.releaseName ??
      (posix
        .basename(path)
        .toLowerCase()
        .replace(/[^a-z\d]+/g, "-")
        .replace(/^-|-$/g, "") ||
        "root"),
    namespace: "argocd",
    values: (root.values ?? []).map((file) => readValues(tree, file)),
    set: root.set,
    cluster: HOME_CLUSTER,
    source: tree.source(childPath(path, "Chart.yaml")),
  });
}

/** What a root holds. Its path, and its values files unless they are absolute, are paths in the working tree. */
export function readRoot(context: RenderContext, scan: Scan, root: RootConfig): Promise<Contents> {
  return context.memo.get(`root ${JSON.stringify(root)}`, () =>
    attempt({ type: "path", name: root.path || "." }, async () => withAppsChart(await read(context, scan, root))),
  );
}
