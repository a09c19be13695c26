import { parseManifests } from "@/lib/kube/manifests";
import type { Fields } from "@/lib/model/kube";
import type { Manifest } from "@/lib/model/rendering";
import { digest } from "@/server/base/disk-store";
import type { TreeFolder } from "@/server/base/files/tree";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { attempt, joinContents, type Contents } from "@/server/sources/render/model/contents";
import { kustomizationIn, listOf, readKustomization } from "@/server/sources/render/parse/kustomization";
import { loosen } from "@/server/sources/render/stage/kustomize-loosen";
import { KustomizeStage } from "@/server/sources/render/stage/kustomize-stage";
import { inflateCharts, type ChartSettings } from "./kustomize-charts";
import { parseKustomizeOutput } from "./kustomize-origins";
import type { ToolContext } from "./tool-context";
import { toolMessage } from "./tool-message";
import type { ToolOutput, ToolRunner } from "./tool-runner";

export interface KustomizeRequest extends TreeFolder {
  /** Changes the folder's own kustomization. It must not mutate its argument. */
  edit?(kustomization: Fields): Fields;
  /** The kustomization for a folder that has none. */
  generate?(): Fields;
  /** Objects to add to its resources. They keep their sources. */
  given?: readonly Manifest[];
  charts?: ChartSettings | "refused";
}

const MAX_LOOSENINGS = 12;

async function build(tools: ToolRunner, staged: KustomizeStage, top: string): Promise<ToolOutput> {
  const isPartial = staged.extras.some((extra) => extra.unread?.length || extra.failures?.length);
  for (let round = 0; ; round++) {
    for (const [at, { fields }] of staged.kustomizations) {
      // With the annotation asked for, a kustomization that has lost all its resources is not "empty" either.
      const buildMetadata = [...new Set([...listOf(fields.buildMetadata), "originAnnotations"])];
      staged.stage.put(`${at}/kustomization.yaml`, JSON.stringify({ ...fields, buildMetadata }));
    }
    const output = await tools.run("kustomize", ["build", `./${top}`], staged.stage);
    if (output.ok || !isPartial || round >= MAX_LOOSENINGS || !loosen(staged, output.text)) return output;
  }
}

/** Faults that Kustomize reports by printing the object, with no file. `sign` finds the line in a file. */
const UNPLACED_FAULTS = [
  { said: "invalid map key", sign: /(^|[:-] +)\{ *\{/, message: "A value that starts with {{ must be quoted." },
  {
    said: "json: unsupported type",
    sign: /^[ -]*(\d+|true|false):( |$)/,
    message: "Kustomize takes only text for a key: quote it.",
  },
];

function placeFault(stderr: string, staged: KustomizeStage): Broken | undefined {
  const fault = UNPLACED_FAULTS.find(({ said }) => stderr.includes(said));
  const isRepeated = stderr.includes("already defined at line");
  for (const [path, origin] of fault || isRepeated ? staged.origins : []) {
    if (!("source" in origin)) continue;
    const text = staged.stage.files.get(path)?.toString() ?? "";
    const repeated = isRepeated && parseManifests(text, origin.source).repeatedKey;
    if (repeated) return new Broken("This key is in its map twice, which Kustomize refuses.", repeated);
    const line = text.split(/\r?\n/).findIndex((one) => fault?.sign.test(one)) + 1;
    if (fault && line > 0) return new Broken(fault.message, { ...origin.source, line });
  }
  return undefined;
}

/** Kustomize reports a broken file by its staged name and with no line, so the files are checked here first. */
function explain(stderr: string, staged: KustomizeStage, top: string): Broken {
  const named = [...staged.origins].filter(([path]) => stderr.includes(path.slice(path.indexOf("/") + 1)));
  for (const [path, origin] of named) {
    const [fault] =
      "source" in origin ? parseManifests(staged.stage.files.get(path)?.toString() ?? "", origin.source).failures : [];
    if (fault?.message.startsWith("Invalid YAML")) return new Broken(fault.message, fault.source);
  }
  const placed = placeFault(stderr, staged);
  if (placed) return placed;
  const layers = [...stderr.matchAll(/layer-\d+/g)].map(([at]) => at);
  const cause = stderr.replace(
    /^.*(accumulating (resources|components):? (from '[^']*': )?|recursed accumulation of path '[^']*': )/s,
    "",
  );
  const files = new Map(
    named.map(([path, origin]) => [
      path.slice(path.indexOf("/") + 1),
      "source" in origin ? origin.source.file : "a chart",
    ]),
  );
  const readable = cause
    .replace("map[string]interface {}(nil): ", "")
    // Kustomize tries a file that it cannot load as a folder too, and reports both.
    .replace(/': must build at directory: '([^']*)': file is not directory/, " in $1")
    .replace(/(?:(?:\.\.\/)?layer-\d+\/)?\b(\d+-[\w.-]+)/g, (all, file: string) => files.get(file) ?? all)
    .replace(/(?:\.\.\/)?(layer-\d+)/g, (all, at: string) => staged.kustomizations.get(at)?.source.file ?? all);
  return new Broken(
    `kustomize: ${toolMessage(readable, staged.stage)}`,
    staged.kustomizations.get(layers.at(-1) ?? top)?.source,
  );
}

function newStage(context: ToolContext, charts: KustomizeRequest["charts"], copied = { files: 0 }): KustomizeStage {
  return new KustomizeStage(context.fetcher, copied, {
    charts: (layer, fields) => inflateCharts(context, layer, fields, charts),
    async folder(folder, depth) {
      const staged = newStage(context, charts, copied);
      const top = await staged.add(folder, { depth, inherited: {} });
      const output = await build(context.tools, staged, top);
      if (!output.ok) throw explain(output.text, staged, top);
      return output.text;
    },
  });
}

/** `kustomize build` on an edited copy. Remote parts that cannot be had come back unread. Never throws. */
export function kustomizeBuild(context: ToolContext, request: KustomizeRequest): Promise<Contents> {
  const { tree, path, given } = request;
  const staged = newStage(context, request.charts);
  const built = attempt({ type: "path", name: path || ".", source: tree.source(path) }, async () => {
    const file = kustomizationIn(tree, path);
    const written = file === undefined ? request.generate?.() : readKustomization(tree, file);
    const fields = written && (request.edit?.(written) ?? written);
    const top = await staged.add({ tree, path }, { depth: 0, inherited: {} }, fields && { fields, given });
    const output = await build(context.tools, staged, top);
    if (!output.ok) {
      const fault = explain(output.text, staged, top);
      const lacking = staged.extras.flatMap((extra) => extra.unread ?? [])[0];
      if (!lacking || !fault.message.startsWith("kustomize")) throw fault;
      throw new Unavailable(`It cannot be built without ${lacking.name}. ${fault.message}`, lacking.hint);
    }
    const origins = [...staged.origins.values(), ...staged.kustomizations.values()].map((origin) =>
      "source" in origin ? origin.source : origin.manifests.map(({ source, chart }) => [source, chart]),
    );
    const key = `kustomize ${digest(output.key, JSON.stringify(origins))}`;
    return context.cache.get(key, () => joinContents([parseKustomizeOutput(output.text, staged, top)]));
  });
  return built.then((contents) => joinContents([contents, ...staged.extras]));
}
