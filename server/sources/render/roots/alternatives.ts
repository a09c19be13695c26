import { addTo } from "@/lib/base/collections";
import { isBelow, parentPath } from "@/server/base/files/tree";

/** A root that nothing else reaches. */
export interface Top {
  path: string;
  isFile: boolean;
  /** The ids of all units below it. */
  units: ReadonlySet<string>;
  /** Where its own units are written. Tops that agree in this are overlays of one base. */
  definitions: string;
  /** It has units that hold units, so it is meant to bring a whole cluster. */
  isWhole: boolean;
}

/** Tops that are always applied together. */
interface Bundle extends Omit<Top, "isFile" | "definitions"> {
  members: string[];
}

export interface Alternative {
  path: string;
  members: string[];
}

function sharedSegments(a: string, b: string): string[] {
  const [left, right] = [a.split("/"), b.split("/")];
  const end = left.findIndex((segment, index) => segment !== right[index]);
  return end < 0 ? left : left.slice(0, end);
}

const closeness = (a: Bundle, b: Bundle) => sharedSegments(a.path, b.path).length;

function joined(bundles: readonly Bundle[]): Bundle {
  return {
    path: bundles.map(({ path }) => path).reduce((a, b) => sharedSegments(a, b).join("/")),
    members: bundles.flatMap(({ members }) => members),
    units: new Set(bundles.flatMap(({ units }) => [...units])),
    isWhole: bundles.some(({ isWhole }) => isWhole),
  };
}

/** Those that share a unit with another. */
function contestedAmong(bundles: readonly Bundle[]): Bundle[] {
  const counts = new Map<string, number>();
  for (const { units } of bundles) for (const id of units) counts.set(id, (counts.get(id) ?? 0) + 1);
  return bundles.filter(({ units }) => [...units].some((id) => counts.get(id) !== 1));
}

const clash = (a: Bundle, b: Bundle) => [...a.units].some((id) => b.units.has(id));

/** The files of one folder go together, but for those that clash with each other. */
function bundled(tops: readonly Top[]): Bundle[] {
  const folders = new Map<string, Bundle[]>();
  for (const { isFile, definitions, ...top } of tops) {
    const key = isFile ? `files ${parentPath(top.path)}` : top.path;
    addTo(folders, key, { ...top, units: new Set([...top.units, definitions]), members: [top.path] });
  }
  return [...folders.values()].flatMap((siblings) => {
    const rivals = contestedAmong(siblings);
    const rest = siblings.filter((bundle) => !rivals.includes(bundle));
    return rest.length > 0 ? [...rivals, joined(rest)] : rivals;
  });
}

/**
 * Tops that share no unit are one estate. Each top that does share one starts an alternative, which is joined by the
 * tops that lie nearer to it than to its rivals. A top that lies as near to all joins all, unless they bring a whole
 * cluster by themselves. What joins none is an estate of its own.
 */
export function groupAlternatives(tops: readonly Top[]): Alternative[] {
  const bundles = bundled(tops);
  const contested = contestedAmong(bundles);
  const placed = new Set<Bundle>();
  const groups: { seed?: Bundle; all: Bundle }[] = [];
  for (const seed of contested) {
    if (placed.has(seed)) continue;
    const rivals = contested.filter((other) => other !== seed && clash(seed, other));
    const members = [seed];
    for (const other of bundles.toSorted((a, b) => closeness(seed, b) - closeness(seed, a))) {
      const distances = rivals.map((rival) => closeness(seed, other) - closeness(rival, other));
      const isNearer =
        Math.min(...distances) >= 0 && (Math.max(...distances) > 0 || !(seed.isWhole || contested.includes(other)));
      if (isNearer && !members.some((member) => member === other || clash(member, other))) members.push(other);
    }
    for (const member of members) placed.add(member);
    groups.push({ seed, all: joined(members) });
  }
  const rest = bundles.filter((bundle) => !placed.has(bundle));
  if (rest.length > 0) groups.push({ all: joined(rest) });

  // A name is a path if that path, given as the root, leads to just this alternative.
  const holdsOthers = ({ members }: Bundle, path: string) =>
    tops.some((top) => isBelow(path, top.path) && !members.includes(top.path));
  return groups.map(({ seed, all }) => {
    const { members } = all;
    if (members.length === 1 || !holdsOthers(all, all.path)) return { path: all.path, members };
    if (!seed) return { path: `${all.path || "."}+others`, members };
    let own = holdsOthers(all, seed.path) ? (seed.members[0] ?? seed.path) : seed.path;
    while (!holdsOthers(all, parentPath(own))) own = parentPath(own);
    return { path: `${own}+shared`, members };
  });
}
