import { posix } from "node:path";
import { parseManifests, type Parsed } from "@/lib/kube/manifests";
import type { KubeObject } from "@/lib/model/kube";
import type { Manifest } from "@/lib/model/rendering";
import type { KustomizeStage } from "@/server/sources/render/stage/kustomize-stage";
import { CHART_MARK } from "./kustomize-charts";

const ORIGIN = "config.kubernetes.io/origin";

/** Overlays add prefixes and suffixes, so the original has the longest name that the result still holds. */
function originalOf({ kind, metadata }: KubeObject, candidates: readonly Manifest[]): Manifest | undefined {
  const sameKind = candidates.filter(({ object }) => object.kind === kind);
  const score = ({ object }: Manifest) =>
    2 * object.metadata.name.length + Number(object.metadata.namespace === metadata.namespace);
  const fitting = sameKind.filter(({ object }) => metadata.name.includes(object.metadata.name));
  return fitting.sort((a, b) => score(b) - score(a))[0] ?? (sameKind.length === 1 ? sameKind[0] : undefined);
}

/** Parses a build's output, and trades each object's origin annotation for its file and line. */
export function parseKustomizeOutput(output: string, staged: KustomizeStage, top: string): Parsed {
  const written = new Map<string, readonly Manifest[]>();
  const topSource = staged.kustomizations.get(top)?.source;

  const trace = ({ object }: Manifest): Manifest => {
    const { [ORIGIN]: note = "", ...annotations } = object.metadata.annotations ?? {};
    // A Kustomize that does not know the mark leaves it on.
    Reflect.deleteProperty(annotations, CHART_MARK);
    if (Object.keys(annotations).length > 0) object.metadata.annotations = annotations;
    else delete object.metadata.annotations;
    const [, field, relative = ""] = /^(path|configuredIn): (.+)$/m.exec(note) ?? [];
    const path = posix.join(top, relative);
    const origin = field === "path" ? staged.origins.get(path) : undefined;
    if (!origin) {
      const generator = staged.kustomizations.get(posix.dirname(path))?.source ?? topSource;
      return { object, source: generator && { ...generator, generated: true } };
    }
    if ("manifests" in origin) return { ...originalOf(object, origin.manifests), object };
    if (!written.has(path))
      written.set(path, parseManifests(staged.stage.files.get(path)?.toString() ?? "", origin.source).manifests);
    return { object, source: originalOf(object, written.get(path) ?? [])?.source ?? origin.source };
  };

  const { manifests, failures, clusters } = parseManifests(output, { file: "" });
  for (const { annotations } of clusters ?? []) if (annotations) Reflect.deleteProperty(annotations, ORIGIN);
  return {
    manifests: manifests.map(trace),
    failures: failures.map(({ message }) => ({ message, source: topSource })),
    clusters,
  };
}
