/** Flux decodes the kustomization at its path leniently and writes it anew: stray fields go, and numbers become text. */
import { isFields, type Fields } from "@/lib/model/kube";

type Decode = (value: unknown) => unknown;

const text: Decode = (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value);

const listOf =
  (each: Decode): Decode =>
  (value) =>
    Array.isArray(value) ? value.map(each) : value;

const textMap: Decode = (value) =>
  isFields(value) ? Object.fromEntries(Object.entries(value).map(([key, one]) => [key, text(one)])) : value;

/** `kept` names the fields that stay as they are. Go matches a field's name in any case. */
function struct(kept: string, decoded: Record<string, Decode> = {}): Decode {
  const fields = [...kept.split(" ").map((name) => [name, undefined] as const), ...Object.entries(decoded)];
  const known = new Map(fields.map((field) => [field[0].toLowerCase(), field]));
  return (value) => {
    if (!isFields(value)) return value;
    const entries = Object.entries(value).flatMap(([key, one]) => {
      const [name, decode] = known.get(key.toLowerCase()) ?? [];
      return name ? [[name, decode ? decode(one) : one]] : [];
    });
    return Object.fromEntries(entries);
  };
}

const metadata = { labels: textMap, annotations: textMap };
const options = struct("disableNameSuffixHash immutable", metadata);
const GENERATOR = "name namespace behavior literals files envs env";
const images = listOf(struct("name digest", { newName: text, newTag: text, tagSuffix: text }));
const target = struct("group version kind name namespace labelSelector annotationSelector");
const patches = listOf(struct("path patch options", { target }));

const kustomization = struct(
  "apiVersion kind openapi patchesStrategicMerge replacements vars sortOptions resources components crds bases " +
    "helmGlobals helmCharts helmChartInflationGenerator configurations generators transformers validators buildMetadata",
  {
    metadata: struct("name namespace", metadata),
    namespace: text,
    namePrefix: text,
    nameSuffix: text,
    commonLabels: textMap,
    commonAnnotations: textMap,
    labels: listOf(struct("includeSelectors includeTemplates fields", { pairs: textMap })),
    patches,
    patchesJson6902: patches,
    images,
    imageTags: images,
    replicas: listOf(struct("name count")),
    generatorOptions: options,
    configMapGenerator: listOf(struct(GENERATOR, { options })),
    secretGenerator: listOf(struct(`${GENERATOR} type`, { options })),
  },
);

export const asFluxDecodes = (written: Fields) => kustomization(written) as Fields;
