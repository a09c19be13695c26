import { LRUCache } from "lru-cache";
import type { ComparedCommits } from "@/lib/features/diff/views";
import type { Estate } from "@/lib/model/estate";
import { comparisonBase } from "@/server/sources/git/merge-base";
import { commitOf } from "./revisions";

const KEPT_SIDES = 4;

/** One Estate for each root of each revision. */
export interface Sides {
  commits: ComparedCommits;
  base: Estate[];
  head: Estate[];
}

/** Reads the revisions of a working folder that `wavegate diff` would compare. */
export class Reviewer {
  readonly #sides = new LRUCache<string, Estate[]>({ max: KEPT_SIDES });

  /** `load` reads a commit or, without one, the working folder as it is. */
  constructor(
    private readonly repo: string,
    private readonly load: (commit: string | undefined) => Promise<Estate[]>,
  ) {}

  /** The base is read at the commit where `head` left it. */
  async sides(base: string, head: string | undefined, edits: number): Promise<Sides> {
    const from = await commitOf(this.repo, base);
    const to = head === undefined ? undefined : await commitOf(this.repo, head);
    const fork = await commitOf(this.repo, await comparisonBase(this.repo, from, to));
    return {
      commits: { base: fork, isMergeBase: fork !== from, head: to },
      base: await this.#side(fork, edits),
      head: await this.#side(to, edits),
    };
  }

  /** Every side is read with today's configuration, so an edit outdates them all. */
  async #side(commit: string | undefined, edits: number): Promise<Estate[]> {
    const key = `${commit} ${edits}`;
    const side = this.#sides.get(key) ?? (await this.load(commit));
    this.#sides.set(key, side);
    return side;
  }
}
