import { createHash } from "node:crypto";
import { DEFAULT_NAMESPACE } from "@/lib/controllers/flux/kinds";
import { chartNameOf, releaseNameOf, releaseNamespaceOf, skipsCrds } from "@/lib/controllers/flux/release";
import { dataInputsOf, destinationOf, sourceRefOf } from "@/lib/controllers/flux/spec";
import { holdsVariable } from "@/lib/controllers/flux/substitute";
import { fieldsAt, flagAt, isFields, itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { describeRef, type Ref } from "@/lib/model/ref";
import { memoryStorage } from "@/server/base/files/storage";
import { childPath, Tree, type TreeFolder } from "@/server/base/files/tree";
import { withoutLastSlashes } from "@/server/base/network/git-url";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { attempt, joinContents, type Contents } from "@/server/sources/render/model/contents";
import { missingPath } from "@/server/sources/render/model/missing-path";
import { applySet, mergeValues, setValue } from "@/server/sources/render/parse/helm-values";
import { readDocuments, readFields } from "@/server/sources/render/parse/read-fields";
import { unpackChart } from "@/server/sources/render/stage/chart-stage";
import type { UnitContents, UnitInput, UnitRenderer } from "../controller";
import { renderChart, type ChartRequest } from "../tools/helm";
import { kustomizeBuild } from "../tools/kustomize";
import { withPatches } from "./folder-build";
import { delayForInputs } from "./kustomization";
import { dataAt, objectAt } from "./lookup";
import { certainlyLacks, openSource, revisionOf, selectionOf } from "./open-source";
import { postBuild } from "./post-build";
import { specPath } from "./spec-path";

const LONGEST_RELEASE_NAME = 53;

function shortened(name: string): string {
  if (name.length <= LONGEST_RELEASE_NAME) return name;
  return `${name.slice(0, 40)}-${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;
}

/** A `targetPath` reads its value as `--set` does, and as text if that is quoted. */
function withTarget(values: Fields, path: string, text: string, isLiteral?: boolean): Fields {
  if (isLiteral) return setValue(values, path, text);
  const isQuoted = /^(["']).*\1$/s.test(text);
  return applySet(values, `${path}=${isQuoted ? text.replace(/^["']+|(?<!["'])["']+$/g, "") : text}`, isQuoted);
}

/** The keys of `shape`, at any depth, with what `values` has there. */
function inShapeOf(shape: Fields, values: Fields): Fields {
  const entries = Object.entries(shape).map(([key, own]) => {
    const value = values[key];
    return [key, isFields(own) && isFields(value) ? inShapeOf(own, value) : value];
  });
  return Object.fromEntries(entries);
}

/** `valuesFrom` in order, then the inline values, which only a `targetPath` overrides. */
function valuesOf(unit: UnitInput): { values: Fields; valuesIncomplete: boolean } {
  const { object, source } = unit.manifest;
  let inline = fieldsAt(object, "spec", "values") ?? {};
  let values: Fields = {};
  let valuesIncomplete = holdsVariable(JSON.stringify(inline));
  for (const { ref, entry, optional } of dataInputsOf(object, unit.ref)) {
    const data = dataAt(unit, ref);
    const key = textAt(entry, "valuesKey") || "values.yaml";
    const text = data?.get(key);
    const path = textAt(entry, "targetPath");
    if (data && !data.has(key) && !optional) throw new Broken(`${describeRef(ref)} has no key ${key}.`, source);
    if (text === undefined) valuesIncomplete ||= !data || data.has(key);
    else if (!path) values = mergeValues(values, ...readDocuments(text, source).filter(isFields));
    else {
      values = withTarget(mergeValues(values, inline), path, text, flagAt(entry, "literal"));
      inline = inShapeOf(inline, values);
    }
  }
  return { values: mergeValues(values, inline), valuesIncomplete };
}

/** The `valuesFiles` take the place of a chart's own `values.yaml`. */
function withDefaults({ tree, path }: TreeFolder, values: Fields): TreeFolder {
  const files = new Map([[childPath(path, "values.yaml"), Buffer.from(JSON.stringify(values))]]);
  return { tree: new Tree(memoryStorage(files, tree.storage), tree.origin, (file) => tree.source(file)), path };
}

/** `template` is the `chart.spec` of a HelmRelease, or the spec of a HelmChart. */
async function locate(unit: UnitInput, ref: Ref | undefined, template: unknown): Promise<ChartRequest["chart"]> {
  if (!ref) throw new Broken("It needs either chart.spec.sourceRef or chartRef.", unit.manifest.source);
  const source = objectAt(unit, ref);
  const url = withoutLastSlashes(textAt(source, "spec", "url") ?? "");
  const name = textAt(template, "chart") ?? "";
  if (source && ref.kind === "HelmChart" && !template) return locate(unit, sourceRefOf(source, ref), source.spec);
  if (holdsVariable(url + name)) throw new Unavailable("Its chart is named by a variable that cannot be read.");
  if (source && ref.kind === "OCIRepository") {
    const cut = url.lastIndexOf("/");
    return {
      repository: url.slice(0, cut),
      name: url.slice(cut + 1),
      version: revisionOf(source),
      selection: selectionOf(source),
    };
  }
  const hasStandIn = Object.hasOwn(unit.context.config.charts, name);
  const isPackaged = ref.kind === "HelmRepository" && (source || hasStandIn);
  const named = { repository: url, name, version: textAt(template, "version") };
  const files = textsAt(template, "valuesFiles");
  if (isPackaged && files.length === 0) return named;
  const chart = isPackaged
    ? await unit.context.fetcher.chart(named)
    : { tree: (await openSource(unit, ref, { path: specPath(name) })).tree, path: specPath(name) };
  if (!chart.tree.typeOf(chart.path))
    throw missingPath(
      `Its chart, ${name}, is not in its source.`,
      name,
      certainlyLacks(unit, ref, chart.path),
      "Correct the source's path.",
    );
  const defaults = files.map((file) => {
    const path = specPath(isPackaged ? `${chart.path}/${file}` : file);
    if (chart.tree.typeOf(path) === "file") return readFields(chart.tree, path);
    if (flagAt(template, "ignoreMissingValuesFiles")) return {};
    const isCertain = isPackaged ? !hasStandIn : certainlyLacks(unit, ref, path);
    throw missingPath(
      `The values file ${file} does not exist.`,
      file,
      isCertain,
      "Add it, or set ignoreMissingValuesFiles.",
    );
  });
  const folder = chart.tree.typeOf(chart.path) === "file" ? await unpackChart(chart) : chart;
  return files.length > 0 ? withDefaults(folder, mergeValues(...defaults)) : folder;
}

async function postRender({ context, manifest }: UnitInput, rendered: Contents): Promise<Contents> {
  let contents = rendered;
  for (const { kustomize } of itemsAt(manifest.object, "spec", "postRenderers")) {
    if (contents.manifests.length === 0) break;
    const tree = new Tree(memoryStorage(new Map()), {}, () => manifest.source ?? { file: "" });
    const generate = () => withPatches({}, kustomize);
    const patched = await kustomizeBuild(context, { tree, path: "", generate, given: contents.manifests });
    contents = joinContents([
      { ...contents, manifests: [] },
      { ...patched, folders: [] },
    ]);
  }
  return contents;
}

async function render(unit: UnitInput): Promise<UnitContents> {
  const { context, ref, manifest } = unit;
  const { object, source } = manifest;
  const sourceRef = sourceRefOf(object, ref);
  const namespace = releaseNamespaceOf(object, ref);
  const cluster = destinationOf(object, ref, context.clusters);
  const { values, valuesIncomplete } = valuesOf(unit);
  const name = chartNameOf(object, sourceRef && objectAt(unit, sourceRef));
  const version = textAt(object, "spec", "chart", "spec", "version");
  const shared = { namespace, valuesIncomplete, source };
  const contents = await attempt(
    { ...shared, type: "chart", name, version, values, skipsCrds: skipsCrds(object) },
    async () => {
      const chart = await locate(unit, sourceRef, fieldsAt(object, "spec", "chart", "spec"));
      const rendered = await renderChart(context, {
        ...shared,
        chart,
        cluster,
        releaseName: shortened(releaseNameOf(object)),
        values: [values],
        skipCrds: skipsCrds(object),
        skipTests: true,
        looksUp: true,
        skipSchemaValidation: flagAt(object, "spec", "install", "disableSchemaValidation"),
      });
      const patched = await postRender(unit, rendered);
      return { ...rendered, ...postBuild(unit, patched) };
    },
  );
  return { ...contents, destination: { cluster, namespace } };
}

export const helmReleaseRenderer: UnitRenderer = { defaultNamespace: DEFAULT_NAMESPACE, render, delay: delayForInputs };
