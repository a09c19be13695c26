import { scrub } from "@/lib/kube/redact/scrub";
import { Tree } from "@/server/base/files/tree";
import { LIMITS } from "@/server/base/limits";
import { redirectOf, send, webUrl, type Network } from "@/server/base/network/download";
import { parseGitUrl, withoutCredentials, withoutLastSlashes, type GitUrl } from "@/server/base/network/git-url";
import { checkHost, forRepository, Refused } from "@/server/base/network/network-policy";
import { ProgramError } from "@/server/base/run-program";
import { Unavailable } from "@/server/base/source-errors";
import { GitError, type GitOptions } from "@/server/sources/git/git";
import { commitAmong, isCommit, isShortCommit, Mirror, NoSuchRevision } from "@/server/sources/git/mirror";
import { readCommit } from "@/server/sources/git/read-commit";
import { routeTo, type GitRoute } from "@/server/sources/git/route";
import { StillFetching } from "./host-answers";
import type { Remotes } from "./remotes";

const REFS = "/info/refs?service=git-upload-pack";

/** Where a repository has moved. Git would go there unchecked, so it follows no redirect and the host is asked again. */
async function movedTo(network: Network, from: GitUrl, hops: number): Promise<GitUrl | undefined> {
  const asked = webUrl(withoutLastSlashes(from.text) + REFS);
  const next = redirectOf(await send(network, asked, {}), asked, hops);
  return next?.href.endsWith(REFS) ? parseGitUrl(next.href.slice(0, -REFS.length)) : undefined;
}

/** One remote Git repository, for the length of one render. */
export class RemoteGit {
  readonly #url: GitUrl;
  readonly #mirror: Mirror;
  /** Names the repository in caches. */
  readonly #key: string;
  readonly #tagPrefix: string;

