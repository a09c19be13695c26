import { scrub } from "@/lib/redact/scrub";
import { GitError } from "@/server/git/git";
import { parseGitUrl, withoutCredentials, type GitUrl } from "@/server/git/git-url";
import { isCommit, Mirror, NoSuchRevision } from "@/server/git/mirror";
import { readCommit } from "@/server/git/read-commit";
import { ProgramError } from "@/server/process/run-program";
import { Unavailable } from "../contents";
import { checkAddresses, checkHost } from "./network-policy";
import type { Remotes } from "./remotes";
import { Tree } from "./tree";

/** One remote Git repository, for the length of one render. */
export class RemoteGit {
  readonly #url: GitUrl;
  readonly #mirror: Mirror;
  /** Names it in memos. */
  readonly #key: string;

  constructor(
    private readonly remotes: Remotes,
    url: string,
    /** The user's credentials, and all that was fetched with them, are left unused. */
    anonymous = false,
  ) {
    const parsed = parseGitUrl(url.trim());
    if (!parsed) throw new Unavailable(`${withoutCredentials(url) || "An empty URL"} is not an https, ssh or git URL.`);
    const { timeoutMs, signal, allowedHosts } = remotes.network;
    // What the mirror holds of a host is as much out of bounds as the host.
    checkHost({ allowedHosts }, parsed.hostname, parsed.port);
    this.#url = parsed;
    this.#key = `${anonymous} ${parsed.text}`;
    const options = { timeoutMs, signal, anonymous, followsRedirects: !allowedHosts };
    this.#mirror = new Mirror(remotes.cacheFolder, parsed, options);
  }

  async #call<T>(work: () => Promise<T>): Promise<T> {
    checkHost(this.remotes.network, this.#url.hostname, this.#url.port);
    try {
      await checkAddresses(this.#url.hostname);
      return await this.remotes.limit(work);
    } catch (error) {
      if (!(error instanceof GitError || error instanceof ProgramError || (error as NodeJS.ErrnoException).syscall))
        throw error;
      const cause = scrub((error as Error).message.replaceAll(this.#url.text, this.#url.shown));
      throw new Unavailable(`${this.#url.shown} could not be fetched: ${cause}`);
    }
  }

  /** The commit that a revision names on the host. */
  async head(revision: string): Promise<string> {
    if (isCommit(revision)) return revision;
    const { once } = this.remotes;
    const refs = await this.remotes.recent(`refs ${this.#key}`, () => this.#call(() => this.#mirror.listRefs()));
    return once.get(`head ${this.#key} ${revision}`, () => this.#call(() => this.#mirror.resolve(revision, refs)));
  }

  #tree(commit: string, stale?: string): Promise<Tree> {
    const { once, network } = this.remotes;
    const { shown } = this.#url;
    return once.get(`tree ${this.#key} ${commit} ${stale}`, async () => {
      const storage = await this.remotes.storage(`commit ${this.#mirror.folderOf(commit)}`, async () => {
        if (!this.#mirror.has(commit)) await this.#call(() => this.#mirror.fetch(commit));
        const options = { cwd: this.#mirror.folderOf(commit), env: { GIT_DIR: "." }, signal: network.signal };
        return readCommit(commit, options).catch((error: unknown) => {
          if (!(error instanceof GitError || error instanceof ProgramError)) throw error;
          throw new Unavailable(
            `The cached copy of ${shown} cannot be read: ${error.message}`,
            "Delete Wavegate's cache folder.",
          );
        });
      });
      return new Tree(storage, { repository: shown, revision: commit, stale });
    });
  }

  /** The pinned commit if it can be had, else the revision's head, else what the revision was when last fetched. */
  async open(revision: string, pinned?: string): Promise<Tree> {
    try {
      if (pinned && isCommit(pinned)) return await this.#tree(pinned);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
    }
    try {
      return await this.#tree(await this.head(revision));
    } catch (error) {
      if (!(error instanceof Unavailable) || error instanceof NoSuchRevision) throw error;
      const earlier = await this.remotes.once.get(`last ${this.#key} ${revision}`, () =>
        this.#mirror.lastKnown(revision),
      );
      if (!earlier) throw error;
      return this.#tree(earlier, `${error.message} Commit ${earlier.slice(0, 7)}, fetched earlier, is shown instead.`);
    }
  }
}
