import { matchesGlob } from "@/lib/controllers/argocd/settings/glob";
import { isAtLeast, type ArgoVersion } from "@/lib/controllers/argocd/settings/model";
import type { KindKey } from "@/lib/model/ref";
import table from "./lua-kinds.json";

/** Each value is the first minor release of Argo CD for which the fact holds. */
interface Releases {
  since: string;
  until?: string;
  hopefulSince?: string;
  doubtfulSince?: string;
  generationSince?: string;
}

/** What is known of a Lua check that ships with Argo CD. */
export interface LuaFacts {
  /** The kind's key, or the wildcard that covers it. */
  key: string;
  /** The check passes an object whose status is absent or empty. */
  hopeful: boolean;
  /** The check passes some objects that report nothing ready, depending on their spec or their conditions. */
  doubtful: boolean;
  comparesGeneration: boolean;
}

const RELEASES: ReadonlyMap<string, Releases> = new Map(Object.entries(table));
const WILDCARDS = [...RELEASES.keys()].filter((key) => key.includes("*"));

export function builtInLuaFor(kind: KindKey, version: ArgoVersion): LuaFacts | undefined {
  const reached = (release?: string) => {
    if (!release) return false;
    const [major = 0, minor = 0] = release.split(".").map(Number);
    // The table starts at 2.6, which stands for everything older too.
    return release === "2.6" || isAtLeast(version, major, minor);
  };
  for (const key of [kind, ...WILDCARDS.filter((pattern) => matchesGlob(pattern, kind))]) {
    const releases = RELEASES.get(key);
    if (!releases || !reached(releases.since) || reached(releases.until)) continue;
    return {
      key,
      hopeful: reached(releases.hopefulSince),
      doubtful: reached(releases.doubtfulSince),
      comparesGeneration: reached(releases.generationSince),
    };
  }
  return undefined;
}
