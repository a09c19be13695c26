import type { Source } from "@/lib/model/ref";
import { splitDocuments } from "@/lib/yaml/documents";
import { parseManifests } from "@/lib/yaml/manifests";
import { joinContents, type Contents } from "../contents";
import type { Session } from "../session";
import { childPath } from "../sources/tree";
import type { ChartStage } from "./chart-stage";
import type { ToolOutput } from "./tool-runner";

interface Template {
  source: Source;
  /** Its path on the stage. */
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
  const [, name = "", line] = /([^\s("]+\/templates\/[^\s:)"]+)(?::(\d+))?/.exec(stderr) ?? [];
  const template = templateNamed(name, staged);
  return template && { ...template, source: { ...template.source, line: line ? Number(line) : undefined } };
}

/** Where the document that made an object starts, when the template leaves no doubt. */
function lineIn(template: string, kind: string, name: string): number | undefined {
  const starts = splitDocuments(template).flatMap(({ text, line }) => {
    const lines = text.split("\n");
    const kindAt = lines.findIndex((entry) => entry.replace(/["'\r]|\s+$/g, "") === `kind: ${kind}`);
    if (kindAt < 0) return [];
    const named = lines.some((entry) => entry.trim() === `name: ${name}`);
    return [{ line: line + kindAt - Number(lines[kindAt - 1]?.startsWith("apiVersion:") ?? 0), named }];
  });
  const fitting = starts.length > 1 ? starts.filter((start) => start.named) : starts;
  return fitting.length === 1 ? fitting[0]?.line : undefined;
}

function parse(output: string, staged: ChartStage): Contents {
  let template: Template | undefined;
  const parts = splitDocuments(output).map(({ text }) => {
    // A file under crds/ is printed whole, with one such line for all its documents.
    const name = /^# Source: (.+)$/m.exec(text)?.[1];
    if (name) template = templateNamed(name.trim(), staged);
    const { source, chart, staged: path = "" } = template ?? {};
    const { manifests, failures, clusters } = parseManifests(text, { file: "" });
    const written = staged.stage.files.get(path)?.toString() ?? "";
    return {
      clusters,
      failures: failures.map(({ message }) => ({ message, source })),
      manifests: manifests.map(({ object }) => {
        const line = source?.file.endsWith(".tgz") ? undefined : lineIn(written, object.kind, object.metadata.name);
        return { object, chart, source: source && { ...source, line } };
      }),
    };
  });
  return joinContents(parts);
}

export function parseHelmOutput(session: Session, output: ToolOutput, staged: ChartStage): Contents {
  const places = JSON.stringify([...staged.charts].map(([name, { tree, path }]) => [name, tree.source(path)]));
  return session.lasting.get(`helm ${output.key} ${places}`, () => parse(output.text, staged));
}
