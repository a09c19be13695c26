import type { RootConfig } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import { kindKey, kindKeyOf, unitId } from "@/lib/model/ref";
import type { RenderFailure, UnreadPart } from "@/lib/model/rendering";
import type { Contents } from "../contents";
import { DIALECTS } from "../dialects";
import type { Session } from "../session";
import { parentPath } from "../sources/tree";
import { summaryOf } from "../summary";
import { unitsAmong, Walk } from "../walk";
import { groupAlternatives, type Top } from "./alternatives";
import { findCandidates } from "./candidates";
import { readRoot } from "./read-root";
import type { Scan } from "./scan";

/** The roots of one Rendering. Paths are paths in the working tree. */
export interface RootSet {
  name: string;
  roots: RootConfig[];
  failures: RenderFailure[];
  unread: UnreadPart[];
}

interface Tried extends Top {
  contents: Contents;
  /** The other candidates that its units read. */
  reaches: Set<string>;
}

const LARGEST_BATCH = 256;

async function tryRoot(session: Session, scan: Scan, path: string, all: ReadonlySet<string>): Promise<Tried> {
  const contents = await readRoot(session, scan.tree, { path });
  const { units, folders } = await new Walk(session, contents.manifests).from(unitsAmong(session, contents.manifests));
  const reaches = new Set([...folders, ...(contents.folders ?? [])].filter((folder) => all.has(folder)));
  for (const { manifests } of units)
    for (const file of summaryOf(manifests).files) if (all.has(file)) reaches.add(file);
  reaches.delete(path);
  const sets = new Set(units.filter(({ ref }) => kindKey(ref) === KIND.applicationSet).map(({ ref }) => unitId(ref)));
  return {
    path,
    contents,
    reaches,
    isFile: scan.tree.typeOf(path) === "file",
    units: new Set(units.map(({ ref }) => unitId(ref))),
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
async function tryAll(session: Session, scan: Scan, stages: readonly string[][]): Promise<Tried[]> {
  const all = new Set(stages.flat());
  const reached = new Set<string>();
  const tried: Tried[] = [];
  for (const stage of stages)
    for (let start = 0, size = 1; start < stage.length; start += size, size = Math.min(4 * size, LARGEST_BATCH)) {
      const batch = stage.slice(start, start + size).filter((path) => !reached.has(path));
      for (const result of await Promise.all(batch.map((path) => tryRoot(session, scan, path, all)))) {
        tried.push(result);
        for (const path of result.reaches) reached.add(path);
      }
    }
  return tried;
}

/** Of candidates that reach each other in a circle, the largest stays. */
function unreached(tried: readonly Tried[]): Tried[] {
  const reachedAtAll = new Set(tried.flatMap(({ reaches }) => [...reaches]));
  const rank = (a: Tried, b: Tried) =>
    Number(reachedAtAll.has(a.path)) - Number(reachedAtAll.has(b.path)) || b.units.size - a.units.size;
  const reached = new Set<string>();
  const kept = tried.toSorted(rank).filter(({ path, reaches }) => {
    const isKept = !reached.has(path);
    for (const other of reaches) reached.add(other);
    return isKept;
  });
  return kept.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Where a controller's conventions give its roots away, its other units are switched off. */
function withoutSwitchedOff(tops: readonly Tried[], conventional: readonly string[]): readonly Tried[] {
  const kindsOf = ({ contents }: Tried) => summaryOf(contents.manifests).units.map(({ object }) => kindKeyOf(object));
  const rooted = tops.filter(({ path }) => conventional.includes(path)).flatMap(kindsOf);
  const settled = DIALECTS.filter((dialect) => dialect.findRoots && rooted.some((kind) => kind in dialect.renderers));
  const isSettled = (kind: string) => settled.some((dialect) => kind in dialect.renderers);
  const isOff = (top: Tried) => !conventional.includes(top.path) && top.units.size > 0 && kindsOf(top).every(isSettled);
  return tops.filter((top) => !isOff(top));
}

/** A chart that nobody named is tried with no values, so its failing or being empty is no fault. */
function needsValues({ path, contents }: Tried): UnreadPart[] {
  if (contents.unread.some(({ missingProgram }) => missingProgram)) return contents.unread;
  const cause = contents.failures[0]?.message ?? contents.unread[0]?.reason;
  const reason = `The chart ${path || "."} makes units, but none with its default values.${cause ? ` ${cause}` : ""}`;
  return [{ type: "path", name: path || ".", reason, hint: `--root ${path || "."} --values FILE` }];
}

/** The alternatives below a folder; none if nothing there looks like a unit. */
export async function discoverRoots(session: Session, scan: Scan, folder: string): Promise<RootSet[]> {
  const { conventional, files, kustomizations, charts, failures } = findCandidates(scan, folder);
  const tried = await tryAll(session, scan, [conventional, lonelyFirst(files), kustomizations, charts]);
  const tops = withoutSwitchedOff(unreached(tried), conventional);
  const empty = tops.filter(({ units }) => units.size === 0);
  const unread = empty.flatMap((top) => (charts.includes(top.path) ? needsValues(top) : top.contents.unread));
  const broken = [...failures, ...empty.flatMap((top) => (charts.includes(top.path) ? [] : top.contents.failures))];
  const alternatives = groupAlternatives(tops.filter(({ units }) => units.size > 0));
  if (alternatives.length === 0 && unread.length + broken.length > 0) alternatives.push({ path: folder, members: [] });
  return alternatives.map(({ path, members }) => ({
    name: path,
    roots: members.map((member) => ({ path: member })),
    failures: broken,
    unread,
  }));
}
