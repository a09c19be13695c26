import { posix } from "node:path";
import { parentPath, pathInside, type Tree } from "@/server/base/files/tree";
import { unlessBroken } from "@/server/base/source-errors";

/** Flux takes a path from the source's root even when it starts with a slash. */
export function specPath(written = ""): string {
  return pathInside("", written.replace(/^\/+/, ""));
}

/** Flux stops a `..` at the source's root. Where that leaves no more than the root, the path is taken for a slip. */
export function clampedPath(written = ""): string {
  return specPath(posix.join("/", written).slice(1).replace(/\/$/, "") || written);
}

/**
 * An OCI artifact or a bucket is often filled from a subfolder. This is the outermost folder above `file` from which
 * a path that is `written` in it leads to a folder.
 */
export function baseOf(tree: Tree, file: string, written: string | undefined): string | undefined {
  const path = unlessBroken(() => specPath(written));
  if (path === undefined) return undefined;
  const above = [parentPath(file)];
  while (above[0]) above.unshift(parentPath(above[0]));
  return above.find((base) => unlessBroken(() => tree.typeOf(pathInside(base, path))) === "folder");
}
