import { posix } from "node:path";
import { parseManifests } from "@/lib/kube/manifests";
import { textAt, type Fields } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { type TreeFolder, pathInside, type Tree } from "@/server/base/files/tree";
import { LIMITS } from "@/server/base/limits";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { staleParts, type Fetcher } from "../fetch/fetcher";
import { refuseAbsentSubmodule } from "../fetch/submodules";
import { unreadPart, type Contents, type PartName } from "../model/contents";
import {
  inheritedBy,
  kustomizationFault,
  kustomizationIn,
  listOf,
  readKustomization,
  respelled,
  type Inherited,
} from "../parse/kustomization";
import { isRemote, mayBeFile, parseRemoteBase, pluginsIn, rewriteFiles } from "../parse/kustomize-references";
import { Stage } from "./stage";

/** A kustomization that is being copied. */
export interface Layer extends TreeFolder {
  at: string;
  source: Source;
  depth: number;
  inherited: Inherited;
  /** The namespace of the nearest kustomization that sets one, which is the default for a chart. */
  nearestNamespace?: string;
}

/** What a staged file was made from: a file of some tree, or objects that were rendered already. */
export type StagedFile = { source: Source } | { manifests: readonly Manifest[] };

/** What must be rendered before a kustomization can be staged. */
export interface InnerRenders {
  /** The output of a kustomization that makes plugin configurations. */
  folder(folder: TreeFolder, depth: number): Promise<string>;
  /** The charts that these fields of a kustomization name. */
  charts(layer: Layer, fields: Fields): Promise<Contents>;
}

/**
 * Copies just the files that a kustomization reads. Each goes into the folder of the kustomization that names it, so
 * that Kustomize's own load restriction can stay on. Remote parts are fetched here, or left out.
 */
export class KustomizeStage {
  readonly stage = new Stage();
  readonly origins = new Map<string, StagedFile>();
  /** The kustomizations by staged folder. They are put on the stage last, since a failed build may loosen them. */
  readonly kustomizations = new Map<string, { fields: Fields; source: Source }>();
  readonly extras: Partial<Contents>[] = [];
  readonly #open = new Set<string>();
  #count = 0;

  constructor(
    private readonly fetcher: Fetcher,
    /** The count is shared with the builds that this one starts. */
    private readonly copied: { files: number },
    private readonly inner: InnerRenders,
  ) {}

