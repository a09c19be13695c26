import { splitDocuments, YamlError } from "@/lib/base/yaml/documents";
import { manifestsIn } from "@/lib/kube/manifests";
import type { KubeObject } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import { childPath } from "@/server/base/files/tree";
import type { AgingCache } from "@/server/base/memo";
import { Broken } from "@/server/base/source-errors";
import { joinContents, type Contents } from "@/server/sources/render/model/contents";
import type { ChartStage } from "@/server/sources/render/stage/chart-stage";
import type { ToolOutput } from "./tool-runner";

interface Template {
  source: Source;
  /** The template's path on the stage. */
  staged: string;
  chart: string;
}

/** The file that Helm calls `umbrella/charts/child/templates/x.yaml`. */
function templateNamed(name: string, { charts }: ChartStage): Template | undefined {
  const [, owner = "", inChart = ""] = /^(.+?)\/((?:templates|crds)\/.+)$/.exec(name) ?? [];
  const chart = charts.get(owner);
  if (!chart) return undefined;
  const source = chart.tree.source(childPath(chart.path, inChart));
  return {
    source: inChart.startsWith("crds/") ? source : { ...source, generated: true },
    staged: `${chart.at}/${inChart}`,
    chart: chart.name,
  };
}

/** The outermost template that an error names. The line of a YAML error is one of the output, so it is left out. */
export function failingTemplate(stderr: string, staged: ChartStage): Template | undefined {
  const [, name = "", line] = /(?<![^\s("])([^\s("]+\/templates\/[^\s:)"]+)(?::(\d+))?/.exec(stderr) ?? [];
  const template = templateNamed(name, staged);
  return template && { ...template, source: { ...template.source, line: line ? Number(line) : undefined } };
}

/** The most documents of one template that are traced, since each object is compared with them all. */
const MOST_TRACED_DOCUMENTS = 1000;

interface Start {
  kind: string;
  line: number;
  names: Set<string>;
}

/** The documents of a template, as far as its text gives them away. */
function startsIn(template: string): Start[] {
  return splitDocuments(template).flatMap(({ text, line }) => {
    const lines = text.split("\n");
    const kindAt = lines.findIndex((entry) => entry.startsWith("kind: "));
    const kind = lines[kindAt]?.slice(6).replace(/["'\s]/g, "");
    if (kind === undefined) return [];
    const names = new Set(lines.filter((entry) => /^ {1,4}name: /.test(entry)).map((entry) => entry.trim().slice(6)));
    return [{ kind, names, line: line + kindAt - (lines[kindAt - 1]?.startsWith("apiVersion:") ? 1 : 0) }];
  });
}

/** Where the document that made an object starts, when the template leaves no doubt. */
function lineAmong(starts: readonly Start[], { kind, metadata }: KubeObject): number | undefined {
  if (starts.length > MOST_TRACED_DOCUMENTS) return undefined;
  const ofKind = starts.filter((start) => start.kind === kind);
  const fitting = ofKind.length > 1 ? ofKind.filter(({ names }) => names.has(metadata.name)) : ofKind;
  return fitting.length === 1 ? fitting[0]?.line : undefined;
}

function parse(output: string, staged: ChartStage): Contents {
  let template: Template | undefined;
  const starts = new Map<string, Start[]>();
  const parts = splitDocuments(output).map((document) => {
    // A file under crds/ is printed whole, with one such line for all its documents.
    const name = /^# Source: (.+)$/m.exec(document.text)?.[1];
    if (name) template = templateNamed(name.trim(), staged);
    const { source, chart, staged: path = "" } = template ?? {};
    const { manifests, failures, clusters } = manifestsIn(document, { file: "" });
    const written = starts.get(path) ?? startsIn(staged.stage.files.get(path)?.toString() ?? "");
    starts.set(path, written);
    return {
      clusters,
      failures: failures.map(({ message }) => ({ message, source })),
      manifests: manifests.map(({ object }) => {
        const line = source?.file.endsWith(".tgz") ? undefined : lineAmong(written, object);
        return { object, chart, source: source && { ...source, line } };
      }),
    };
  });
  return joinContents(parts);
}

export function parseHelmOutput(cache: AgingCache, output: ToolOutput, staged: ChartStage): Contents {
  const places = JSON.stringify([...staged.charts].map(([name, { tree, path }]) => [name, tree.source(path)]));
  try {
    return cache.get(`helm ${output.key} ${places}`, () => parse(output.text, staged));
  } catch (error) {
    throw error instanceof YamlError ? new Broken(`The chart's output is too large: ${error.message}.`) : error;
  }
}
