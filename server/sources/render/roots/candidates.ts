import type { KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import type { RenderFailure } from "@/lib/model/rendering";
import type { ControllerRenderer } from "../renderers/controller";
import { CONTROLLERS, rendererFor } from "../renderers/controllers";
import { baseName, childPath, isBelow, parentPath } from "@/server/base/files/tree";
import { KUSTOMIZATION_FILES } from "../parse/kustomization";
import { linksOf, type Links } from "../parse/links";
import { SAMPLES } from "../parse/samples";
import type { Scan } from "../parse/scan";

/** Paths that may be roots, in the order in which they are tried: what one kind reaches, no later kind need try. */
export interface Candidates {
  conventional: string[];
  files: string[];
  kustomizations: string[];
  charts: string[];
  /** Of files that look like units, and cannot be read. */
  failures: RenderFailure[];
}

/** A chart whose name says that it makes Applications. */
const APPS_CHART = /name:\s*["']?[\w-]{0,40}?(argo(cd)?-app(lication)?s?(et)?|apps?-of-apps?)\b(?!-)/;

/** Helm values may hold a unit further in, and a template is not meant to parse. */
const isPlainManifest = (text: string) => /^["']?(kind|apiVersion)\b/m.test(text) && !text.includes("{{");

/** Only the units of `controllers` are looked for. */
function candidatesAmong(
  scan: Scan,
  files: readonly string[],
  conventional: string[],
  controllers: readonly ControllerRenderer[],
): Candidates {
  const mentionsUnits = (text: string) => controllers.some((controller) => controller.mentionsUnits(text));
  const isUnit = (object: KubeObject) =>
    controllers.some((controller) => kindKeyOf(object) in controller.renderers && !controller.isPatch(object));
  const kustomizations = new Map<string, Links>();
  const charts = new Set<string>();
  const mentioning: string[] = [];
  for (const file of files) {
    const name = baseName(file);
    const isKustomization =
      KUSTOMIZATION_FILES.includes(name) && !scan.parsed(file).manifests.some(({ object }) => rendererFor(object));
    const links = isKustomization ? linksOf(scan, parentPath(file)) : undefined;
    if (name === "Chart.yaml") charts.add(parentPath(file));
    else if (links) kustomizations.set(parentPath(file), links);
    else if (mentionsUnits(scan.text(file))) mentioning.push(file);
  }
  const chartOf = (file: string) =>
    [...charts].find((chart) => ["templates", "charts"].some((part) => isBelow(childPath(chart, part), file)));
  const plain = mentioning.filter((file) => chartOf(file) === undefined);
  const defining = plain.filter((file) => scan.parsed(file).manifests.some(({ object }) => isUnit(object)));
  const broken = plain.filter((file) => scan.parsed(file).failures.length > 0 && isPlainManifest(scan.text(file)));
  const appCharts = [...charts].filter((chart) => APPS_CHART.test(scan.text(childPath(chart, "Chart.yaml"))));
  const unitCharts = new Set([...mentioning.flatMap((file) => chartOf(file) ?? []), ...appCharts]);

  const holding = new Set([...defining, ...broken, ...unitCharts]);
  for (const [folder, { chartNames }] of kustomizations)
    if (chartNames.some((name) => APPS_CHART.test(`name: ${name}`))) holding.add(folder);
  for (let before = -1; before < holding.size;) {
    before = holding.size;
    for (const [folder, { resources }] of kustomizations)
      if (resources.some((path) => holding.has(path))) holding.add(folder);
  }
  const included = new Set(
    [...kustomizations.values()].flatMap(({ resources, patches, switchedOff }) => [
      ...resources,
      ...patches,
      ...switchedOff,
    ]),
  );
  // A file that a kustomization of units leaves out, in its own folder, is switched off.
  const isLoose = (file: string) =>
    !included.has(file) && !(kustomizations.has(parentPath(file)) && holding.has(parentPath(file)));
  const isTop = (folder: string) =>
    holding.has(folder) && !included.has(folder) && !kustomizations.get(folder)?.isComponent;
  return {
    conventional,
    files: defining.filter(isLoose),
    kustomizations: [...kustomizations.keys()].filter(isTop),
    charts: [...unitCharts].filter((chart) => !included.has(chart) && !kustomizations.has(chart)),
    failures: broken
      .filter((file) => isLoose(file) && !defining.includes(file))
      .flatMap((file) => scan.parsed(file).failures),
  };
}

/** What could be a root below a folder. Examples, docs and tests count only when there is nothing else. */
export function findCandidates(scan: Scan, folder: string): Candidates {
  const among = (files: readonly string[]) => {
    const found = CONTROLLERS.map((controller) => controller.findRoots?.(scan, files, folder) ?? []);
    const conventional = found.flat();
    return candidatesAmong(
      scan,
      files.filter((file) => !conventional.some((root) => isBelow(root, file))),
      conventional,
      CONTROLLERS.filter((_, at) => found[at]?.length === 0),
    );
  };
  const all = scan.files.filter((file) => isBelow(folder, file));
  const real = all.filter((file) => !SAMPLES.test(file.slice(folder.length)));
  const found = among(real);
  const isEmpty = [found.conventional, found.files, found.kustomizations, found.charts, found.failures].every(
    (list) => list.length === 0,
  );
  return isEmpty && real.length < all.length ? among(all) : found;
}
