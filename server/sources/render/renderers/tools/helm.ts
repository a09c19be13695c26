import { isFields, type Fields } from "@/lib/model/kube";
import { parseKindKey, type Source } from "@/lib/model/ref";
import { type TreeFolder, baseName, childPath } from "@/server/base/files/tree";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { staleParts } from "@/server/sources/render/fetch/fetcher";
import type { ChartName } from "@/server/sources/render/fetch/helm-repository";
import { attempt, joinContents, type Contents, type PartName } from "@/server/sources/render/model/contents";
import { applySet, mergeValues, setValue } from "@/server/sources/render/parse/helm-values";
import { readDocuments } from "@/server/sources/render/parse/read-fields";
import { ChartStage } from "@/server/sources/render/stage/chart-stage";
import { BUILT_IN_APIS } from "./built-in-apis";
import { failingTemplate, parseHelmOutput } from "./helm-output";
import { parameterArguments } from "./helm-parameters";
import type { ToolContext } from "./tool-context";
import { toolMessage } from "./tool-message";

/** A values file, which Helm is given as it is written. */
export class ValuesText {
  constructor(
    readonly text: string,
    readonly source?: Source,
  ) {}
}

export interface ChartRequest {
  chart: TreeFolder | ChartName;
  releaseName: string;
  namespace?: string;
  /** The layers of values, weakest first. */
  values: readonly (Fields | ValuesText)[];
  /** Arguments of `--set` and `--set-string`, and the contents for `--set-file` by path. */
  set?: readonly string[];
  setString?: readonly string[];
  setFile?: ReadonlyMap<string, string>;
  valuesIncomplete?: boolean;
  /** The controller lets templates `lookup` objects in the cluster, which finds nothing here. */
  looksUp?: boolean;
  skipCrds?: boolean;
  skipTests?: boolean;
  skipSchemaValidation?: boolean;
  /** The destination, whose version and APIs Helm is told unless the next two are given. */
  cluster?: string;
  kubeVersion?: string;
  apiVersions?: readonly string[];
  /** Where the chart is asked for. */
  source?: Source;
}

/** What Helm is told of the cluster. */
interface Capabilities {
  version?: string;
  apis: readonly string[];
}

const CHART = "chart";
/** Templates that may be dropped, one after another, for needing a dependency that could not be had. */
const MAX_DROPPED_TEMPLATES = 8;

function givenValues({ values, set = [], setString = [], setFile }: ChartRequest): Fields {
  const layers = values.flatMap((layer) => {
    if (!(layer instanceof ValuesText)) return [layer];
    const documents = readDocuments(layer.text, layer.source);
    if (documents.every(isFields)) return documents;
    throw new Broken("Helm values must be a map.", layer.source);
  });
  let merged = mergeValues(...layers);
  for (const assignments of set) merged = applySet(merged, assignments);
  for (const assignments of setString) merged = applySet(merged, assignments, true);
  for (const [path, text] of setFile ?? []) merged = setValue(merged, path, text);
  return merged;
}

function capabilitiesFor(request: ChartRequest, destinations: ToolContext["destinations"]): Capabilities {
  const destination = destinations?.get(request.cluster ?? "");
  const served = [...(destination?.served ?? [])].flatMap(([key, { versions }]) => {
    const { group, kind } = parseKindKey(key);
    return versions.map((version) => childPath(group, version)).flatMap((api) => [api, `${api}/${kind}`]);
  });
  return {
    version: /(?<!\d)\d+\.\d+(\.\d+)?/.exec(request.kubeVersion || destination?.kubernetesVersion || "")?.[0],
    apis: request.apiVersions?.length ? request.apiVersions : [...new Set(served)].sort(),
  };
}

/** Every value is joined to its flag, so that none can be read as another flag. */
function helmArguments(request: ChartRequest, { stage }: ChartStage, { version, apis }: Capabilities): string[] {
  const files = request.values.map((layer, index) => {
    stage.put(`values/${index}.yaml`, layer instanceof ValuesText ? layer.text : JSON.stringify(layer));
    return `--values=values/${index}.yaml`;
  });
  // The files go in as a last layer, since `--set-file` would let a comma in the name add a path of its own.
  if (request.setFile?.size)
    stage.put("values/files.yaml", JSON.stringify(givenValues({ ...request, values: [], set: [], setString: [] })));
  return [
    ...[
      "template",
      `./${CHART}`,
      `--name-template=${request.releaseName}`,
      `--namespace=${request.namespace || "default"}`,
    ],
    ...(version ? [`--kube-version=${version}`] : []),
    ...apis.map((api) => `--api-versions=${api}`),
    ...files,
    ...(request.setFile?.size ? ["--values=values/files.yaml"] : []),
    ...parameterArguments(request.set ?? [], request.setString ?? [], stage),
    ...(request.skipCrds ? [] : ["--include-crds"]),
    ...(request.skipTests ? ["--skip-tests"] : []),
  ];
}

