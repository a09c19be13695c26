import { decodeText } from "@/lib/base/yaml/decode";
import { fieldsAt, flagAt, itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import type { Manifest } from "@/lib/model/rendering";
import { pathInside } from "@/server/base/files/tree";
import { Broken, Unavailable } from "@/server/base/source-errors";
import type { Fetcher } from "@/server/sources/render/fetch/fetcher";
import { joinContents, type Contents } from "@/server/sources/render/model/contents";
import { isRemote } from "@/server/sources/render/parse/kustomize-references";
import type { Layer } from "@/server/sources/render/stage/kustomize-stage";
import { renderChart, ValuesText, type ChartRequest } from "./helm";
import type { ToolContext } from "./tool-context";

/** What the controller tells every chart of a build. It beats what a kustomization says. */
export type ChartSettings = Pick<ChartRequest, "cluster" | "kubeVersion" | "apiVersions">;

/** From 5.8, Kustomize marks what a chart made, and `namespace` leaves that alone. */
export const CHART_MARK = "internal.config.kubernetes.io/helm-generated";

function marked(manifest: Manifest): Manifest {
  const { metadata } = manifest.object;
  const annotations = { ...metadata.annotations, [CHART_MARK]: "true" };
  return { ...manifest, object: { ...manifest.object, metadata: { ...metadata, annotations } } };
}

async function valuesFile(
  fetcher: Fetcher,
  { tree, path, source }: Layer,
  reference: string,
): Promise<ValuesText | undefined> {
  if (isRemote(reference)) {
    try {
      return new ValuesText(decodeText(await fetcher.file(reference)), source);
    } catch (error) {
      if (error instanceof Unavailable) return undefined;
      throw error;
    }
  }
  const file = pathInside(path, reference);
  const text = tree.text(file);
  if (text === undefined) throw new Broken(`The values file ${reference} does not exist.`, source);
  return new ValuesText(text, tree.source(file));
}

async function inflate(
  context: ToolContext,
  layer: Layer,
  entry: Fields,
  home: string,
  told: ChartSettings,
): Promise<Contents> {
  const name = textAt(entry, "name") ?? "";
  const repository = textAt(entry, "repo");
  const version = entry.version === undefined ? undefined : String(entry.version);
  const local = [`${name}-${version}/${name}`, name]
    .map((folder) => pathInside(layer.path, `${home}/${folder}`))
    .find((path) => layer.tree.typeOf(`${path}/Chart.yaml`));
  if (local === undefined && !repository)
    throw new Broken(`The chart ${name} is not in ${home}, and has no repo.`, layer.source);

  const read = (references: readonly string[]) =>
    Promise.all(references.map((reference) => valuesFile(context.fetcher, layer, reference)));
  const inline = fieldsAt(entry, "valuesInline");
  const file = await read([textAt(entry, "valuesFile") ?? ""].filter(Boolean));
  const mode = inline ? textAt(entry, "valuesMerge") : undefined;
  const own = mode === "replace" ? [inline] : mode === "merge" ? [inline, ...file] : [...file, inline ?? {}];
  const values = [...own, ...(await read(textsAt(entry, "additionalValuesFiles")))];
  const destination = context.destinations?.get(told.cluster ?? "");
  const contents = await renderChart(context, {
    chart: local === undefined ? { repository: repository ?? "", name, version } : { tree: layer.tree, path: local },
    releaseName: textAt(entry, "releaseName") ?? textAt(entry, "nameTemplate") ?? "release-name",
    namespace: textAt(entry, "namespace") ?? layer.nearestNamespace,
    values: values.filter((layer) => layer !== undefined),
    valuesIncomplete: values.includes(undefined) || undefined,
    skipCrds: !flagAt(entry, "includeCRDs"),
    skipTests: flagAt(entry, "skipTests"),
    cluster: told.cluster,
    kubeVersion: told.kubeVersion || destination?.kubernetesVersion || textAt(entry, "kubeVersion"),
    apiVersions: told.apiVersions?.length || destination ? told.apiVersions : textsAt(entry, "apiVersions"),
    source: layer.source,
  });
  const skipsHooks = flagAt(entry, "skipHooks");
  const { namespace, annotations } = layer.inherited;
  return {
    ...contents,
    manifests: contents.manifests
      .filter(({ object }) => !(skipsHooks && object.metadata.annotations?.["helm.sh/hook"]))
      .map(marked),
    unread: contents.unread.map((part) => ({ ...part, namespace: part.namespace ?? namespace, annotations })),
  };
}

/** A kustomization's charts are rendered here, so that Kustomize never runs Helm or fetches. */
export async function inflateCharts(
  context: ToolContext,
  layer: Layer,
  kustomization: Fields,
  told: ChartSettings | "refused" = {},
): Promise<Contents> {
  const home = textAt(kustomization, "helmGlobals", "chartHome") ?? "charts";
  const legacy = itemsAt(kustomization, "helmChartInflationGenerator").map((entry) => ({
    name: entry.chartName,
    version: entry.chartVersion,
    repo: entry.chartRepoUrl,
    releaseName: entry.releaseName,
    namespace: entry.releaseNamespace,
    valuesFile: entry.values,
    valuesInline: entry.valuesLocal,
  }));
  const entries = [...itemsAt(kustomization, "helmCharts"), ...legacy];
  if (entries.length === 0) return joinContents([]);
  if (told === "refused")
    throw new Broken("The controller builds without Helm, so helmCharts fails. Use a HelmRelease.", layer.source);
  return joinContents(await Promise.all(entries.map((entry) => inflate(context, layer, entry, home, told))));
}
