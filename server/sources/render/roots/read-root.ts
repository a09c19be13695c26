import type { RootConfig } from "@/lib/model/config";
import { Unavailable } from "@/server/base/source-errors";
import { attempt, type Contents } from "../model/contents";
import type { Scan } from "../parse/scan";
import type { RenderContext } from "../renderers/controller";
import { CONTROLLERS, readPlainRoot } from "../renderers/controllers";

async function read(context: RenderContext, scan: Scan, root: RootConfig): Promise<Contents> {
  const { tree } = scan;
  const { path } = root;
  if (!tree.typeOf(path)) throw new Unavailable(`The root ${path} does not exist.`, "Correct the root's path.");
  for (const controller of CONTROLLERS) {
    const contents = await controller.readRoot?.(context, scan, root);
    if (contents) return contents;
  }
  return readPlainRoot(context, tree, root);
}

/** What a root holds. Its path, and its values files unless they are absolute, are paths in the working tree. */
export function readRoot(context: RenderContext, scan: Scan, root: RootConfig): Promise<Contents> {
  return context.memo.get(`root ${JSON.stringify(root)}`, () =>
    attempt({ type: "path", name: root.path || "." }, () => read(context, scan, root)),
  );
}
