import { LOCAL_SERVER } from "../application-spec";
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import { fieldsAt, isFields, itemsAt, matchesSelector, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { fixedFolder, gitParameters, type Repository } from "./git-generator";
import { flattened, type Syntax } from "./substitute";
import { loadTemplated, normalizeName } from "./template-functions";
import { fail, TemplateError } from "@/lib/controllers/go-template/template-error";
import { copyOf, isTrue, jsonOf, mergeInto, own, printed, stringMap } from "@/lib/controllers/go-template/values";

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
}

const MAX_PARAMETER_SETS = 10_000;
export const FROM_CLUSTER = "Pass --context or --snapshot, to take its Applications from the cluster.";

export function checkCount(count: number): void {
  if (count > MAX_PARAMETER_SETS) throw new TemplateError(`it generates more than ${MAX_PARAMETER_SETS} Applications`);
}

/** The older syntax takes only strings, at the top and under `values`. */
function flatElement({ values = {}, ...others }: Fields): Fields {
  if (!isFields(values)) fail("without goTemplate, the values of a list element must be a map");
  const [key] = Object.entries({ ...others, ...values }).find(([, value]) => typeof value !== "string") ?? [];
  if (key !== undefined) fail(`without goTemplate, a list element may hold only strings, and "${key}" is none`);
  return flattened({ ...others, values });
}

function list(generator: Fields, { syntax }: Context): Fields[] {
  const maps = (elements: unknown) =>
    Array.isArray(elements) && elements.every(isFields) ? elements : fail("a list generator takes a list of maps");
  return [
    // A template can change its parameters, and the set's own object must stay as it is.
    ...maps(generator.elements ?? []).map((element) => (syntax.isGo ? copyOf(element) : flatElement(element))),
    ...maps(loadTemplated(textAt(generator, "elementsYaml") ?? "", "elementsYaml") ?? []),
  ];
}

function withValues(sets: Fields[], generator: Fields, { syntax }: Context): Fields[] {
  const values = fieldsAt(generator, "values");
  if (!values || !isTrue(values)) return sets;
  return sets.map((set) => ({ ...set, ...syntax.shaped({ values: stringMap(syntax.fill(values, set)) }) }));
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
    const metadata = { labels: stringMap(labelsOf(cluster)), annotations: stringMap({ ...cluster.annotations }) };
    const server = cluster.server ?? (isLocal(cluster) ? LOCAL_SERVER : cluster.name);
    return context.syntax.shaped({
      name: cluster.name,
      nameNormalized: normalizeName(cluster.name),
      server,
      project: cluster.project ?? "",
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

/** The parameters of one of the generators inside a matrix or a merge. */
function childParameters(entry: Fields, context: Context): Promise<Fields[]> {
  const types = Object.keys(entry).filter((type) => type !== "selector" && isFields(entry[type]));
  if (types.length !== 1) fail("each entry of a matrix or merge generator must hold exactly one generator");
  if (context.depth > 1 && (entry.matrix || entry.merge)) fail("matrix and merge generators nest only one level deep");
  return parametersOf(entry, context);
}

function combined(outer: Fields, inner: Fields, { isGo }: Syntax): Fields {
  if (isGo) return mergeInto(copyOf(inner), copyOf(outer), true);
  const clash = Object.keys(inner).find(
    (key) => Object.hasOwn(outer, key) && printed(outer[key]) !== printed(inner[key]),
  );
  if (clash !== undefined) fail(`without goTemplate, the two generators of a matrix may not differ in "${clash}"`);
  return Object.fromEntries(Object.entries({ ...outer, ...inner }).map(([key, value]) => [key, printed(value)]));
}

async function matrix(generator: Fields, context: Context): Promise<Fields[]> {
  const [first, second, ...more] = itemsAt(generator, "generators");
  if (!first || !second || more.length > 0) throw new TemplateError("a matrix generator takes exactly two generators");
  const sets: Fields[] = [];
  for (const outer of await childParameters(first, context)) {
    for (const inner of await childParameters(interpolated(second, outer, context.syntax), context))
      sets.push(combined(outer, inner, context.syntax));
    checkCount(sets.length);
  }
  return sets;
}

/** One of a generator's `values` that needs more than the outer parameters is left for its own. */
function interpolated(entry: Fields, outer: Fields, syntax: Syntax): Fields {
  if (!isTrue(outer)) return entry;
  const fill = ({ values, ...generator }: Fields) => ({
    ...syntax.fill(generator, outer),
    values: copyOf(values, (value) => (typeof value === "string" ? syntax.fillTextIfKnown(value, outer) : value)),
  });
  return Object.fromEntries(
    Object.entries(entry).map(([type, value]) => [type, type !== "selector" && isFields(value) ? fill(value) : value]),
  );
}

async function merge(generator: Fields, context: Context): Promise<Fields[]> {
  const [base, ...others] = itemsAt(generator, "generators");
  const keys = textsAt(generator, "mergeKeys");
  if (!base || others.length === 0 || keys.length === 0)
    throw new TemplateError("a merge generator needs mergeKeys and two generators");
  const keyOf = (set: Fields) => jsonOf(keys.map((key) => own(set, key)));
  const byKey = async (child: Fields) => {
    const sets = await childParameters(child, context);
    const found = new Map(sets.map((set) => [keyOf(set), set]));
    if (found.size < sets.length)
      throw new TemplateError("the mergeKeys of a merge generator must tell its entries apart");
    return found;
  };
  const merged = await byKey(base);
  for (const other of others)
    for (const [key, override] of await byKey(other)) {
      const set = merged.get(key);
      if (set) merged.set(key, context.syntax.isGo ? mergeInto(copyOf(set), override, true) : { ...set, ...override });
    }
  return [...merged.values()];
}

const GENERATORS = new Map<string, (generator: Fields, context: Context) => Fields[] | Promise<Fields[]>>(
  Object.entries({ list, clusters, git, matrix, merge }),
);

/** One set of parameters for each Application that an entry of `generators` gives. */
export async function parametersOf(entry: Fields, context: Context): Promise<Fields[]> {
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