  constructor(
    private readonly remotes: Remotes,
    url: string,
    /** With `anonymous`, the user's credentials and all that was fetched with them are left unused. */
    { anonymous = false, tagPrefix = "" } = {},
  ) {
    const parsed = parseGitUrl(url.trim());
    if (!parsed) throw new Unavailable(`${withoutCredentials(url) || "An empty URL"} is not an https, ssh or git URL.`);
    const { timeoutMs, signal, allowedHosts } = remotes.network;
    // What the mirror holds of a host is as much out of bounds as the host.
    checkHost({ allowedHosts }, parsed);
    this.#url = parsed;
    this.#key = `${anonymous} ${parsed.text}`;
    this.#tagPrefix = tagPrefix;
    const network = forRepository(remotes.network, url, parsed);
    this.#mirror = new Mirror(remotes.cacheFolder, parsed, { timeoutMs, signal, anonymous }, (run, local) =>
      this.#connect(network, parsed, run, local),
    );
  }

  async #connect(
    network: Network,
    url: GitUrl,
    run: (route: GitRoute) => Promise<string>,
    local: GitOptions,
    hops = 0,
  ): Promise<string> {
    try {
      return await network.hosts.call(url, async () => run(await routeTo(network, url, local)));
    } catch (error) {
      const isRedirect =
        error instanceof GitError && url.scheme.startsWith("http") && /error: 30\d/.test(error.message);
      const next = isRedirect ? await movedTo(network, url, hops) : undefined;
      if (!next) throw error;
      return this.#connect(network, next, run, local, hops + 1);
    }
  }

  async #call<T>(work: () => Promise<T>): Promise<T> {
    checkHost(this.remotes.network, this.#url);
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof GitError || error instanceof ProgramError || (error as NodeJS.ErrnoException).syscall))
        throw error;
      const cause = scrub((error as Error).message.replaceAll(this.#url.text, this.#url.shown));
      throw new Unavailable(`${this.#url.shown} could not be fetched: ${cause}`);
    }
  }

  #ask<T>(what: string, send: () => Promise<T>): Promise<T> {
    return this.remotes.ask({ source: this.#url.shown, key: `${what} ${this.#key}`, send });
  }

  /** The commit that a revision names on the host. */
  async head(revision: string): Promise<string> {
    if (isCommit(revision)) return revision;
    const refs = await this.#ask("refs", () => this.#call(() => this.#mirror.listRefs()));
    const commit = this.remotes.memo.get(`head ${this.#key} ${this.#tagPrefix} ${revision}`, () =>
      commitAmong(refs, revision, this.#tagPrefix),
    );
    if (commit) return commit;
    if (!isShortCommit(revision))
      throw new NoSuchRevision(`${this.#url.shown} has no branch, tag or commit named ${revision}.`);
    return this.#ask(`short ${revision}`, () => this.#fetch(revision));
  }

  #storageKey(commit: string): string {
    return `commit ${this.#mirror.folderOf(commit)}`;
  }

  async #fetch(wanted: string): Promise<string> {
    const room = this.remotes.share === undefined ? undefined : LIMITS.cloneBytes;
    const commit = await this.#call(() => this.#mirror.fetch(wanted, room));
    await this.remotes.noteOnDisk(this.#mirror.folderOf(commit));
    return commit;
  }

  #read(commit: string) {
    const options = { cwd: this.#mirror.folderOf(commit), env: { GIT_DIR: "." }, signal: this.remotes.network.signal };
    return readCommit(commit, options, (bytes) => this.remotes.reserve(this.#storageKey(commit), bytes)).catch(
      (error: unknown) => {
        if (!(error instanceof GitError || error instanceof ProgramError)) throw error;
        throw new Unavailable(
          `The cached copy of ${this.#url.shown} cannot be read: ${error.message}`,
          "Delete Wavegate's cache folder.",
        );
      },
    );
  }

  #tree(commit: string, stale?: string): Promise<Tree> {
    // The files are read along with the fetch, since other fetches may push the commit out before the next render.
    const fetch = async () => this.#read(await this.#fetch(commit));
    return this.remotes.memo.get(`tree ${this.#key} ${commit} ${stale}`, async () => {
      const storage = await this.remotes.storage(this.#storageKey(commit), () =>
        this.#mirror.has(commit) ? this.#read(commit) : this.#ask(`commit ${commit}`, fetch),
      );
      return new Tree(storage, { repository: this.#url.shown, revision: commit, stale });
    });
  }

  async #treeFor(revision: string, commit: string): Promise<Tree> {
    const tree = await this.#tree(commit);
    this.remotes.memo.get(`note ${this.#key} ${revision} ${commit}`, () => this.#mirror.remember(revision, commit));
    return tree;
  }

  /** The pinned commit if it can be had, else the revision's head, else the commit that was last read for it. */
  open(revision: string, pinned?: string): Promise<Tree> {
    return this.remotes.slots.waitFor(this.#open(revision, pinned));
  }

  async #current(revision: string, pinned?: string): Promise<Tree> {
    try {
      if (pinned && isCommit(pinned)) return await this.#treeFor(this.#tagPrefix + revision, pinned);
    } catch (error) {
      if (!(error instanceof Unavailable) || error instanceof StillFetching) throw error;
    }
    return this.#treeFor(this.#tagPrefix + revision, await this.head(revision));
  }

  async #open(revision: string, pinned?: string): Promise<Tree> {
    try {
      return await this.#current(revision, pinned);
    } catch (error) {
      if (!(error instanceof Unavailable) || error instanceof NoSuchRevision || error instanceof Refused) throw error;
      const name = this.#tagPrefix + revision;
      const earlier = await this.remotes.memo.get(`last ${this.#key} ${name}`, () => this.#mirror.lastKnown(name));
      if (!earlier) throw error;
      return this.#tree(earlier, `${error.message} Commit ${earlier.slice(0, 7)}, fetched earlier, is shown instead.`);
    }
  }
}
