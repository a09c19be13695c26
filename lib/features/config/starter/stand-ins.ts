import type { Rendering, UnreadPart } from "@/lib/model/rendering";

export interface WantedStandIn {
  /** A repository's URL, or a chart's name. */
  key: string;
  /** How many sources a local copy would resolve. */
  count: number;
  /** Every path that units read from the repository is in the working folder. */
  fitsHere: boolean;
}

export const unreadPartsOf = (renderings: readonly Rendering[]): UnreadPart[] =>
  renderings.flatMap((rendering) => [rendering, ...rendering.units].flatMap(({ unread }) => unread));

/** What the hints of unread parts ask for with this flag, most wanted first. */
export function wantedStandIns(renderings: readonly Rendering[], flag: "--repo" | "--chart"): WantedStandIn[] {
  const cure = new RegExp(`${flag} (\\S+)=(PATH|\\.)`);
  const wanted = new Map<string, WantedStandIn>();
  for (const { hint = "" } of unreadPartsOf(renderings)) {
    const [, key, folder] = cure.exec(hint) ?? [];
    if (key === undefined || key.includes("{{")) continue;
    const { count = 0, fitsHere = true } = wanted.get(key) ?? {};
    wanted.set(key, { key, count: count + 1, fitsHere: fitsHere && folder === "." });
  }
  return [...wanted.values()].sort((a, b) => b.count - a.count || a.key.localeCompare(b.key));
}

const repositoryName = (url = "") => /([^/:]+?)(\.git)?\/?$/.exec(url)?.[1];

/**
 * The URLs that must be a mirror or the upstream of the working folder. It holds all their paths, and either has
 * their name or is read by no unit under its own URL.
 */
export function mirrorsOf(renderings: readonly Rendering[]): string[] {
  const isReadHere = renderings.some(({ units }) =>
    units.some(
      ({ ref, manifests }) =>
        ref.kind !== "ApplicationSet" &&
        manifests.some(({ source }) => source && !source.repository && !source.generated),
    ),
  );
  const own = repositoryName(renderings[0]?.repository?.url);
  return wantedStandIns(renderings, "--repo")
    .filter(({ key, fitsHere }) => fitsHere && (!isReadHere || repositoryName(key) === own))
    .map(({ key }) => key);
}