/** The catalog knows a published chart's defaults, but not the `values.yaml` of a folder. */
function unrendered({ chart }: ChartRequest, part: PartName): PartName {
  return "tree" in chart ? { ...part, valuesIncomplete: true } : part;
}

async function template(
  context: ToolContext,
  request: ChartRequest,
  chart: TreeFolder,
  part: PartName,
): Promise<Contents> {
  // Helm would run it with functions that charts lack, which read the environment and look up hosts.
  if (request.releaseName.includes("{{")) throw new Unavailable("Its release name is a template, which is never run.");
  const { namespace, skipsCrds, valuesIncomplete, values = {} } = part;
  const staged = new ChartStage(context.fetcher, { namespace, skipsCrds, valuesIncomplete });
  await staged.add(chart, { at: CHART, names: [], values, depth: 0 });
  const { stage, unread, folders } = staged;
  if (request.skipSchemaValidation || valuesIncomplete)
    for (const path of stage.files.keys()) if (path.endsWith("/values.schema.json")) stage.files.delete(path);
  // A new CRD in the cluster then re-renders only the charts that could notice it.
  const asking = [...stage.files.values()].filter((bytes) => bytes.includes("APIVersions")).join("\n");
  const probedApis = [...asking.matchAll(/APIVersions\.Has\s+"([^"]+)"/g)].flatMap(([, api]) => api ?? []);
  const asksForApis = asking !== "" || JSON.stringify(values).includes("APIVersions");
  const { version, apis } = capabilitiesFor(request, context.destinations);
  const told = apis.length > 0 ? apis : BUILT_IN_APIS;
  const args = helmArguments(request, staged, { version, apis: asksForApis ? told : [] });
  const lacksDependency = unread.length > 0;

  for (let dropped = 0; ; dropped++) {
    const output = await context.tools.run("helm", args, stage);
    if (output.ok)
      return joinContents([parseHelmOutput(context.cache, output, staged), { unread, folders, probedApis }]);
    const failing = failingTemplate(output.text, staged);
    const message = `helm: ${toolMessage(output.text, stage, values, staged.charts.keys())}`;
    const source = failing?.source ?? chart.tree.source(childPath(chart.path, "Chart.yaml"));
    const lacksApi = asksForApis && apis.length === 0 && /execution error.*(\/v\d|CRD)/s.test(output.text);
    const lacksVersion = !version && /kubeVersion|Kubernetes v?\d/i.test(output.text);
    const lacksLookup = request.looksUp && [...stage.files.values()].some((bytes) => bytes.includes('lookup "'));
    if (!lacksDependency && !valuesIncomplete && !lacksApi && !lacksVersion && !lacksLookup)
      return joinContents([{ failures: [{ message, source }], folders }]);
    const reason = `It needs something that could not be read. ${message}`;
    const canDrop = failing && dropped < MAX_DROPPED_TEMPLATES && stage.files.delete(failing.staged);
    if (!canDrop) return joinContents([{ unread: [...unread, { ...unrendered(request, part), reason }], folders }]);
    unread.push({ type: "path", name: source.file, reason, hint: unread[0]?.hint, source });
  }
}

/** Renders a chart as `helm template` does. What cannot be had comes back unread, with its values. Never throws. */
export function renderChart(context: ToolContext, request: ChartRequest): Promise<Contents> {
  const { chart, namespace, skipCrds: skipsCrds, valuesIncomplete, source } = request;
  const named =
    "tree" in chart
      ? { name: baseName(chart.path) || request.releaseName }
      : { name: chart.name, repository: withoutCredentials(chart.repository), version: chart.version };
  const known: PartName = { type: "chart", ...named, namespace, skipsCrds, valuesIncomplete, source };
  return attempt(known, () => {
    const part = { ...known, values: givenValues(request) };
    return attempt(unrendered(request, part), async () => {
      if ("tree" in chart) return template(context, request, chart, part);
      const opened = await context.fetcher.chart(chart);
      return joinContents([await template(context, request, opened, part), { unread: staleParts(opened.tree, "url") }]);
    });
  });
}
