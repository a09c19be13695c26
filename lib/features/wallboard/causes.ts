import { groupBy } from "@/lib/base/collections";
import type { Story } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { unitId } from "@/lib/model/ref";
import { worstFirst } from "@/lib/model/severity";
import { deepestFault, shortKind } from "@/lib/view/words";
import { gistOf } from "./gist";
import type { WallboardCause, WallboardTile } from "./views";

/** A tile, or a story that no unit owns. */
export interface Trouble {
  tile?: WallboardTile;
  story?: Story<string>;
}

interface Reading extends Pick<WallboardCause, "object" | "gist" | "context" | "severity" | "since"> {
  /** Troubles with the same key are told once. */
  key: string;
  kind?: string;
  /** The gist with no name in it, for several objects. */
  sharedGist?: string;
  /** Tells apart the objects of one key. */
  identity?: string;
  tile?: WallboardTile;
}

/** The reason that opens what a Pod reports: "ImagePullBackOff". */
const POD_REASON = /^[A-Z][a-z]+[A-Z]\w+(?=:)|^Unschedulable/;

/** Evidence that says only that something is so, and needs its object to make a sentence. */
const PREDICATE = /^(is|has|does|cannot|runs|reports|waits|\d+ of) /;

function read({ tile, story }: Trouble): Reading {
  const severity = story?.severity === "error" || (!story && tile?.state !== "warning") ? "error" : "warning";
  const common = { severity, since: story?.since ?? tile?.since, tile } as const;
  const fault = story && deepestFault(story.evidence);
  if (!fault) {
    const words = story?.title ?? tile?.rootCause ?? tile?.cause ?? "";
    return { ...common, ...gistOf(words), key: story?.id ?? words };
  }
  const { ref, summary } = fault.step;
  const kind = shortKind(ref.kind);
  const reason = kind === "Pod" ? POD_REASON.exec(summary)?.[0] : undefined;
  const { gist, context } = reason
    ? { gist: reason, context: gistOf(summary.slice(reason.length + 2)).gist }
    : gistOf(summary);
  const isOwnUnit = unitId(ref) === tile?.id;
  const about = (subject: string) => `${subject}${/^\d/.test(gist) ? ":" : ""} ${gist}`;
  const isPredicate = !context && PREDICATE.test(gist);
  return {
    ...common,
    key: `${kind} ${gist}`,
    kind,
    identity: story.id,
    // A name is said once, and the tile has that of its own unit.
    object: isOwnUnit || isPredicate ? undefined : fault.name,
    gist: isPredicate ? about(isOwnUnit ? kind : fault.name) : gist,
    sharedGist: isPredicate ? about(kind) : gist,
    context,
  };
}

function causeOf(readings: [Reading, ...Reading[]]): WallboardCause {
  const [first] = readings.sort(worstFirst);
  const objects = new Set(readings.map(({ identity }) => identity)).size;
  const times = readings.flatMap(({ since }) => since ?? []);
  return {
    id: first.key,
    severity: first.severity,
    object:
      objects > 1 && first.object && first.kind ? countOf(objects, first.kind, pluralOf(first.kind)) : first.object,
    gist: (objects > 1 && first.sharedGist) || first.gist,
    context: readings.every(({ context }) => context === first.context) ? first.context : undefined,
    since: times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined,
    tiles: readings.flatMap(({ tile }) => tile?.id ?? []),
  };
}

const pluralOf = (kind: string) => kind.replace(/([^aeiou])y$/, "$1ie").replace(/s$/, "se") + "s";

/** One entry for each cause, errors first and then the widest. Objects of a kind that say the same are one cause. */
export function causesOf(troubles: readonly Trouble[]): WallboardCause[] {
  return [...groupBy(troubles.map(read), ({ key }) => key).values()]
    .map(causeOf)
    .sort((a, b) => worstFirst(a, b) || b.tiles.length - a.tiles.length);
}
