import { LRUCache } from "lru-cache";
import { analyze } from "@/lib/analysis/analyze";
import type { Estate } from "@/lib/model/estate";
import { UNLIMITED } from "@/lib/view/scope";
import { view, type View } from "@/lib/view/view";
import { comparisonBase } from "@/server/sources/git/merge-base";
import { commitOf } from "./revisions";

const KEPT_SIDES = 4;

/** Analyses revisions of a working folder on a fresh cluster, as `wavegate diff` does. */
export class Reviewer {
  readonly #sides = new LRUCache<string, View[]>({ max: KEPT_SIDES });

  /** `load` reads a commit or, without one, the working folder as it is. */
  constructor(
    private readonly repo: string,
    private readonly load: (commit: string | undefined) => Promise<Estate[]>,
  ) {}

  /** One View for each root: at the commit where `head` left `base`, and at `head`. */
  async sides(base: string, head: string | undefined, edits: number): Promise<[View[], View[]]> {
    const from = await commitOf(this.repo, base);
    const to = head === undefined ? undefined : await commitOf(this.repo, head);
    const fork = await commitOf(this.repo, await comparisonBase(this.repo, from, to));
    return [await this.#side(fork, edits), await this.#side(to, edits)];
  }

  /** Every side is read with today's configuration, so an edit outdates them all. */
  async #side(commit: string | undefined, edits: number): Promise<View[]> {
    const key = `${commit} ${edits}`;
    const side = this.#sides.get(key) ?? (await this.load(commit)).map((estate) => view(analyze(estate), UNLIMITED));
    this.#sides.set(key, side);
    return side;
  }
}
