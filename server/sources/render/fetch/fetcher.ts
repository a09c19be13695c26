import { realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import type { Config } from "@/lib/model/config";
import type { UnreadPart } from "@/lib/model/rendering";
import { digest } from "@/server/base/disk-store";
import { unpack } from "@/server/base/files/archive";
import { folderStorage } from "@/server/base/files/storage";
import { isBelow, pathInside, Tree, type TreeFolder } from "@/server/base/files/tree";
import { download, webUrl } from "@/server/base/network/download";
import { cloneIdentity, withoutCredentials, withoutLastSlashes } from "@/server/base/network/git-url";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { downloadChart, type ChartName } from "./helm-repository";
import { StillFetching } from "./host-answers";
import { downloadLayer, isFixedReference, type OciSelection } from "./oci-registry";
import { RemoteGit } from "./remote-git";
import type { Download, Remotes } from "./remotes";
import { ALL, type Grant, type SourceRequest, type Tenant } from "./tenant";
import type { UnitSlots } from "./unit-slots";
import type { WorkingFolder } from "./working-folder";

export interface GitRequest {
  url: string;
  /** A branch, tag, ref, commit or version range. Default: HEAD. */
  revision?: string;
  /** A version or a range means only the tags that start with this. */
  tagPrefix?: string;
  /** The commit that the cluster is syncing. It is used where it can be had. */
  pinned?: string;
  /** A path that the repository should hold. By it, a working folder with no remote is recognised. */
  probe?: string;
}

const WITHOUT_CREDENTIALS = "Your credentials are used only once the cluster has fetched it for this unit.";

/** Says that a tree is an older copy, if it is. */
export function staleParts({ origin }: Tree, type: UnreadPart["type"]): UnreadPart[] {
  return origin.stale ? [{ type, name: origin.repository ?? "", reason: origin.stale, stale: true }] : [];
}

async function withHint<T>(hint: string, open: () => Promise<T>): Promise<T> {
  try {
    return await open();
  } catch (error) {
    throw error instanceof Unavailable && !error.hint ? new Unavailable(error.message, hint) : error;
  }
}

/** Opens what a manifest names. Every method throws Unavailable or Broken. */
export class Fetcher {
  constructor(
    private readonly remotes: Remotes,
    private readonly config: Config,
    readonly working?: WorkingFolder,
    private readonly tenant: Tenant = () => ALL,
    private readonly isLocalOnly = false,
  ) {}

  /** Opens only the working folder and stand-ins. */
  localOnly(): Fetcher {
    return new Fetcher(this.remotes, this.config, this.working, this.tenant, true);
  }

  #requireRemotes(): void {
    if (this.isLocalOnly) throw new Unavailable("It is not at hand.");
  }

  get slots(): UnitSlots {
    return this.remotes.slots;
  }

  /** `share` names the tenant whose share of memory and disk the sources count against. */
  limitedTo(tenant = this.tenant, share?: string): Fetcher {
    const remotes = share === undefined ? this.remotes : this.remotes.forShare(share);
    return new Fetcher(remotes, this.config, this.working, tenant, this.isLocalOnly);
  }

  #mayOpen(request: SourceRequest): boolean {
    return !this.config.hasTenants || this.tenant(request).type === "all";
  }

  /** The working folder, for a unit that may read it though no URL of the unit's names it. */
  get guessable(): WorkingFolder | undefined {
    return this.#mayOpen({ type: "git", url: "", local: "guess" }) ? this.working : undefined;
  }

  #grantFor(request: SourceRequest): Exclude<Grant, { type: "none" }> {
    const grant = this.tenant(request);
    if (grant.type === "none") throw new Unavailable(grant.reason, grant.hint);
    return grant;
  }

  /** The revision that the cluster has fetched for a tenant, or else what anyone can fetch. */
  async #grantedOrPublic(
    granted: string | undefined,
    why: string | undefined,
    open: (granted?: string) => Promise<Tree>,
  ): Promise<Tree> {
    if (granted) return open(granted).catch((error: unknown) => open().catch(() => Promise.reject(error)));
    return open().catch((error: unknown) => {
      if (!(error instanceof Unavailable) || this.remotes.network.offline) throw error;
      throw new Unavailable(`${error.message} ${why ?? WITHOUT_CREDENTIALS}`, error.hint);
    });
  }

  #standIn(folder: string, repository: string): TreeFolder {
    const { working } = this;
    const given = resolve(working ? join(working.root, working.scope) : ".", folder);
    if (!statSync(given, { throwIfNoEntry: false })?.isDirectory())
      throw new Unavailable(`${folder}, which stands in for ${repository}, is not a folder.`, "Correct that path.");
    const real = realpathSync(given);
    if (working && `${real}${sep}`.startsWith(`${working.root}${sep}`)) {
      const path = relative(working.root, real).split(sep).join("/");
      return { tree: working.tree.typeOf(path) ? working.tree : working.withIgnored, path };
    }
    const open = () => new Tree(folderStorage(real), { repository });
    return { tree: this.remotes.memo.get(`stand-in ${repository} ${real}`, open), path: "" };
  }

  #localRepository(url: string): Tree | undefined {
    const tree = this.#namedRepository(url);
    const local = tree === this.working?.tree ? "folder" : "stand-in";
    return tree && this.#mayOpen({ type: "git", url, local }) ? tree : undefined;
  }

  #namedRepository(url: string): Tree | undefined {
    return (
      this.remotes.memo.get(`local ${url}`, () => {
        const identity = cloneIdentity(url);
        const folder = Object.entries(this.config.repos).find(([key]) => cloneIdentity(key) === identity)?.[1];
        if (folder === undefined) return this.working?.remotes.has(identity) ? this.working.tree : null;
        const { tree, path } = this.#standIn(folder, withoutCredentials(url));
        return path === "" ? tree : tree.subtree(path);
      }) ?? undefined
    );
  }

  #guessedRepository(url: string, probe = ""): Tree | undefined {
    const { working } = this;
    if (!working || /^[./]*$/.test(probe)) return undefined;
    // A template repository has a word such as `<REPO_URL>` or `${HOST}/a` in place of its own address.
    const mayBeWhole = working.remotes.size === 0 || /^[^:@/]*$|^\$\{/.test(url);
    if (!mayBeWhole && !working.scope) return undefined;
    if (!this.#mayOpen({ type: "git", url: working.remotes.size === 0 ? url : "", local: "guess" })) return undefined;
    const scoped = this.remotes.memo.get("scoped", () =>
      working.scope ? working.tree.subtree(working.scope) : working.tree,
    );
    const path = pathInside("", probe.replace(/^\/+/, ""));
    return [scoped, ...(mayBeWhole ? [working.tree] : [])].find((tree) => tree.typeOf(path));
  }

  /** A fork or a mirror names another URL for the same files. */
  #mayBeWorkingFolder(probe = ""): boolean {
    try {
      return !/^[./]*$/.test(probe) && this.guessable?.tree.typeOf(pathInside("", probe)) !== undefined;
    } catch {
      return false;
    }
  }

  /** Whether a repository is the working folder or has a stand-in. */
  isAtHand(url: string): boolean {
    return this.#localRepository(url) !== undefined;
  }

  /** A sentence to add about a path that a tree lacks although the user can see it, or else nothing. */
  whyAbsent(tree: Tree, path: string): string {
    const { file, repository } = tree.source(path);
    const isIgnored = !repository && [...(this.working?.ignored ?? [])].some((ignored) => isBelow(ignored, file));
    return isIgnored ? " Git ignores it, so no controller gets it." : "";
  }

  /** Whether the working folder is known, not guessed, to hold all that a controller gets for this request. */
  isCheckedOut(request: GitRequest): boolean {
    const { working } = this;
    if (!working || working.isSparse || this.#localRepository(request.url) !== working.tree) return false;
    return this.followsWorkingFolder(request);
  }

  /** Whether the working folder stands for the requested revision. */
  followsWorkingFolder({ revision }: GitRequest): boolean {
    return this.working?.branches.has(revision?.replace(/^refs\/heads\//, "") || "HEAD") ?? false;
  }

  async git({ url, revision, tagPrefix, pinned, probe }: GitRequest): Promise<Tree> {
    const grant = this.#grantFor({ type: "git", url, revision });
    const local = this.#localRepository(url) ?? this.#guessedRepository(url, probe);
    if (local) return local;
    this.#requireRemotes();
    const flag = `--repo ${withoutCredentials(url) || "URL"}`;
    const hint = this.#mayBeWorkingFolder(probe)
      ? `If that is this repository, pass ${flag}=. to read it here.`
      : `${flag}=PATH`;
    return withHint(hint, () => {
      if (grant.type === "all") return new RemoteGit(this.remotes, url, { tagPrefix }).open(revision || "HEAD", pinned);
      const commit = grant.revisions.find((granted) => granted === pinned) ?? grant.revisions[0];
      return this.#grantedOrPublic(commit, grant.why, async (granted) =>
        granted
          ? new RemoteGit(this.remotes, url).open(granted)
          : new RemoteGit(this.remotes, url, { anonymous: true, tagPrefix }).open(revision || "HEAD", pinned),
      );
    });
  }

  /** The head of the requested revision, when `tree` is the pinned commit and the head has moved on. */
  async newerRevision({ url, revision, tagPrefix, pinned }: GitRequest, tree: Tree): Promise<string | undefined> {
    if (!pinned || !tree.origin.repository || tree.origin.revision !== pinned) return undefined;
    const head = await new RemoteGit(this.remotes, url, { tagPrefix }).head(revision || "HEAD").catch(() => undefined);
    return head === pinned ? undefined : head;
  }

  async #archive(request: Download): Promise<Tree> {
    const repository = request.source;
    this.#requireRemotes();
    const { bytes, stale } = await this.remotes.download(request);
    return this.remotes.memo.get(`archive ${request.key}`, async () => {
      const storage = await this.remotes.storage(`archive ${digest(bytes)}`, () => unpack(bytes, repository));
      return new Tree(storage, { repository, stale });
    });
  }

  #artifact(url: string, revision: string, selection?: OciSelection, network = this.remotes.network): Promise<Tree> {
    const send = () => downloadLayer(network, url, revision, selection);
    return this.#archive({
      source: withoutCredentials(url),
      key: `${url} ${revision} ${network.anonymous === true}${selection ? JSON.stringify(selection) : ""}`,
      fixed: isFixedReference(revision),
      send,
    });
  }

  /** `revision` is a tag, a digest or a version range. */
  async oci({ url, revision }: Pick<GitRequest, "url" | "revision">, selection?: OciSelection): Promise<Tree> {
    const grant = this.#grantFor({ type: "oci", url, revision });
    const open = () => {
      if (grant.type === "all") return this.#artifact(url, revision || "latest", selection);
      return this.#grantedOrPublic(grant.revisions[0], grant.why, (granted) =>
        this.#artifact(url, granted ?? (revision || "latest"), selection, {
          ...this.remotes.network,
          anonymous: !granted,
        }),
      );
    };
    return this.#localRepository(url) ?? withHint(`--repo ${withoutCredentials(url)}=PATH`, open);
  }

  /** A repository without a scheme is an OCI registry, as in Argo CD. */
  async chart(chart: ChartName): Promise<TreeFolder> {
    const { repository, name, version = "" } = chart;
    const shown = withoutCredentials(repository);
    const standIn = Object.hasOwn(this.config.charts, name) ? this.config.charts[name] : undefined;
    if (standIn !== undefined && this.#mayOpen({ type: "chart", url: "", name, local: "guess" }))
      return this.#standIn(standIn, shown);
    // A chart's dependencies are seldom listed in a project, so a public one is still fetched.
    const anonymous = [repository, `${repository}/${name}`].every(
      (url) => this.tenant({ type: "chart", url }).type !== "all",
    );
    const network = { ...this.remotes.network, anonymous };
    const send = () => downloadChart(network, chart, this.remotes.memo);
    const tree = await withHint(`--chart ${name}=PATH`, () =>
      /^(?!oci:)([\w+]+:\/\/|@|alias:)/.test(repository)
        ? this.#archive({
            source: shown,
            key: `${repository} ${name} ${version} ${anonymous}`,
            fixed: isFixedReference(version),
            send,
          })
        : this.#artifact(`${withoutLastSlashes(repository)}/${name}`, version || "*", chart.selection, network),
    );
    const path = tree.list("").find(([folder]) => tree.typeOf(`${folder}/Chart.yaml`))?.[0];
    if (path === undefined) throw new Broken(`The archive of chart ${name} holds no Chart.yaml.`);
    return { tree, path };
  }

  /** A single file from the web. */
  async file(url: string): Promise<Buffer> {
    this.#requireRemotes();
    const send = async () => download(this.remotes.network, webUrl(url));
    const hint = this.remotes.network.offline ? "Run without --offline." : "Commit a copy of the file.";
    try {
      return (await this.remotes.download({ source: withoutCredentials(url), key: url, fixed: false, send })).bytes;
    } catch (error) {
      if (!(error instanceof Unavailable) || error instanceof StillFetching) throw error;
      throw new Unavailable(`${withoutCredentials(url)} was not read. ${error.message}`, error.hint ?? hint);
    }
  }
}
