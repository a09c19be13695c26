import { LOCAL_SERVER } from "../application-spec";
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import { fieldsAt, isFields, itemsAt, matchesSelector, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import { fixedFolder, gitParameters, type Repository } from "./git-generator";
import { flattened, type Syntax } from "./substitute";
import { mergeInto, STRING_MAPS } from "@/lib/controllers/go-template/data-functions";
import { TemplateError } from "@/lib/controllers/go-template/template-error";
import { normalizeName } from "@/lib/controllers/go-template/text-functions";
import { isTrue, own } from "@/lib/controllers/go-template/values";

export interface GeneratorInputs {
  clusters: readonly KnownCluster[];
  /** Undefined if the repository cannot be had. `probe` is a folder that it should hold. */
  repository(url: string, revision: string | undefined, probe: string): Promise<Repository | undefined>;
  /** Called for each generator whose output cannot be known. */
  skip(name: string, reason: string, hint: string): void;
}

interface Context extends GeneratorInputs {
  syntax: Syntax;
  depth: number;
  /** In a matrix's second generator, the parameters of its first. */
  outer?: Fields;
}

const MAX_PARAMETER_SETS = 10_000;
const MAX_DEPTH = 4;
export const FROM_CLUSTER = "Pass --context or --snapshot, to take its Applications from the cluster.";

export function checkCount(count: number): void {
  if (count > MAX_PARAMETER_SETS) throw new TemplateError(`it generates more than ${MAX_PARAMETER_SETS} Applications`);
}

export function loadTemplated(text: string, field: string): unknown {
  try {
    return loadYaml(text);
  } catch (error) {
    throw error instanceof YamlError ? new TemplateError(`${field} gives invalid YAML: ${error.message}`) : error;
  }
}

function list(generator: Fields, { syntax }: Context): Fields[] {
  const elements = [
    generator.elements ?? [],
    loadTemplated(textAt(generator, "elementsYaml") ?? "", "elementsYaml") ?? [],
  ].flat();
  if (!elements.every(isFields)) throw new TemplateError("each element of a list generator must be a map");
  // A template can change its parameters, and the set's own object must stay as it is.
  return elements.map((element) => syntax.shaped(structuredClone(element)));
}

function withValues(sets: Fields[], generator: Fields, { syntax, outer }: Context): Fields[] {
  const values = fieldsAt(generator, "values");
  return values
    ? sets.map((set) => ({ ...set, ...syntax.shaped({ values: syntax.fill(values, { ...set, ...outer }) }) }))
    : sets;
}

function clusters(generator: Fields, context: Context): Fields[] {
  const isLocal = ({ server, name }: KnownCluster) => destinationCluster({ server, name }, []) === HOME_CLUSTER;
  const hasSelector = Object.values(fieldsAt(generator, "selector") ?? {}).some(isTrue);
  const labelsOf = (cluster: KnownCluster) => ({ "argocd.argoproj.io/secret-type": "cluster", ...cluster.labels });
  // A name that was merely found to mean the home cluster has nothing that a template could use.
  const registered = context.clusters.filter(({ isHome, server, labels }) => !isHome || server || labels);
  const chosen = registered.filter((cluster) => matchesSelector(generator.selector, labelsOf(cluster)));
  if (!hasSelector && !chosen.some(isLocal)) chosen.push({ name: HOME_CLUSTER });
  if (chosen.length === 0)
    context.skip(
      "clusters",
      "No known cluster fits its clusters generator.",
      `List the clusters with their labels in wavegate.yaml. ${FROM_CLUSTER}`,
    );
  const sets = chosen.map((cluster) => {
    const metadata = { labels: labelsOf(cluster), annotations: { ...cluster.annotations } };
    STRING_MAPS.add(metadata.labels).add(metadata.annotations);
    const server = cluster.server ?? (isLocal(cluster) ? LOCAL_SERVER : cluster.name);
    return context.syntax.shaped({
      name: cluster.name,
      nameNormalized: normalizeName(cluster.name),
      server,
      project: "",
      metadata,
    });
  });
  const filled = withValues(sets, generator, context);
  return generator.flatList === true ? [{ clusters: filled }] : filled;
}

async function git(generator: Fields, context: Context): Promise<Fields[]> {
  const [first = {}] = [...itemsAt(generator, "directories"), ...itemsAt(generator, "files")];
  const repository = await context.repository(
    textAt(generator, "repoURL") ?? "",
    textAt(generator, "revision"),
    fixedFolder(first),
  );
  return repository ? withValues(gitParameters(generator, repository, context.syntax), generator, context) : [];
}

async function matrix(generator: Fields, context: Context): Promise<Fields[]> {
  const [first, second, ...more] = itemsAt(generator, "generators");
  if (!first || !second || more.length > 0) throw new TemplateError("a matrix generator takes exactly two generators");
  const sets: Fields[] = [];
  for (const outer of await parametersOf(first, context)) {
    for (const inner of await parametersOf(interpolated(second, outer, context.syntax), { ...context, outer }))
      sets.push(mergeInto({ ...inner }, outer, true));
    checkCount(sets.length);
  }
  return sets;
}

/** A generator's `values` may also read its own parameters, so they are filled in later, with both. */
function interpolated(entry: Fields, outer: Fields, syntax: Syntax): Fields {
  const fill = (generator: unknown) =>
    isFields(generator)
      ? { ...syntax.fill({ ...generator, values: undefined }, outer), values: generator.values }
      : generator;
  return Object.fromEntries(Object.entries(entry).map(([type, generator]) => [type, fill(generator)]));
}

async function merge(generator: Fields, context: Context): Promise<Fields[]> {
  const [base, ...others] = itemsAt(generator, "generators");
  const keys = textsAt(generator, "mergeKeys");
  if (!base || others.length === 0 || keys.length === 0)
    throw new TemplateError("a merge generator needs mergeKeys and two generators");
  const keyOf = (set: Fields) => JSON.stringify(keys.map((key) => own(set, key)));
  const byKey = async (child: Fields) => {
    const sets = await parametersOf(child, context);
    const found = new Map(sets.map((set) => [keyOf(set), set]));
    if (found.size < sets.length)
      throw new TemplateError("the mergeKeys of a merge generator must tell its entries apart");
    return found;
  };
  const merged = await byKey(base);
  for (const other of others)
    for (const [key, override] of await byKey(other)) {
      const set = merged.get(key);
      if (set) merged.set(key, mergeInto({ ...set }, override, true));
    }
  return [...merged.values()];
}

const GENERATORS = new Map<string, (generator: Fields, context: Context) => Fields[] | Promise<Fields[]>>(
  Object.entries({ list, clusters, git, matrix, merge }),
);

/** One set of parameters for each Application that an entry of `generators` gives. */
export async function parametersOf(entry: Fields, context: Context): Promise<Fields[]> {
  if (context.depth > MAX_DEPTH) throw new TemplateError("its generators nest too deep");
  const sets: Fields[] = [];
  for (const [type, generator] of Object.entries(entry)) {
    if (type === "selector" || !isFields(generator)) continue;
    const generate = GENERATORS.get(type);
    if (!generate) context.skip(type, `Only Argo CD can run its ${type} generator.`, FROM_CLUSTER);
    const generated = (await generate?.(generator, { ...context, depth: context.depth + 1 })) ?? [];
    checkCount(generated.length);
    sets.push(...generated);
  }
  return entry.selector ? sets.filter((set) => matchesSelector(entry.selector, flattened(set))) : sets;
}
