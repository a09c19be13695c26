import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Unavailable } from "@/server/base/source-errors";
import { bytesAt } from "@/server/base/disk-shares";
import { megabytes } from "@/server/base/limits";
import { digest, keepNewest, partialName, touch, writeWhole } from "@/server/base/disk-store";
import { newestMatching } from "@/lib/base/version-range";
import { git, GitError, type GitOptions } from "./git";
import type { GitUrl } from "@/server/base/network/git-url";
import type { GitRoute } from "./route";

const COMMIT = /^([\da-f]{40}|[\da-f]{64})$/;
const SHORT_COMMIT = /^[\da-f]{7,39}$/;
const COMMITS_KEPT = 24;
const SIZE_CHECK_MS = 250;

/** The host answered, and does not have it. */
export class NoSuchRevision extends Unavailable {}

/** Runs a command of git's by a route that has been checked. `local` is for asking git about its settings. */
export type Connect = (run: (route: GitRoute) => Promise<string>, local: GitOptions) => Promise<string>;

export function isCommit(revision: string): boolean {
  return COMMIT.test(revision);
}

/** Whether a revision could be the start of a commit's name. */
export function isShortCommit(revision: string): boolean {
  return SHORT_COMMIT.test(revision);
}

/** A revision is only ever looked up among the refs, so its text never reaches git. */
export function commitAmong(refs: ReadonlyMap<string, string>, revision: string, tagPrefix = ""): string | undefined {
  const prefix = `refs/tags/${tagPrefix}`;
  const named =
    (tagPrefix ? refs.get(prefix + revision) : undefined) ??
    refs.get(revision) ??
    refs.get(`refs/heads/${revision}`) ??
    refs.get(`refs/tags/${revision}`);
  if (named) return named;
  const tags = [...refs.keys()].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  // A tag that is one number, such as a date, would beat every release.
  const versions = tags.filter((tag) => tag.includes("."));
  return refs.get(prefix + (newestMatching(versions, revision) ?? ""));
}

/**
 * The private copy of one remote repository: a shallow bare repository for each commit. Each is fetched aside and
 * renamed into place, so neither a kill, a force-push nor a second process can leave one half made.
 */
export class Mirror {
  readonly #folder: string;

  constructor(
    cacheFolder: string,
    private readonly url: GitUrl,
    private readonly options: GitOptions,
    private readonly connect: Connect,
  ) {
    this.#folder = join(cacheFolder, "git", digest(url.identity, url.port, options.anonymous ? "anonymous" : ""));
  }

  folderOf(commit: string): string {
    return join(this.#folder, "commits", commit);
  }

  has(commit: string): boolean {
    touch(this.folderOf(commit));
    return existsSync(this.folderOf(commit));
  }

  #remote(command: string[], refspecs: string[], cwd: string, signal = this.options.signal): Promise<string> {
    const local = { ...this.options, signal, cwd, env: { GIT_DIR: "." } };
    return this.connect(({ url, settings, env }) => {
      const flags = ["http.followRedirects=false", ...settings].flatMap((pair) => ["-c", pair]);
      const options = { ...local, env: { ...local.env, ...env }, network: true };
      return git([...flags, ...command, "--", url, ...refspecs], options);
    }, local);
  }

  /** The commit of each branch, tag and other ref. */
  async listRefs(): Promise<Map<string, string>> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const refs = new Map<string, string>();
    for (const line of (await this.#remote(["ls-remote"], [], this.#folder)).split("\n")) {
      const [commit = "", name = ""] = line.split("\t");
      if (isCommit(commit)) refs.set(name.replace(/\^\{\}$/, ""), commit);
    }
    return refs;
  }

  #noteOf(revision: string): string {
    return join(this.#folder, "revisions", digest(revision));
  }

  /** Notes the commit that was read for a revision. */
  remember(revision: string, commit: string): void {
    writeWhole(this.#noteOf(revision), commit);
  }

  /** The commit that was last read for a revision, if it is still here. */
  async lastKnown(revision: string): Promise<string | undefined> {
    const commit = await readFile(this.#noteOf(revision), "utf8").catch(() => "");
    return isCommit(commit) && this.has(commit) ? commit : undefined;
  }

  /** Brings in a commit, given in full or cut short, and returns its full name. It may write up to `room` bytes. */
  async fetch(wanted: string, room?: number): Promise<string> {
    if (isCommit(wanted) && this.has(wanted)) return wanted;
    const partial = partialName(this.folderOf(wanted));
    await mkdir(partial, { recursive: true, mode: 0o700 });
    const full = new AbortController();
    const signal = AbortSignal.any([full.signal, ...(this.options.signal ? [this.options.signal] : [])]);
    const checkSize = async () => {
      if (room !== undefined && (await bytesAt(partial)) > room)
        full.abort(new Unavailable(`${this.url.shown} sends over ${megabytes(room)} for one commit.`));
    };
    const sizeWatch = room === undefined ? undefined : setInterval(() => void checkSize(), SIZE_CHECK_MS);
    try {
      const format = wanted.length === 64 ? ["--object-format=sha256"] : [];
      await git(["init", "--quiet", "--bare", "--template=", ...format, "."], { ...this.options, cwd: partial });
      const fetch = (flags: string[], refspec: string) =>
        this.#remote(["fetch", "-q", "--no-tags", "--no-write-fetch-head", ...flags], [refspec], partial, signal);
      // Some hosts serve no single commit, and none serves one by a short name.
      await fetch(["--depth=1"], wanted).catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        return fetch([], "+refs/*:refs/fetched/*");
      });
      await checkSize();
      signal.throwIfAborted();
      const local = { ...this.options, cwd: partial, env: { GIT_DIR: "." } };
      const commit = await git(["rev-parse", "--verify", `${wanted}^{commit}`], local).catch(() => {
        throw new NoSuchRevision(`${this.url.shown} has no commit ${wanted}.`);
      });
      await rename(partial, this.folderOf(commit)).catch((error: unknown) => {
        if (!this.has(commit)) throw error;
      });
      await keepNewest(join(this.#folder, "commits"), COMMITS_KEPT);
      return commit;
    } finally {
      clearInterval(sizeWatch);
      await rm(partial, { recursive: true, force: true });
    }
  }
}
