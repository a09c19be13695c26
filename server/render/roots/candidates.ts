import { posix } from "node:path";
import { itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import type { RenderFailure } from "@/lib/model/rendering";
import { unlessBroken } from "../contents";
import { DIALECTS, rendererFor } from "../dialects";
import { childPath, isBelow, parentPath, pathInside } from "../sources/tree";
import { KUSTOMIZATION_FILES, readKustomization } from "../tools/kustomization";
import { isRemote } from "../tools/kustomize-references";
import type { Scan } from "./scan";

/** Paths that may be roots, in the order in which they are tried: what one kind reaches, no later kind need try. */
export interface Candidates {
  conventional: string[];
  files: string[];
  kustomizations: string[];
  charts: string[];
  /** Of files that look like units, and cannot be read. */
  failures: RenderFailure[];
}

/** `clusters/test` is a cluster like any other. */
const SAMPLES =
  /(^|\/)(?<!(?:clusters?|envs?|environments?|overlays|stages?)\/)(examples?|samples?|docs?|tests?|testdata|fixtures|e2e|archived?|\.[^/]+)\//;
/** A chart whose name says that it makes Applications. */
const APPS_CHART = /name:\s*["']?[\w-]{0,40}?(argo(cd)?-app(lication)?s?(et)?|apps?-of-apps?)\b(?!-)/;

const COMMENTED_ENTRY = /^[ \t]*#[ \t#]{0,20}- +([\w./-]+)[ \t\r]*(?:#.*)?$/gm;

const mentionsUnits = (text: string) => DIALECTS.some((dialect) => dialect.mentionsUnits(text));

interface Kustomization {
  isComponent: boolean;
  hasAppsChart: boolean;
  resources: string[];
  patches: string[];
  /** Entries in its own folder that are commented out. */
  switchedOff: string[];
}

function linksOf(folder: string, fields: Fields, text: string): Kustomization {
  const local = (references: (string | undefined)[]) =>
    references.flatMap((entry) =>
      entry === undefined || isRemote(entry) ? [] : (unlessBroken(() => pathInside(folder, entry)) ?? []),
    );
  const home = textAt(fields, "helmGlobals", "chartHome") ?? "charts";
  const charts = itemsAt(fields, "helmCharts").map((chart) => `${home}/${textAt(chart, "name")}`);
  return {
    isComponent: fields.kind === "Component",
    hasAppsChart: itemsAt(fields, "helmCharts").some((chart) => APPS_CHART.test(`name: ${textAt(chart, "name")}`)),
    resources: local([...["resources", "bases", "components"].flatMap((key) => textsAt(fields, key)), ...charts]),
    switchedOff: local([...text.matchAll(COMMENTED_ENTRY)].map(([, entry]) => entry)).filter(
      (path) => path !== folder && isBelow(folder, path),
    ),
    patches: local([
      ...textsAt(fields, "patchesStrategicMerge"),
      ...itemsAt(fields, "patches").map((patch) => textAt(patch, "path")),
    ]),
  };
}

function candidatesAmong(scan: Scan, files: readonly string[], conventional: string[]): Candidates {
  const kustomizations = new Map<string, Kustomization>();
  const charts = new Set<string>();
  const mentioning: string[] = [];
  for (const file of files) {
    const name = posix.basename(file);
    if (name === "Chart.yaml") charts.add(parentPath(file));
    else if (
      KUSTOMIZATION_FILES.includes(name) &&
      !scan.parsed(file).manifests.some(({ object }) => rendererFor(object))
    )
      kustomizations.set(
        parentPath(file),
        linksOf(parentPath(file), unlessBroken(() => readKustomization(scan.tree, file)) ?? {}, scan.text(file)),
      );
    else if (mentionsUnits(scan.text(file))) mentioning.push(file);
  }
  const chartOf = (file: string) =>
    [...charts].find((chart) => ["templates", "charts"].some((part) => isBelow(childPath(chart, part), file)));
  const plain = mentioning.filter((file) => chartOf(file) === undefined);
  const defining = plain.filter((file) =>
    scan.parsed(file).manifests.some(({ object }) => rendererFor(object) && object.spec),
  );
  const broken = plain.filter((file) => scan.parsed(file).failures.length > 0 && !scan.text(file).includes("{{"));
  const appCharts = [...charts].filter((chart) => APPS_CHART.test(scan.text(childPath(chart, "Chart.yaml"))));
  const unitCharts = new Set([...mentioning.flatMap((file) => chartOf(file) ?? []), ...appCharts]);

  const holding = new Set([...defining, ...broken, ...unitCharts]);
  for (const [folder, { hasAppsChart }] of kustomizations) if (hasAppsChart) holding.add(folder);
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

/** Whether a file lies among examples or tests that none of the roots does. A hidden folder is not one of those. */
export function isOthersSample(file: string, roots: readonly string[]): boolean {
  const match = SAMPLES.exec(file);
  if (!match || match[2]?.startsWith(".")) return false;
  const folder = file.slice(0, match.index + match[0].length - 1);
  return !roots.some((root) => isBelow(folder, root));
}

/** What could be a root below a folder. Examples, docs and tests count only when there is nothing else. */
export function findCandidates(scan: Scan, folder: string): Candidates {
  const among = (files: readonly string[]) => {
    const conventional = DIALECTS.flatMap((dialect) => dialect.findRoots?.(scan, files) ?? []).filter((root) =>
      isBelow(folder, root),
    );
    return candidatesAmong(
      scan,
      files.filter((file) => !conventional.some((root) => isBelow(root, file))),
      conventional,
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
