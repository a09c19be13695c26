import { byIdentity, memoize } from "@/lib/base/collections";
import { itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { isBelow, pathInside } from "@/server/base/files/tree";
import { unlessBroken } from "@/server/base/source-errors";
import { kustomizationIn, readKustomization } from "./kustomization";
import { isRemote } from "./kustomize-references";
import type { Scan } from "./scan";

/** The paths that a kustomization names, read without building it. */
export interface Links {
  file: string;
  isComponent: boolean;
  chartNames: string[];
  resources: string[];
  patches: string[];
  /** Entries in its own folder that are commented out. */
  switchedOff: string[];
}

const COMMENTED_ENTRY = /^[ \t]*#[ \t#]{0,20}- +(?:path: +)?([\w./-]+)[ \t\r]*(?:#.*)?$/gm;

function readLinks(scan: Scan, folder: string): Links | undefined {
  const file = unlessBroken(() => kustomizationIn(scan.tree, folder));
  if (file === undefined) return undefined;
  const fields = unlessBroken(() => readKustomization(scan.tree, file)) ?? {};
  const local = (references: (string | undefined)[]) =>
    references.flatMap((entry) =>
      entry === undefined || isRemote(entry) ? [] : (unlessBroken(() => pathInside(folder, entry)) ?? []),
    );
  const home = textAt(fields, "helmGlobals", "chartHome") ?? "charts";
  const chartNames = itemsAt(fields, "helmCharts").flatMap((chart) => textAt(chart, "name") ?? []);
  return {
    file,
    isComponent: fields.kind === "Component",
    chartNames,
    resources: local([
      ...["resources", "bases", "components"].flatMap((key) => textsAt(fields, key)),
      ...chartNames.map((name) => `${home}/${name}`),
    ]),
    switchedOff: local([...scan.text(file).matchAll(COMMENTED_ENTRY)].map(([, entry]) => entry)).filter(
      (path) => path !== folder && isBelow(folder, path),
    ),
    patches: local([
      ...textsAt(fields, "patchesStrategicMerge"),
      ...["patches", "patchesJson6902"].flatMap((key) => itemsAt(fields, key)).map((patch) => textAt(patch, "path")),
    ]),
  };
}

const linksByFolder = byIdentity((scan: Scan) => memoize((folder: string) => readLinks(scan, folder)));

/** The links of a folder's kustomization, if it has one. */
export const linksOf = (scan: Scan, folder: string) => linksByFolder(scan)(folder);

/** The files and folders that go into a kustomization's build, itself among them. */
export function inputsOf(scan: Scan, folder: string): Set<string> {
  const inputs = new Set([folder]);
  for (const path of inputs) {
    const links = linksOf(scan, path);
    if (links) for (const input of [links.file, ...links.resources, ...links.patches]) inputs.add(input);
  }
  return inputs;
}
