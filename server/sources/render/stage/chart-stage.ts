import { fieldsAt, isFields, itemsAt, textAt, textsAt, valueAt, type Fields } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import { unpack } from "@/server/base/files/archive";
import { memoryStorage } from "@/server/base/files/storage";
import { type TreeFolder, childPath, pathInside, Tree } from "@/server/base/files/tree";
import { LIMITS } from "@/server/base/limits";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken } from "@/server/base/source-errors";
import type { Fetcher } from "../fetch/fetcher";
import { refuseAbsentSubmodule } from "../fetch/submodules";
import { unreadPart, type PartName } from "../model/contents";
import { mergeValues } from "../parse/helm-values";
import { readFields } from "../parse/read-fields";
import { ignoredBy } from "./helm-ignore";
import { Stage } from "./stage";

/** Helm follows a schema's references to other files and hosts. */
function refersOutside(schema: string): boolean {
  let found = false;
  try {
    JSON.parse(schema, (key, value: unknown) => {
      if (typeof value !== "string") return value;
      if (/^\$(dynamic|recursive)?ref$/i.test(key)) found ||= !value.startsWith("#");
      if (key === "$schema")
        found ||= !/^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/20(19-09|20-12)\/)?schema#?$/.test(value);
      return value;
    });
  } catch {
    return true;
  }
  return found;
}

function isEnabled(dependency: Fields, values: Fields, tags: unknown): boolean {
  const conditions = (textAt(dependency, "condition") ?? "").split(",");
  const switches = conditions.map((path) => valueAt(values, ...path.trim().split(".")));
  const tagged = textsAt(dependency, "tags").map((tag) => valueAt(tags, tag));
  return switches.find((value) => typeof value === "boolean") ?? (tagged.includes(true) || !tagged.includes(false));
}

/** The chart in an archive that a tree holds. All its files have the archive for their source. */
export async function unpackChart({ tree, path }: TreeFolder, room?: { bytes: number }): Promise<TreeFolder> {
  const files = await unpack(tree.bytes(path) ?? Buffer.alloc(0), path, room);
  const packed = new Tree(memoryStorage(files), tree.origin, () => tree.source(path));
  return { tree: packed, path: packed.list("")[0]?.[0] ?? "" };
}

interface Placement {
  /** The chart's folder on the stage. */
  at: string;
  /** What Helm calls the chart in `# Source:` lines; a chart that is used under several aliases has several. */
  names: string[];
  /** The values that the parent chart gives. */
  values: Fields;
  depth: number;
}

/** Copies a chart with its dependencies, so that Helm has nothing to fetch. Those that cannot be had are left out. */
export class ChartStage {
  readonly stage = new Stage();
  readonly unread: UnreadPart[] = [];
  readonly folders: string[] = [];
  readonly charts = new Map<string, TreeFolder & { at: string; name: string }>();
  readonly #room = { bytes: LIMITS.unpackedBytes };
  #foldersCopied = 0;
  #tags: unknown;

  constructor(
    private readonly fetcher: Fetcher,
    private readonly common: Pick<PartName, "namespace" | "skipsCrds" | "valuesIncomplete">,
  ) {}

  #copy({ tree, path }: TreeFolder, at: string): void {
    const isIgnored = ignoredBy(tree.text(childPath(path, ".helmignore")) ?? "");
    const visit = (folder: string, depth: number) => {
      if (depth > LIMITS.includeDepth)
        throw new Broken(`The chart's folders nest too deep at ${folder}.`, tree.source(path));
      // Links and dependencies can lead to one folder along any number of ways.
      if (++this.#foldersCopied > LIMITS.chartFolders)
        throw new Broken(
          `With its dependencies, the chart has over ${LIMITS.chartFolders} folders.`,
          tree.source(path),
        );
      for (const [name] of tree.list(childPath(path, folder).replace(/\/$/, ""))) {
        const inChart = childPath(folder, name);
        const file = childPath(path, inChart);
        if (/^(charts|\.helmignore|(Chart|requirements)\.lock|requirements\.yaml)$/.test(inChart)) continue;
        if (isIgnored(inChart, false)) continue;
        const bytes = tree.bytes(file);
        if (!bytes && !isIgnored(inChart, true)) visit(inChart, depth + 1);
        if (bytes && !(inChart === "values.schema.json" && refersOutside(bytes.toString())))
          this.stage.put(`${at}/${inChart}`, bytes);
      }
    };
    visit("", 0);
  }

  async #vendored({ tree, path }: TreeFolder): Promise<Map<string, TreeFolder>> {
    const charts = new Map<string, TreeFolder>();
    for (const [name] of tree.list(childPath(path, "charts"))) {
      const entry = { tree, path: childPath(path, `charts/${name}`) };
      const isArchive = name.endsWith(".tgz") && tree.typeOf(entry.path) === "file";
      const chart = isArchive ? await unpackChart(entry, this.#room) : entry;
      const chartName = !/^[._]/.test(name) && textAt(readFields(chart.tree, `${chart.path}/Chart.yaml`), "name");
      if (chartName) charts.set(chartName, chart);
    }
    return charts;
  }

