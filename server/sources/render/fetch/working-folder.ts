import { realpath, stat } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import type { Config } from "@/lib/model/config";
import type { Rendering } from "@/lib/model/rendering";
import { folderStorage, memoryStorage } from "@/server/base/files/storage";
import { childPath, FilteredTree, isBelow, Tree, type Storage } from "@/server/base/files/tree";
import { cloneIdentity, withoutCredentials } from "@/server/base/network/git-url";
import { unlessBroken } from "@/server/base/source-errors";
import { git } from "@/server/sources/git/git";
import { readCommit } from "@/server/sources/git/read-commit";
import { RenderInputError, type RenderOptions } from "../options";
import { KUSTOMIZATION_FILES } from "../parse/kustomization";

export interface WorkingFolder {
  /** What a controller would get, were all of it committed. */
  tree: Tree;
  /** The same with what Git ignores, which counts for a root since that is applied by hand. */
  withIgnored: Tree;
  /** The repository's root on disk. */
  root: string;
  /** The folder that the user named, as a path in `tree`. */
  scope: string;
  /** The identity of each of its remotes. */
  remotes: ReadonlySet<string>;
  /** The revisions that its files stand for: HEAD, its own branch, and the default branch that it will be merged to. */
  branches: ReadonlySet<string>;
  /** Git holds files that are not checked out. */
  isSparse: boolean;
  /** Files and folders that Git ignores. */
  ignored: ReadonlySet<string>;
  state: Promise<NonNullable<Rendering["repository"]>>;
}

/** A folder need not be a Git repository, and git need not be installed. */
const ask = (cwd: string, ...args: string[]) => git(args, { cwd }).catch(() => undefined);

const realFolder = (path: string) => realpath(path).catch(() => path);

async function locate(folder: string, config?: Config): Promise<{ path: string; root: string; isGit: boolean }> {
  const path = await realFolder(resolve(folder));
  if (!(await stat(path).catch(() => undefined))?.isDirectory())
    throw new RenderInputError(`${folder} is not a folder.`);
  const top = await ask(path, "rev-parse", "--show-toplevel");
  const standIns = await Promise.all(Object.values(config?.repos ?? {}).map((to) => realFolder(resolve(path, to))));
  const root = top && !standIns.includes(path) ? resolve(top) : path;
  return { path, root, isGit: top !== undefined && resolve(top) === root };
}

/** What the paths of a folder's Sources start at: its Git top level, unless the folder stands in for a URL. */
export async function repositoryRoot(folder: string, config?: Config): Promise<string> {
  return (await locate(folder, config)).root;
}

async function commitStorage(root: string, revision: string): Promise<{ storage: Storage; commit: string }> {
  const commit = revision.startsWith("-")
    ? undefined
    : await ask(root, "rev-parse", "--verify", `${revision}^{commit}`);
  if (!commit) throw new RenderInputError(`${root} has no revision ${revision}. In a shallow clone, fetch it first.`);
  const files = await readCommit(commit, { cwd: root }).catch((error: unknown) => {
    throw new RenderInputError(`Revision ${revision} cannot be read: ${(error as Error).message}`);
  });
  const prefix = await git(["rev-parse", "--show-prefix"], { cwd: root });
  const inside = [...files].filter(([path]) => path.startsWith(prefix));
  return { commit, storage: memoryStorage(new Map(inside.map(([path, file]) => [path.slice(prefix.length), file]))) };
}

/** Only the files that a folder's Sources name, which takes far fewer calls of git than the whole working folder. */
export async function openFiles(folder: string, revision: string | undefined, config: Config): Promise<Tree> {
  const root = await repositoryRoot(folder, config);
  return new Tree(revision === undefined ? folderStorage(root) : (await commitStorage(root, revision)).storage);
}

/** A CI job's clone seldom records the remote's default branch. */
function defaultBranches(remoteHead: string | undefined, branch = ""): string[] {
  if (remoteHead) return [remoteHead.replace(/^origin\//, "")];
  const customary = ["main", "master"];
  return customary.includes(branch) ? [branch] : customary;
}

/** What Helm and Kustomize download into a `charts` folder stays, since it stands in for what a controller fetches. */
function withoutIgnored(tree: Tree, ignored: readonly string[]): Tree {
  const isDownload = (path: string) => {
    const [, owner] = /^(.*\/|)charts(?:\/[^/]+)?$/.exec(path) ?? [];
    return (
      owner !== undefined &&
      ["Chart.yaml", ...KUSTOMIZATION_FILES].some((name) => unlessBroken(() => tree.typeOf(owner + name)))
    );
  };
  const hidden = new Set(ignored.filter((path) => !isDownload(path)));
  if (hidden.size === 0) return tree;
  return new FilteredTree(
    tree,
    (folder) => new Map(tree.list(folder).filter(([name]) => !hidden.has(childPath(folder, name)))),
  );
}

export async function openWorkingFolder(folder: string, options: RenderOptions): Promise<WorkingFolder> {
  const { path, root, isGit } = await locate(folder, options.config);
  const { revision, overlay } = options;
  const ofRepository = (...args: string[]) => (isGit ? ask(root, ...args) : Promise.resolve(undefined));
  const ofWorkTree = (...args: string[]) =>
    revision === undefined ? ofRepository(...args) : Promise.resolve(undefined);
  const changes = ofWorkTree("status", "--porcelain", "--ignore-submodules");
  const [committed, head, branch, settings = "", untracked, remoteHead] = await Promise.all([
    revision === undefined ? undefined : commitStorage(root, revision),
    ofWorkTree("rev-parse", "--verify", "--quiet", "HEAD"),
    ofRepository("symbolic-ref", "--quiet", "--short", "HEAD"),
    ofRepository("config", "--get-regexp", String.raw`^(remote\..*\.(push)?url|core\.sparsecheckout)$`),
    ofWorkTree("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"),
    ofRepository("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"),
  ]);
  const remotes = [...settings.matchAll(/^remote\.(\S+)\.\w+ (.+)$/gm)].map(([, name, url = ""]) => ({
    name,
    url,
  }));
  const url = (remotes.find(({ name }) => name === "origin") ?? remotes[0])?.url;
  const commit = committed?.commit ?? head;

  let storage = committed?.storage ?? folderStorage(root);
  if (overlay?.size)
    storage = memoryStorage(
      new Map([...overlay].map(([file, text]) => [file, text === null ? null : Buffer.from(text)])),
      storage,
    );
  const withIgnored = new Tree(storage, { revision: commit });
  const scope = relative(root, path).split(sep).join("/");
  const ignored = new Set(untracked?.split("\0").flatMap((entry) => entry.replace(/\/$/, "") || []));
  return {
    tree: withoutIgnored(
      withIgnored,
      [...ignored].filter((entry) => !isBelow(entry, scope)),
    ),
    withIgnored,
    root,
    scope,
    remotes: new Set(remotes.map((remote) => cloneIdentity(remote.url))),
    branches: new Set(["HEAD", ...defaultBranches(remoteHead, branch), branch ?? "HEAD"]),
    isSparse: revision === undefined && /^core\.sparsecheckout( (true|yes|on|1))?$/im.test(settings),
    ignored,
    state: changes.then((status) => ({
      url: url && withoutCredentials(url),
      branch: revision === undefined ? branch : undefined,
      revision: commit,
      modified: status === undefined ? undefined : status !== "",
    })),
  };
}
