import { isBelow, pathInside } from "@/server/base/files/tree";
import { unlessBroken } from "@/server/base/source-errors";
import { linksOf } from "../parse/links";
import type { Scan } from "../parse/scan";
import { controllerOf } from "../renderers/controllers";

/** The folders that the units of a kustomization apply, read from its files since it does not build. */
function pathsListedIn(scan: Scan, folder: string): string[] {
  const listed = new Set([folder]);
  for (const path of listed) for (const resource of linksOf(scan, path)?.resources ?? []) listed.add(resource);
  return [...listed]
    .filter((path) => scan.tree.typeOf(path) === "file")
    .flatMap((file) => scan.parsed(file).manifests)
    .flatMap(({ object }) => controllerOf(object)?.pathsOf(object) ?? [])
    .flatMap((path) => unlessBroken(() => pathInside("", path)) || []);
}

/** The `tops` that would be the children of a broken kustomization, if it built. */
export function orphansOf<Top extends { path: string }>(scan: Scan, broken: string, tops: readonly Top[]): Top[] {
  const paths = pathsListedIn(scan, broken).filter((path) => path !== broken);
  // A unit that applies a kustomization reads none of the folders below it.
  const applies = (path: string, top: string) => (linksOf(scan, path) ? path === top : isBelow(path, top));
  return tops.filter((top) => top.path !== broken && paths.some((path) => applies(path, top.path)));
}
