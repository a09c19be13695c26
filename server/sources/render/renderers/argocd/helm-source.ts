import { matchesGlob } from "@/lib/base/glob";
import { decodeText } from "@/lib/base/yaml/decode";
import { fieldsAt, flagAt, itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import type { UnreadPart } from "@/lib/model/rendering";
import { type TreeFolder, parentPath, pathInside, type Tree } from "@/server/base/files/tree";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken } from "@/server/base/source-errors";
import type { ChartName } from "@/server/sources/render/fetch/helm-repository";
import { SUBMODULES_FILE } from "@/server/sources/render/fetch/submodules";
import { joinContents, unreadPart, type Contents, type PartName } from "@/server/sources/render/model/contents";
import { missingPath } from "@/server/sources/render/model/missing-path";
import { renderChart, ValuesText } from "../tools/helm";
import type { AppSource } from "./source";

const REF = /^\$([\w-]+)\/(.*)$/s;
const URL_LIKE = /^[\w+-]+:\/\//;

interface ValuesFile {
  values: ValuesText;
  /** Tells one file from another. */
  id: string;
  isGlobbed?: boolean;
}

/** A file counts once: where it is first named, or else where a glob first matches it. */
function eachOnce(files: readonly ValuesFile[]): ValuesText[] {
  const named = new Set(files.filter(({ isGlobbed }) => !isGlobbed).map(({ id }) => id));
  const placed = files.filter(({ id, isGlobbed }) => !isGlobbed || !named.has(id));
  return [...new Map(placed.map(({ id, values }) => [id, values])).values()];
}

function filesAt(tree: Tree, folder: string, reference: string): ValuesFile[] {
  const path = reference.startsWith("/")
    ? pathInside("", reference.replace(/^\/+/, ""))
    : pathInside(folder, reference);
  const wildcard = path.search(/[*?[]/);
  const below = wildcard < 0 ? [path] : tree.filesBelow(parentPath(path.slice(0, wildcard)));
  return below
    .filter((file) => (wildcard < 0 || matchesGlob(path, file, "doublestar")) && tree.typeOf(file) === "file")
    .map((file) => ({
      values: new ValuesText(tree.text(file) ?? "", tree.source(file)),
      id: JSON.stringify([tree.source(file), tree.origin.revision]),
      isGlobbed: wildcard >= 0,
    }));
}

/** Reads the files that an Application's `helm` block names, and notes those that cannot be had. */
class ValueFiles {
  readonly unread: UnreadPart[] = [];
  isIncomplete = false;

  constructor(
    private readonly source: AppSource,
    private readonly chart: TreeFolder | ChartName,
  ) {}

  async #open(reference: string): Promise<ValuesFile[]> {
    const { context, refs, expand, at } = this.source;
    const [, name = "", rest = ""] = REF.exec(reference) ?? [];
    const request = refs.get(name);
    if (request) return filesAt(await context.fetcher.git({ ...request, probe: expand(rest) }), "", expand(rest));
    if (name && !name.startsWith("ARGOCD_"))
      throw new Broken(`${reference} names $${name}, but no source has that ref.`, at);
    if (URL_LIKE.test(reference))
      return [{ values: new ValuesText(decodeText(await context.fetcher.file(reference)), at), id: reference }];
    const { tree, path } = "tree" in this.chart ? this.chart : await context.fetcher.chart(this.chart);
    return filesAt(tree, path, expand(reference));
  }

  #isCheckedOut(reference: string): boolean {
    const { context, refs, spec } = this.source;
    const request = refs.get(REF.exec(reference)?.[1] ?? "");
    if (!request && !("tree" in this.chart)) return false;
    // A submodule may hold the file.
    if (context.fetcher.working?.tree.typeOf(SUBMODULES_FILE)) return false;
    return context.fetcher.isCheckedOut(
      request ?? { url: textAt(spec, "repoURL") ?? "", revision: textAt(spec, "targetRevision") },
    );
  }

  #note(error: unknown, reference: string): void {
    const url = this.source.refs.get(REF.exec(reference)?.[1] ?? "")?.url;
    const type = url === undefined ? (URL_LIKE.test(reference) ? "url" : "path") : "git";
    const part: PartName = { type, name: withoutCredentials(url ?? reference), source: this.source.at };
    const unread = unreadPart(error, part);
    // A file inside a chart that cannot be had is part of that chart.
    const isInChart = type === "path" && unread.hint?.startsWith("--chart");
    if (!isInChart && !this.unread.some(({ name }) => name === part.name)) this.unread.push(unread);
    if (!isInChart || reference !== "values.yaml") this.isIncomplete = true;
  }

  async read(reference: string, mayBeMissing = false): Promise<ValuesFile[]> {
    try {
      const files = await this.#open(reference);
      if (files.length > 0 || mayBeMissing) return files;
      const message = `The values file ${reference} does not exist.`;
      const path = reference.replace(REF, "$2");
      throw missingPath(message, path, this.#isCheckedOut(reference), "Add it, or set ignoreMissingValueFiles.");
    } catch (error) {
      this.#note(error, reference);
      return [];
    }
  }
}

/** Argo CD escapes commas, unless the value is a list. */
function escaped(value: string): string {
  return value.startsWith("{") && value.endsWith("}") ? value : value.replace(/(?<!\\),/g, "\\,");
}

export async function renderHelmSource(source: AppSource, chart: TreeFolder | ChartName): Promise<Contents> {
  const { context, spec, application, destination, at, expand } = source;
  const helm = fieldsAt(spec, "helm");
  const files = new ValueFiles(source, chart);
  const listed: ValuesFile[] = [];
  for (const reference of textsAt(helm, "valueFiles"))
    listed.push(...(await files.read(reference, flagAt(helm, "ignoreMissingValueFiles"))));
  const values: (ValuesText | Fields)[] = eachOnce(listed);
  const inline = textAt(helm, "values");
  values.push(fieldsAt(helm, "valuesObject") ?? (inline ? new ValuesText(inline, at) : {}));

  const setFile = new Map<string, string>();
  for (const parameter of itemsAt(helm, "fileParameters"))
    for (const file of await files.read(textAt(parameter, "path") ?? ""))
      setFile.set(textAt(parameter, "name") ?? "", file.values.text);
  const parameters = (asString: boolean) =>
    itemsAt(helm, "parameters")
      .filter(({ forceString }) => (forceString === true) === asString)
      .map(({ name, value }) => `${String(name)}=${escaped(expand(String(value ?? "")))}`);

  const contents = await renderChart(context, {
    chart,
    releaseName: textAt(helm, "releaseName") || application.name,
    namespace: textAt(helm, "namespace") || destination.namespace,
    values,
    set: parameters(false),
    setString: parameters(true),
    setFile,
    valuesIncomplete: files.isIncomplete || undefined,
    skipCrds: flagAt(helm, "skipCrds"),
    skipTests: flagAt(helm, "skipTests"),
    skipSchemaValidation: flagAt(helm, "skipSchemaValidation"),
    cluster: destination.cluster,
    kubeVersion: textAt(helm, "kubeVersion"),
    apiVersions: textsAt(helm, "apiVersions"),
    source: at,
  });
  return joinContents([contents, { unread: files.unread }]);
}