  #nextNumber(source: Source): number {
    if (++this.copied.files > LIMITS.kustomizeFiles)
      throw new Broken(`It includes over ${LIMITS.kustomizeFiles} files.`, source);
    return this.#count++;
  }

  place(layer: Layer, name: string, content: Buffer | string, origin: StagedFile): string {
    const file = `${this.#nextNumber(layer.source)}-${posix
      .basename(name)
      .replace(/[^\w.-]/g, "_")
      .slice(-80)}`;
    this.stage.put(`${layer.at}/${file}`, content);
    this.origins.set(`${layer.at}/${file}`, origin);
    return file;
  }

  placeManifests(layer: Layer, manifests: readonly Manifest[]): string[] {
    const text = manifests.map(({ object }) => JSON.stringify(object)).join("\n---\n");
    return manifests.length > 0 ? [this.place(layer, "rendered.yaml", `---\n${text}`, { manifests })] : [];
  }

  #missing(layer: Layer, reference: string, { tree, path }: TreeFolder): Broken {
    const index = (layer.tree.text(kustomizationIn(layer.tree, layer.path) ?? "") ?? "")
      .split("\n")
      .findIndex((line) => line.includes(reference));
    return new Broken(
      `The kustomization names ${reference}, which does not exist.${this.fetcher.whyAbsent(tree, path)}`,
      {
        ...layer.source,
        line: index < 0 ? undefined : index + 1,
      },
    );
  }

  async #orUnread(part: PartName, open: () => Promise<string>): Promise<string | undefined> {
    try {
      return await open();
    } catch (error) {
      this.extras.push({ unread: [unreadPart(error, part)] });
      return undefined;
    }
  }

  async #file(layer: Layer, reference: string, inherited?: Inherited): Promise<string | undefined> {
    if (isRemote(reference)) {
      const name = withoutCredentials(reference);
      const source = { file: posix.basename(name), repository: name };
      const fetch = async () => this.place(layer, name, await this.fetcher.file(reference), { source });
      return this.#orUnread({ type: "url", name, source: layer.source, ...(inherited ?? { dataOnly: true }) }, fetch);
    }
    const path = pathInside(layer.path, reference);
    const bytes = layer.tree.bytes(path);
    if (bytes) return this.place(layer, path, bytes, { source: layer.tree.source(path) });
    refuseAbsentSubmodule(layer.tree, path);
    throw this.#missing(layer, reference, { tree: layer.tree, path });
  }

  async #include(layer: Layer, tree: Tree, path: string, reference: string): Promise<string> {
    const bytes = tree.bytes(path);
    if (bytes) return this.place(layer, path, bytes, { source: tree.source(path) });
    refuseAbsentSubmodule(tree, path);
    if (!tree.typeOf(path)) throw this.#missing(layer, withoutCredentials(reference), { tree, path });
    return `../${await this.add({ tree, path }, layer)}`;
  }

  /** Kustomize tries a URL as a file before it takes it for a repository. */
  async #servesManifests(url: string): Promise<boolean> {
    try {
      return parseManifests((await this.fetcher.file(url)).toString(), { file: "" }).manifests.length > 0;
    } catch (error) {
      if (error instanceof Unavailable) return false;
      throw error;
    }
  }

  async #resource(layer: Layer, reference: string): Promise<string | undefined> {
    if (!isRemote(reference)) return this.#include(layer, layer.tree, pathInside(layer.path, reference), reference);
    const base = parseRemoteBase(reference);
    if (!base) return this.#file(layer, reference, layer.inherited);
    if (mayBeFile(reference) && !this.fetcher.isAtHand(base.url) && (await this.#servesManifests(reference)))
      return this.#file(layer, reference, layer.inherited);
    const part: PartName = {
      type: "git",
      name: withoutCredentials(reference),
      source: layer.source,
      ...layer.inherited,
    };
    return this.#orUnread(part, async () => {
      const tree = await this.fetcher.git(base);
      this.extras.push({ unread: staleParts(tree, "git") });
      return this.#include(layer, tree, pathInside("", base.path), reference);
    });
  }

  async #pluginText(layer: Layer, entry: string): Promise<string> {
    if (entry.includes("\n") || entry.startsWith("{")) return entry;
    const path = isRemote(entry) ? undefined : pathInside(layer.path, entry);
    if (path !== undefined && layer.tree.typeOf(path) === "folder")
      return this.inner.folder({ tree: layer.tree, path }, layer.depth + 1);
    const file = await this.#file(layer, entry, {});
    return this.stage.files.get(`${layer.at}/${file}`)?.toString() ?? "";
  }

  async #plugins(layer: Layer, entries: unknown): Promise<string[]> {
    const files: string[] = [];
    for (const entry of listOf(entries)) {
      const { builtIn, unread } = pluginsIn(await this.#pluginText(layer, String(entry)), layer.source);
      this.extras.push({ unread });
      for (const config of builtIn) {
        const staged = await rewriteFiles(config, (reference) => this.#file(layer, reference));
        if (staged) files.push(this.place(layer, "plugin.yaml", JSON.stringify(staged), { source: layer.source }));
      }
    }
    return files;
  }

  /** Copies a kustomization, and returns its staged folder. `top` replaces its file, and adds rendered objects. */
  async add(
    folder: TreeFolder,
    parent: Pick<Layer, "depth" | "inherited" | "nearestNamespace">,
    top?: { fields: Fields; given?: readonly Manifest[] },
  ): Promise<string> {
    const { tree, path } = folder;
    const file = kustomizationIn(tree, path);
    const source = tree.source(file ?? path);
    const written = top ? respelled(top.fields) : file !== undefined && readKustomization(tree, file);
    if (!written) throw new Broken(`${path || "."} holds no kustomization.yaml.`, source);
    const fault = kustomizationFault(tree, path, written);
    if (fault) throw new Broken(fault, source);
    const id = JSON.stringify([source, tree.origin.revision]);
    if (this.#open.has(id)) throw new Broken("Kustomizations include each other in a circle.", source);
    if (parent.depth > LIMITS.includeDepth)
      throw new Broken(`Kustomizations nest more than ${LIMITS.includeDepth} deep.`, source);
    const at = `layer-${this.#nextNumber(source)}`;
    this.#open.add(id);
    this.extras.push({ folders: tree.workingFolders(path) });

    const inherited = inheritedBy(written, parent.inherited);
    const nearestNamespace = textAt(written, "namespace") || parent.nearestNamespace;
    const layer: Layer = { tree, path, source, inherited, nearestNamespace, at, depth: parent.depth + 1 };
    try {
      const { helmCharts, helmGlobals, helmChartInflationGenerator, bases, ...rest } = written;
      const fields = (await rewriteFiles(rest, (reference) => this.#file(layer, reference))) ?? {};
      const include = async (references: unknown[]) => {
        const staged: (string | undefined)[] = [];
        for (const reference of references)
          if (reference !== null) staged.push(await this.#resource(layer, String(reference)));
        return staged.filter((entry) => entry !== undefined);
      };
      for (const key of ["resources", "components"])
        if (!Array.isArray(written[key] ?? [])) throw new Broken(`${key} must be a list.`, source);
      const charts = await this.inner.charts(layer, { helmCharts, helmGlobals, helmChartInflationGenerator });
      this.extras.push({ ...charts, manifests: [] });
      const rendered = this.placeManifests(layer, [...charts.manifests, ...(top?.given ?? [])]);
      fields.resources = [...(await include([...listOf(written.resources), ...listOf(bases)])), ...rendered];
      fields.components = await include(listOf(written.components));
      for (const key of ["generators", "transformers", "validators"])
        fields[key] = await this.#plugins(layer, written[key]);
      this.kustomizations.set(layer.at, { fields, source });
      return layer.at;
    } catch (error) {
      throw error instanceof Broken && !error.source ? new Broken(error.message, source) : error;
    } finally {
      this.#open.delete(id);
    }
  }
}