  async #open(parent: TreeFolder, dependency: Fields, lock: Fields): Promise<TreeFolder> {
    const name = textAt(dependency, "name") ?? "";
    const repository = textAt(dependency, "repository") ?? "";
    if (repository.startsWith("file://")) {
      const path = pathInside(parent.path, repository.slice("file://".length));
      refuseAbsentSubmodule(parent.tree, path);
      return { tree: parent.tree, path };
    }
    if (!repository) {
      refuseAbsentSubmodule(parent.tree, childPath(parent.path, `charts/${name}`));
      throw new Broken(`The chart depends on ${name}, which is not in its charts folder.`);
    }
    const locked = itemsAt(lock, "dependencies").find(
      (entry) => entry.name === name && entry.repository === repository,
    );
    const wanted = String(dependency.version ?? "");
    return this.fetcher.chart({
      repository,
      name,
      version: /^v?\d[\w.+-]*\d$/.test(wanted) ? wanted : (textAt(locked, "version") ?? wanted),
    });
  }

  #describe({ tree }: TreeFolder, file: string, dependency: Fields, values: Fields): PartName {
    const name = textAt(dependency, "name") ?? "";
    const lines = (tree.text(file) ?? "").split("\n");
    const index = lines.findIndex(
      (line) => line.replace(/["'\s]/g, "").replace(/^-/, "") === `name:${name}` && /^[\s-]/.test(line),
    );
    const source: Source = { ...tree.source(file), line: index < 0 ? undefined : index + 1 };
    return {
      ...this.common,
      type: "chart",
      name,
      version: textAt(dependency, "version"),
      repository: withoutCredentials(textAt(dependency, "repository") ?? ""),
      values,
      source,
    };
  }

  async add(chart: TreeFolder, { at, names, values: given, depth }: Placement): Promise<void> {
    const { tree, path } = chart;
    const file = childPath(path, "Chart.yaml");
    if (!tree.typeOf(file)) throw new Broken(`${path || "."} holds no Chart.yaml.`);
    if (depth > LIMITS.includeDepth)
      throw new Broken("Its charts depend on each other in a circle.", tree.source(file));
    const metadata = readFields(tree, file);
    const chartName = textAt(metadata, "name") ?? "";
    const ownNames = depth === 0 ? [chartName] : names;
    for (const name of ownNames) this.charts.set(name, { ...chart, at, name: chartName });
    this.folders.push(...tree.workingFolders(path));
    this.#copy(chart, at);

    const legacy = childPath(path, "requirements.yaml");
    const listedIn = tree.typeOf(legacy) ? legacy : file;
    const declared = itemsAt(listedIn === file ? metadata : readFields(tree, legacy), "dependencies");
    const vendored = await this.#vendored(chart);
    if (declared.length === 0 && vendored.size === 0) return;
    const values = mergeValues(readFields(tree, childPath(path, "values.yaml")), given);
    this.#tags ??= values.tags;
    const lock = readFields(tree, childPath(path, "Chart.lock"));
    const undeclared = [...vendored.keys()].filter((name) => !declared.some((entry) => entry.name === name));
    const kept: Fields[] = [];
    const placed = new Map<string, string>();
    for (const dependency of [...declared, ...undeclared.map((name): Fields => ({ name }))]) {
      const name = textAt(dependency, "name") ?? "";
      const alias = textAt(dependency, "alias") ?? name;
      const own = mergeValues(fieldsAt(values, alias) ?? {}, isFields(values.global) ? { global: values.global } : {});
      if (!vendored.has(name) && !isEnabled(dependency, values, this.#tags)) continue;
      try {
        const child = vendored.get(name) ?? (await this.#open(chart, dependency, lock));
        const childAt = placed.get(name) ?? `${at}/charts/${placed.size}`;
        const childNames = ownNames.map((parent) => `${parent}/charts/${alias}`);
        const defaults = { [alias]: readFields(child.tree, childPath(child.path, "values.yaml")) };
        if (!isEnabled(dependency, mergeValues(defaults, values), this.#tags)) continue;
        await this.add(child, { at: childAt, names: childNames, values: own, depth: depth + 1 });
        placed.set(name, childAt);
        // A stand-in may be of another version, and Helm would then ignore the alias and the condition.
        const version = readFields(child.tree, childPath(child.path, "Chart.yaml")).version;
        if (declared.includes(dependency)) kept.push({ ...dependency, version: String(version) });
      } catch (error) {
        this.unread.push(unreadPart(error, this.#describe(chart, listedIn, dependency, own)));
      }
    }
    const texts = Object.fromEntries(
      ["version", "appVersion"].filter((key) => key in metadata).map((key) => [key, String(metadata[key])]),
    );
    this.stage.put(`${at}/Chart.yaml`, JSON.stringify({ ...metadata, ...texts, dependencies: kept }));
  }
}
