import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { analyze } from "@/lib/analysis/analyze";
import type { RevisionsView } from "@/lib/features/diff/views";
import { scrub } from "@/lib/kube/redact/scrub";
import { UNLIMITED } from "@/lib/view/scope";
import { view, type View } from "@/lib/view/view";
import { git } from "@/server/sources/git/git";
import { comparisonBase } from "@/server/sources/git/merge-base";
import { RenderInputError } from "@/server/sources/render/options";
import type { Renderer } from "@/server/sources/render/renderer";
import { loadEstates } from "@/server/engine/load-estates";
import type { SourceOptions } from "@/server/engine/options";

const KEPT_SIDES = 4;
const MAX_REFS = 200;
const MAX_COMMITS = 50;

function isInGit(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInGit(dirname(folder)));
}

/** Analyses revisions of the working folder on a fresh cluster, as `wavegate diff` does. */
export class Reviewer {
  readonly #sides = new Map<string, Promise<View[]>>();
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly options: SourceOptions & { repo: string },
    private readonly renderer: Renderer,
    private readonly edits: () => number,
  ) {}

  static of(options: SourceOptions, renderer: Renderer, edits: () => number): Reviewer | undefined {
    const { repo } = options;
    if (repo === undefined || !isInGit(resolve(repo))) return undefined;
    return new Reviewer({ ...options, repo, cluster: undefined, snapshot: undefined }, renderer, edits);
  }

  /** One View for each root. Without a revision: the working folder as it is. */
  async views(revision: string | undefined): Promise<View[]> {
    const commit = revision === undefined ? undefined : await this.#commitOf(revision);
    // Every side is read with today's configuration.
    const key = `${commit} ${this.edits()}`;
    const side = this.#sides.get(key) ?? this.#load(key, commit);
    this.#sides.delete(key);
    this.#sides.set(key, side);
    for (const old of [...this.#sides.keys()].slice(0, -KEPT_SIDES)) this.#sides.delete(old);
    return side;
  }

  /** The views of the commit where `head` left `base`. */
  async baseViews(base: string, head: string | undefined): Promise<View[]> {
    const [from, to] = [await this.#commitOf(base), head && (await this.#commitOf(head))];
    return this.views(await comparisonBase(this.options.repo, from, to));
  }

  async revisions(): Promise<RevisionsView["revisions"]> {
    const format =
      "--format=%(refname)%00%(objectname)%00%(creatordate:unix)%00%(subject)%00%(*objectname)%00%(symref)";
    const [refs, commits] = await Promise.all([
      this.#git(
        "for-each-ref",
        "--sort=-creatordate",
        `--count=${MAX_REFS}`,
        format,
        "refs/heads",
        "refs/remotes",
        "refs/tags",
      ),
      this.#git("log", `--max-count=${MAX_COMMITS}`, "--no-show-signature", "--format=%h%x00%H%x00%ct%x00%s"),
    ]);
    return [...refs, ...commits].flatMap((line) => {
      const [ref = "", object = "", seconds, subject = "", tagged, aliasOf] = line.split("\0");
      if (aliasOf) return [];
      const type = ref.startsWith("refs/tags/") ? "tag" : ref.startsWith("refs/") ? "branch" : "commit";
      const name = ref.replace(/^refs\/\w+\//, "");
      return { name, type, commit: tagged || object, subject: scrub(subject), at: Number(seconds) * 1000 };
    });
  }

  /** One at a time, so that reviews cannot crowd out the live view. */
  #load(key: string, revision: string | undefined): Promise<View[]> {
    const side = this.#queue.then(async () => {
      const estates = await loadEstates({ ...this.options, revision }, this.renderer);
      return estates.map((estate) => view(analyze(estate), UNLIMITED));
    });
    this.#queue = side.catch(() => this.#sides.delete(key));
    return side;
  }

  async #commitOf(revision: string): Promise<string> {
    const isPlain = /^[^-\0]/.test(revision) && !revision.includes("\0");
    const [commit] = isPlain ? await this.#git("rev-parse", "--verify", "--quiet", `${revision}^{commit}`) : [];
    if (!commit || !/^[0-9a-f]+$/.test(commit)) throw new RenderInputError(`There is no revision "${revision}".`);
    return commit;
  }

  /** The lines that it prints; none if it fails, as in a repository with no commit. */
  async #git(...args: string[]): Promise<string[]> {
    const output = await git(args, { cwd: this.options.repo }).catch(() => "");
    return output.split("\n").filter(Boolean);
  }
}
