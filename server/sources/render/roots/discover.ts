import type { RootConfig } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import { kindKey, unitId } from "@/lib/model/ref";
import type { RenderedUnit, RenderFailure, UnreadPart, WantedValues } from "@/lib/model/rendering";
import type { Contents } from "../model/contents";
import { asUnread } from "../model/missing-inputs";
import { isBelow, parentPath } from "@/server/base/files/tree";
import { summaryOf } from "../walk/summary";
import { forFirstLook, unitsAmong, Walk, type WalkContext } from "../walk/walk";
import { groupAlternatives } from "./alternatives";
import { orphansOf } from "./broken-parents";
import { findCandidates } from "./candidates";
import { leftoversAmong, type ReachingTop } from "./leftovers";
import { readRoot } from "./read-root";
import type { Scan } from "../parse/scan";
import { valuesHint, wantedValues } from "./wanted-values";

/** The roots of one Rendering. Paths are paths in the working tree. */
export interface RootSet {
  name: string;
  roots: RootConfig[];
  failures: RenderFailure[];
  unread: UnreadPart[];
  assumptions?: string[];
  /** Of charts that were found, and are no roots for want of values. */
  wantedValues?: WantedValues[];
}

interface Tried extends ReachingTop {
  contents: Contents;
}

const LARGEST_BATCH = 256;
const MOST_NAMED = 5;

const depthOf = (path: string) => path.split("/").length;

/** The folders that an ApplicationSet names, if its generators could not all be run. It may read anything in them. */
function foldersOfUnexpanded({ ref, definition, unread }: RenderedUnit): string[] {
  if (kindKey(ref) !== KIND.applicationSet || unread.length === 0) return [];
  const written = JSON.stringify(definition.object.spec ?? {}).matchAll(/"(?:\.\/)?((?:[\w.-]+\/)+(?:[\w.-]+(?="))?)/g);
  return [...written].map(([, path = ""]) => path.replace(/\/$/, ""));
}

async function tryRoot(context: WalkContext, scan: Scan, path: string, all: ReadonlySet<string>): Promise<Tried> {
  const contents = await readRoot(context, scan, { path });
  const { units, folders } = await new Walk(forFirstLook(context) ?? context, contents.manifests).from(
    unitsAmong(context.live, contents.manifests),
  );
  const reaches = new Set([...folders, ...(contents.folders ?? [])].filter((folder) => all.has(folder)));
  for (const { manifests } of units)
    for (const file of summaryOf(manifests).files) if (all.has(file)) reaches.add(file);
  for (const folder of new Set(units.flatMap(foldersOfUnexpanded)))
    if (!isBelow(folder, path)) for (const other of all) if (isBelow(folder, other)) reaches.add(other);
  reaches.delete(path);
  // Overlays of one base are alternatives even where each puts its units in a namespace of its own.
  const written = summaryOf(contents.manifests).units.map(
    ({ object, source }) => `${source?.file} ${object.metadata.name}`,
  );
  const sets = new Set(units.filter(({ ref }) => kindKey(ref) === KIND.applicationSet).map(({ ref }) => unitId(ref)));
  return {
    path,
    contents,
    reaches,
    isFile: scan.tree.typeOf(path) === "file",
    units: new Set(units.map(({ ref }) => unitId(ref))),
    definitions: written.sort().join("\n"),
    isWhole: units.some(({ parent }) => parent !== undefined && !sets.has(parent)),
  };
}

/** A root tends to have few units beside it, and its children many. */
function lonelyFirst(files: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const file of files) counts.set(parentPath(file), (counts.get(parentPath(file)) ?? 0) + 1);
  const neighbours = (file: string) => counts.get(parentPath(file)) ?? 0;
  return files.toSorted((a, b) => neighbours(a) - neighbours(b));
}

/** In growing batches: what an early one reaches need not be tried, and later ones keep the cores busy. */
async function tryAll(context: WalkContext, scan: Scan, stages: readonly string[][]): Promise<Tried[]> {
  const all = new Set(stages.flat());
  const reached = new Set<string>();
  const tried: Tried[] = [];
  for (const stage of stages)
    for (let start = 0, size = 1; start < stage.length; start += size, size = Math.min(4 * size, LARGEST_BATCH)) {
      const batch = stage.slice(start, start + size).filter((path) => !reached.has(path));
      for (const result of await Promise.all(batch.map((path) => tryRoot(context, scan, path, all)))) {
        tried.push(result);
        for (const path of result.reaches) reached.add(path);
      }
    }
  return tried;
}

