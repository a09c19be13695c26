import { uniqueBy } from "@/lib/base/collections";
import type { RootConfig } from "@/lib/model/config";
import type { Rendering, WantedValues } from "@/lib/model/rendering";

export interface ProposedRoot extends RootConfig {
  /** The values that the chart still lacks. */
  wanted?: WantedValues;
}

/** `values-prod.yaml`, `prod.values.yaml` and `envs/prod/values.yaml` are all `prod`. */
function environmentOf(file: string): string {
  const stem = file.replace(/([-._/]values)?\.ya?ml$/, "");
  return stem.slice(stem.lastIndexOf("/") + 1).replace(/^values[-._]/, "");
}

function rootsOfChart(wanted: WantedValues, name: string, given: RootConfig = { path: wanted.chart }): ProposedRoot[] {
  if (wanted.files.length === 0) return [{ ...given, name, wanted }];
  return wanted.files.map((file) => ({ ...given, name: `${name}/${environmentOf(file)}`, values: [file] }));
}

function rootsOf({ name, roots = [], units, wantedValues = [] }: Rendering): ProposedRoot[] {
  const [only] = roots;
  const wanted = roots.length === 1 && wantedValues.find(({ chart }) => chart === (only?.path || "."));
  if (wanted) return rootsOfChart(wanted, name, { ...only, path: wanted.chart });
  if (units.length === 0) return [];
  // A folder, unlike a list of its files, also covers the files that are added later.
  const isFolder = roots.every(
    ({ path, values, set }) => !values?.length && !set?.length && (name === "." || path.startsWith(`${name}/`)),
  );
  return (isFolder ? [{ path: name }] : roots).map((root) => ({
    ...root,
    name,
    path: root.path || ".",
    wanted: wantedValues.find(({ chart }) => chart === root.path),
  }));
}

/** Leaves out the folders that all names start with: `clusters/prod` beside `clusters/dev` is `prod`. */
function withShortNames(roots: readonly ProposedRoot[]): ProposedRoot[] {
  const names = roots.map(({ name = "" }) =>
    name
      .replace(/\.ya?ml\b|\+shared$/g, "")
      .replace(/\+others$/, "/others")
      .split("/"),
  );
  const [first = []] = names;
  const shared = first.findIndex((part, at) => names.some((name) => name[at] !== part || at === name.length - 1));
  const short = roots.map((root, at) => ({ ...root, name: names[at]?.slice(shared).join("/") }));
  const count = (list: readonly ProposedRoot[]) => new Set(list.map(({ name }) => name)).size;
  return count(short) === count(roots) ? short : [...roots];
}

/** The roots that were found, with one for each values file of a chart that needs values. */
export function proposedRoots(renderings: readonly Rendering[]): ProposedRoot[] {
  const found = renderings.flatMap(rootsOf);
  const isRoot = ({ chart }: WantedValues) =>
    renderings.some(({ roots }) => roots?.some(({ path }) => (path || ".") === chart));
  const charts = renderings.flatMap(({ wantedValues = [] }) => wantedValues).filter((wanted) => !isRoot(wanted));
  const empty = uniqueBy(charts, ({ chart }) => chart).flatMap((wanted) => rootsOfChart(wanted, wanted.chart));
  return withShortNames([...found, ...empty]);
}
