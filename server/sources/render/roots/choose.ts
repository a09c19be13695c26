import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import type { RootConfig } from "@/lib/model/config";
import { unlessBroken } from "@/server/base/source-errors";
import { RenderInputError } from "../options";
import { childPath, parentPath } from "@/server/base/files/tree";
import type { WorkingFolder } from "../fetch/working-folder";
import { kustomizationIn } from "../parse/kustomization";
import { findCandidates } from "./candidates";
import { discoverRoots, type RootSet } from "./discover";
import type { Scan } from "../parse/scan";
import type { WalkContext } from "../walk/walk";

const setOf = (name: string, roots: RootConfig[]): RootSet => ({ name, roots, failures: [], unread: [] });

/** A path as the user wrote it, as a path in the working tree. Undefined if it leads outside. */
function inTree({ root, scope, tree }: WorkingFolder, written: string): string | undefined {
  const given = isAbsolute(written) && existsSync(written) ? realpathSync(written) : written;
  const paths = [join(root, scope), root]
    .map((base) => relative(root, resolve(base, given)).split(sep).join("/"))
    .filter((path) => !/^\.\.(\/|$)/.test(path) && !isAbsolute(path));
  return paths.find((path) => unlessBroken(() => tree.typeOf(path))) ?? paths[0];
}

/** Only the command line may name a file outside the repository: `wavegate.yaml` comes with a pull request. */
function valuesPath(working: WorkingFolder, written: string, isTrusted: boolean): string {
  const inside = inTree(working, written);
  if (!isTrusted && inside === undefined)
    throw new RenderInputError(`The values file ${written} is outside the repository.`);
  const path = resolve(working.root, working.scope, written);
  if (isTrusted && !existsSync(inside === undefined ? path : join(working.root, inside)))
    throw new RenderInputError(`The values file ${written} does not exist.`);
  return inside ?? path;
}

function located(working: WorkingFolder, root: RootConfig, isTrusted: boolean): RootConfig {
  const path = inTree(working, root.path);
  if (path === undefined) throw new RenderInputError(`The root ${root.path} is outside the repository.`);
  const folder = parentPath(path);
  const standsForFolder = path === childPath(folder, "Chart.yaml") || path === kustomizationIn(working.tree, folder);
  const values = root.values?.map((file) => valuesPath(working, file, isTrusted));
  return { ...root, path: standsForFolder ? folder : path, values };
}

/** Values that are given for a plain folder can only be meant for the one chart in it that makes units. */
function chartBelow(scan: Scan, root: RootConfig): RootSet {
  const { charts } = findCandidates(scan, root.path);
  const [path] = charts;
  if (path !== undefined && charts.length === 1) return setOf(path, [{ ...root, path }]);
  const choice = charts.length > 1 ? ` Name one with --root: ${charts.join(", ")}.` : " Name one with --root.";
  throw new RenderInputError(
    `--values and --set are for a root that is a chart, and ${root.path || "the folder"} is none.${choice}`,
  );
}

/** A plain folder is searched for roots, and its own files are taken as applied with them. */
async function expand(context: WalkContext, scan: Scan, root: RootConfig): Promise<RootSet[]> {
  const { tree } = scan;
  const { path } = root;
  const isPlain =
    tree.typeOf(path) === "folder" && !kustomizationIn(tree, path) && !tree.typeOf(childPath(path, "Chart.yaml"));
  if (isPlain && (root.values?.length || root.set?.length)) return [chartBelow(scan, root)];
  const found = isPlain ? await discoverRoots(context, scan, path) : [];
  const [only] = found;
  if (!only) return [setOf(path, [root])];
  if (found.length > 1) return found;
  const others = only.roots.filter(
    (entry) => entry.path !== path && !(parentPath(entry.path) === path && tree.typeOf(entry.path) === "file"),
  );
  const failures = only.failures.filter(({ source }) => parentPath(source?.file ?? "") !== path);
  return [{ ...only, name: path, roots: [root, ...others], failures }];
}

async function setsOf(context: WalkContext, scan: Scan, roots: readonly RootConfig[]): Promise<RootSet[]> {
  const sets: RootSet[] = [];
  for (const name of new Set(roots.map((root) => root.name))) {
    const expanded = await Promise.all(
      roots.filter((root) => root.name === name).map((root) => expand(context, scan, root)),
    );
    const firsts = expanded.flatMap((alternatives) => alternatives.slice(0, 1));
    if (name === undefined && expanded.length === 1) sets.push(...expanded.flat());
    else
      sets.push({
        name: name ?? firsts.map((set) => set.name).join(","),
        roots: firsts.flatMap((set) => set.roots),
        failures: firsts.flatMap((set) => set.failures),
        assumptions: firsts.flatMap((set) => set.assumptions ?? []),
        unread: firsts.flatMap((set) => set.unread),
      });
  }
  return sets;
}

/** What `--root` means: a name from the config, a path, or the name of an alternative that was found. */
async function asked(
  context: WalkContext,
  scan: Scan,
  working: WorkingFolder,
  root: RootConfig,
): Promise<RootConfig[]> {
  const own =
    root.path.split(",").length > 1 && !unlessBroken(() => scan.tree.typeOf(inTree(working, root.path) ?? ""));
  if (own)
    return (
      await Promise.all(root.path.split(",").map((path) => asked(context, scan, working, { ...root, path })))
    ).flat();
  const given = located(working, root, true);
  const configured = context.config.roots
    .map((entry) => located(working, entry, false))
    .filter((entry) => entry.name === root.path || (entry.name === undefined && entry.path === given.path));
  if (configured.length > 0)
    return configured.map((entry) => ({
      ...entry,
      values: [...(entry.values ?? []), ...(given.values ?? [])],
      set: [...(entry.set ?? []), ...(given.set ?? [])],
      releaseName: given.releaseName ?? entry.releaseName,
    }));
  if (unlessBroken(() => scan.tree.typeOf(given.path))) return [given];
  const found = await discoverRoots(context, scan, working.scope);
  const named = found.find(({ name }) => name === root.path);
  if (named) return named.roots.map((entry) => ({ ...entry, name: named.name }));
  // An older revision may well lack it.
  if (context.revision !== undefined) return [given];
  const names = [
    ...new Set([...context.config.roots.flatMap(({ name }) => name ?? []), ...found.map(({ name }) => name || ".")]),
  ];
  throw new RenderInputError(
    `The root ${root.path} does not exist.${names.length > 0 ? ` These do: ${names.join(", ")}.` : ""}`,
  );
}

/** The roots of each Rendering: those asked for, else those of the config, else those found. Never empty. */
export async function chooseRoots(
  context: WalkContext,
  scan: Scan,
  working: WorkingFolder,
  given: readonly RootConfig[] = [],
): Promise<RootSet[]> {
  const { config } = context;
  const roots =
    given.length > 0
      ? (await Promise.all(given.map((root) => asked(context, scan, working, root)))).flat()
      : config.roots.map((root) => located(working, root, false));
  const sets =
    roots.length > 0 ? await setsOf(context, scan, roots) : await discoverRoots(context, scan, working.scope);
  const isFree = context.live.units.length === 0;
  return sets.length > 0 ? sets : [setOf(working.scope, isFree ? [{ path: working.scope }] : [])];
}
