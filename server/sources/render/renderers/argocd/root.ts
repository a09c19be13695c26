import { posix } from "node:path";
import type { RootConfig } from "@/lib/model/config";
import { HOME_CLUSTER, makeRef } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import { childPath, type Tree } from "@/server/base/files/tree";
import { unlessBroken } from "@/server/base/source-errors";
import { joinContents, type Contents } from "../../model/contents";
import { kustomizationIn } from "../../parse/kustomization";
import { readManifests } from "../../parse/read-manifests";
import type { RenderContext } from "../controller";
import { renderChart } from "../tools/helm";
import { kustomizeBuild } from "../tools/kustomize";
import { readValues } from "../tools/root-values";
import { withAppsChart } from "./apps-chart";
import { renderDirectory } from "./directory";

/** No Application is pointed at it, so a `package.json` beside the manifests is no fault. */
async function readFolder(context: RenderContext, tree: Tree, path: string): Promise<Contents> {
  const contents = await renderDirectory(context, { spec: {}, expand: String }, { tree, path });
  const isManifest = (file = "") => unlessBroken(() => tree.text(file))?.includes("apiVersion") ?? true;
  const failures = contents.failures.filter(({ source }) => isManifest(source?.file));
  return { ...contents, failures };
}

async function read(context: RenderContext, tree: Tree, root: RootConfig): Promise<Contents> {
  const { path } = root;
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

export async function readPlainRoot(context: RenderContext, tree: Tree, root: RootConfig): Promise<Contents> {
  return withAppsChart(await read(context, tree, root));
}

/** Manifests that no unit holds are shown as one Application would sync them. */
export function implicitUnit(name: string, root: Contents): RenderedUnit {
  const spec = {
    project: "default",
    destination: { name: "in-cluster", namespace: "default" },
    source: { path: name },
    syncPolicy: { automated: {} },
  };
  const ref = makeRef(
    "argoproj.io",
    "Application",
    "argocd",
    posix.basename(name).replace(/\.(ya?ml|json)$/, "") || "repository",
  );
  const object = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name: ref.name, namespace: ref.namespace },
    spec,
  };
  return { ref, definition: { object }, manifests: root.manifests, unread: root.unread, failures: root.failures };
}