/** Of candidates that reach each other in a circle, the largest stays, and then the outermost. */
function unreached(tried: readonly Tried[]): Tried[] {
  const reachedAtAll = new Set(tried.flatMap(({ reaches }) => [...reaches]));
  const rank = (a: Tried, b: Tried) =>
    Number(reachedAtAll.has(a.path)) - Number(reachedAtAll.has(b.path)) ||
    b.units.size - a.units.size ||
    depthOf(a.path) - depthOf(b.path);
  const reached = new Set<string>();
  const kept = tried.toSorted(rank).filter(({ path, reaches }) => {
    const isKept = !reached.has(path);
    for (const other of reaches) reached.add(other);
    return isKept;
  });
  return kept.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A chart that nobody named is tried with no values, so its failing or being empty is no fault. */
function needsValues({ contents }: Tried, wanted: WantedValues): UnreadPart[] {
  if (contents.unread.some(({ missingProgram }) => missingProgram)) return contents.unread;
  const cause = contents.failures[0]?.message ?? contents.unread[0]?.reason;
  const reason = `The chart ${wanted.chart} makes units, but none with its default values.${cause ? ` ${cause}` : ""}`;
  return [{ type: "path", name: wanted.chart, reason, hint: valuesHint(wanted) }];
}

function passedOver(leftovers: readonly Tried[]): string[] {
  const paths = leftovers.map(({ path }) => path);
  const named = [
    ...paths.slice(0, MOST_NAMED),
    ...(paths.length > MOST_NAMED ? [`${paths.length - MOST_NAMED} more`] : []),
  ];
  return paths.length > 0 ? [`Taken for leftovers that no root reaches, and not judged: ${named.join(", ")}.`] : [];
}

/** The alternatives below a folder; none if nothing there looks like a unit. */
export async function discoverRoots(context: WalkContext, scan: Scan, folder: string): Promise<RootSet[]> {
  const { conventional, files, kustomizations, charts, failures } = findCandidates(scan, folder);
  const outerFirst = kustomizations.toSorted((a, b) => depthOf(a) - depthOf(b));
  const found = unreached(await tryAll(context, scan, [conventional, lonelyFirst(files), outerFirst, charts]));
  // The children of a root that does not build are judged in its place, and what is no child of it stays out.
  const brokenParents = found.flatMap((top) => {
    const isBroken = top.units.size === 0 && top.contents.failures.length > 0;
    const reaches = new Set((isBroken ? orphansOf(scan, top.path, found) : []).map(({ path }) => path));
    return reaches.size > 0 ? [{ ...top, reaches, isWhole: true }] : [];
  });
  const others = found.filter(({ path }) => !brokenParents.some((top) => top.path === path || top.reaches.has(path)));
  const leftovers = leftoversAmong([...others, ...brokenParents]).filter(({ path }) => !conventional.includes(path));
  const tops = found.filter((top) => !leftovers.includes(top));
  const roots = tops.filter(({ units }) => units.size > 0);
  const shared = { failures: [] as RenderFailure[], unread: [] as UnreadPart[], wantedValues: [] as WantedValues[] };
  // Nothing shows that a broken file or overlay is applied, unless it has children, stands beside a root or is alone.
  const noteBroken = (path: string, faults: readonly RenderFailure[]) => {
    const isApplied =
      roots.length === 0 ||
      brokenParents.some((top) => top.path === path) ||
      roots.some((root) => parentPath(root.path) === parentPath(path));
    const missing = { reason: `${path} is broken, but may be applied by nothing.`, hint: `--root ${path}` };
    if (isApplied) shared.failures.push(...faults);
    else shared.unread.push(...faults.map((fault) => asUnread(fault, path, missing)));
  };
  for (const failure of failures) noteBroken(failure.source?.file ?? "", [failure]);
  for (const top of tops.filter(({ units }) => units.size === 0)) {
    const wanted = wantedValues(scan, top, true);
    shared.unread.push(...(wanted ? needsValues(top, wanted) : top.contents.unread));
    if (wanted) shared.wantedValues.push(wanted);
    else noteBroken(top.path, top.contents.failures);
  }
  const alternatives = groupAlternatives(roots);
  if (alternatives.length === 0 && shared.unread.length + shared.failures.length > 0)
    alternatives.push({ path: folder, members: [] });
  return alternatives.map(({ path, members }) => ({
    name: path,
    roots: members.map((member) => ({ path: member })),
    assumptions: passedOver(leftovers),
    ...shared,
  }));
}
