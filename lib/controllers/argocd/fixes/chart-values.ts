/* Where the values of Argo CD's own chart are written. */
import { sourcesOf } from "../application-spec";
import { isArgoCdChart } from "../settings/clues";
import type { ArgoInstance } from "../settings/model";
import type { Estate } from "@/lib/model/estate";
import { isFields, itemsAt, textAt, valueAt } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import { loadYaml } from "@/lib/base/yaml/documents";
import type { EditedTree, EditTarget } from "@/lib/kube/editing/edited-tree";
import { folderOf } from "@/lib/kube/editing/files";
import { type Path, valueAtPath } from "@/lib/kube/editing/text/yaml-file";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";

export type Carrier = ArgoInstance["carrier"];

const CHART_FILE = "Chart.yaml";

/** An `argocd-cm` that a chart renders is changed through that chart's values. */
export function writtenCarrier(carrier: Carrier, { rendering }: Estate): Carrier {
  if (carrier?.form !== "argocd-cm") return carrier;
  const unit = rendering?.units.find(({ manifests }) =>
    manifests.some(
      ({ chart, source, object }) =>
        chart && object.metadata.name === carrier.ref.name && source?.file === carrier.source?.file,
    ),
  );
  if (!unit) return carrier;
  const sources = sourcesOf(unit.definition.object);
  const folder = sources.some(({ chart }) => chart) ? undefined : textAt(sources[0], "path");
  const source = folder
    ? { file: `${folder}/${CHART_FILE}`.replace(/^\.\//, "").replace("//", "/") }
    : unit.definition.source;
  return { ref: unit.ref, form: "chart-values", source };
}

const isOwnChart = (name: unknown) => typeof name === "string" && isArgoCdChart(name);

function valuesPlace(tree: EditedTree, source: Source): { target: EditTarget; path: Path } {
  const target = { source };
  const written = tree.valueOf(target);
  if (`/${source.file}`.endsWith(`/${CHART_FILE}`)) {
    const dependency = itemsAt(written, "dependencies").find(({ name }) => isOwnChart(name));
    const key = textAt(dependency, "alias") ?? textAt(dependency, "name");
    if (!key && !isOwnChart(textAt(written, "name")))
      throw new Unpatchable(`argocd-cm comes from a template of ${source.file}.`);
    return { target: { source: { file: `${folderOf(source.file)}values.yaml` } }, path: key ? [key] : [] };
  }
  if (textAt(written, "kind") === "HelmRelease") return { target, path: ["spec", "values"] };
  if (textAt(written, "kind") === "Application") {
    const index = itemsAt(written, "spec", "sources").findIndex(({ chart }) => isOwnChart(chart));
    const helm = [...(index < 0 ? ["spec", "source"] : ["spec", "sources", index]), "helm"];
    const usesText = valueAtPath(written, [...helm, "values"]) && !valueAtPath(written, [...helm, "valuesObject"]);
    return { target, path: [...helm, usesText ? "values" : "valuesObject"] };
  }
  const index = itemsAt(written, "helmCharts").findIndex(({ name }) => isOwnChart(name));
  if (index >= 0) return { target, path: ["helmCharts", index, "valuesInline"] };
  if (valueAt(written, "apiVersion"))
    throw new Unpatchable("The values of Argo CD's chart were not found in this repository.");
  return {
    target,
    path: Object.keys(isFields(written) ? written : {})
      .filter(isOwnChart)
      .slice(0, 1),
  };
}

/** Where the keys of `argocd-cm` go, and those that are there. `source` is whatever names the chart or its values. */
export function chartSettings(tree: EditedTree, source: Source): { target: EditTarget; path: Path; settings: unknown } {
  const { target, path } = valuesPlace(tree, source);
  const held = tree.valueOf(target, ...path);
  const values = typeof held === "string" ? loadYaml(held) : held;
  const isOldChart = valueAt(values, "server", "config") && !valueAt(values, "configs", "cm");
  const inner = isOldChart ? ["server", "config"] : ["configs", "cm"];
  return { target, path: [...path, ...inner], settings: valueAtPath(values, inner) };
}
