import { byIdentity } from "@/lib/base/collections";
import { instanceSpecOf } from "@/lib/controllers/flux/installation";
import { DEFAULT_NAMESPACE } from "@/lib/controllers/flux/kinds";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { matchesPattern } from "@/lib/model/selector";
import { baseName, isBelow, parentPath, pathInside } from "@/server/base/files/tree";
import { unlessBroken } from "@/server/base/source-errors";
import { KUSTOMIZATION_FILES } from "@/server/sources/render/parse/kustomization";
import { inputsOf, linksOf } from "@/server/sources/render/parse/links";
import { readFields } from "@/server/sources/render/parse/read-fields";
import type { Scan } from "@/server/sources/render/parse/scan";
import { baseOf, specPath } from "./spec-path";

const UNIT_API = /(kustomize|helm)\.toolkit\.fluxcd\.io\/v\d|fluxcd\.controlplane\.io\/v\d/;
export const KUSTOMIZATION_API = /^["']?apiVersion["']?: *["']?kustomize\.toolkit\.fluxcd\.io\//m;
export const BOOTSTRAP_FILE = /(^|\/)gotk-sync\.ya?ml$/;
/** The values of the chart that makes a FluxInstance, in a file of their own. */
const INSTANCE_VALUES = /^instance:/m;
/** A path in a patch, whether that is a merge patch or a JSON patch. */
const PATCHED_PATH = /\b(?:path|value)["']?: *["']?([\w./-]+)/g;

export function mentionsFluxUnits(text: string): boolean {
  return text.includes("fluxcd.") && UNIT_API.test(text);
}

/** A folder that Flux starts from. */
export interface Entry {
  path: string;
  /** The file that says so. */
  file?: string;
  /** The Flux Operator lets a user name the first Kustomization and describe its source. */
  sync?: Fields;
  namespace?: string;
}

export const isKustomization = (object: KubeObject) => kindKeyOf(object) === KIND.kustomization;
export const pathOf = (object: KubeObject) => unlessBroken(() => specPath(textAt(object, "spec", "path")));

/** Whether a path, whose variables each cluster sets, can name this folder. */
export function mayName(path: string | undefined, folder: string): boolean {
  const parts = path?.replace(/\$\{[^}]*\}/g, "*").split("/") ?? [];
  const names = folder.split("/");
  return parts.length === names.length && parts.every((part, at) => matchesPattern(part, names[at] ?? ""));
}

function kustomizationsIn(scan: Scan, file: string): KubeObject[] {
  const manifests = scan.text(file).includes("kustomize.toolkit.fluxcd.io") ? scan.parsed(file).manifests : [];
  return manifests.map(({ object }) => object).filter(isKustomization);
}

function entriesOfInstance({ tree }: Scan, file: string, instance: unknown, namespace?: string): Entry[] {
  const sync = fieldsAt(instance, "sync");
  const written = textAt(sync, "path");
  const base = written === undefined ? undefined : baseOf(tree, file, written);
  return base === undefined ? [] : [{ path: pathInside(base, specPath(written)), file, sync, namespace }];
}

function entriesNamedBy(scan: Scan, file: string, object: KubeObject): Entry[] {
  if (!isKustomization(object)) return entriesOfInstance(scan, file, instanceSpecOf(object), object.metadata.namespace);
  const path = pathOf(object);
  if (path === undefined || unlessBroken(() => scan.tree.typeOf(path)) !== "folder") return [];
  const isApplied = linksOf(scan, path) ? inputsOf(scan, path).has(file) : isBelow(path, file);
  const appliesItself = path !== "" && isApplied && textAt(object, "spec", "sourceRef", "kind") === "GitRepository";
  return BOOTSTRAP_FILE.test(file) || appliesItself ? [{ path, file }] : [];
}

/** An overlay whose build holds a sync object, and points that at the overlay itself. */
function entriesOfOverlay(scan: Scan, file: string): Entry[] {
  const folder = parentPath(file);
  const isFluxSystem = baseName(folder) === DEFAULT_NAMESPACE && !linksOf(scan, parentPath(folder));
  const path = isFluxSystem ? parentPath(folder) : folder;
  const inputs = [...inputsOf(scan, folder)];
  const units = inputs.flatMap((input) => kustomizationsIn(scan, input));
  if (path === "" || units.length === 0) return [];
  const patches = inputs.flatMap((input) => {
    const links = linksOf(scan, input);
    return links ? [links.file, ...links.patches] : [];
  });
  const isPatchedIn = patches.some((patch) =>
    [...scan.text(patch).matchAll(PATCHED_PATH)].some(
      ([, written = ""]) => written.includes("/") && written.replace(/^\.?\/|\/$/g, "") === path,
    ),
  );
  return isPatchedIn || units.some((unit) => mayName(pathOf(unit), path)) ? [{ path, file }] : [];
}

function entriesIn(scan: Scan, file: string): Entry[] {
  const text = scan.text(file);
  if (text.includes("sync:") && INSTANCE_VALUES.test(text))
    return entriesOfInstance(scan, file, unlessBroken(() => readFields(scan.tree, file))?.instance);
  const mayHold = mentionsFluxUnits(text) && (KUSTOMIZATION_API.test(text) || text.includes("sync:"));
  const manifests = mayHold ? scan.parsed(file).manifests : [];
  // `flux bootstrap` fills this file in; a template repository leaves it empty.
  if (manifests.length === 0 && BOOTSTRAP_FILE.test(file)) return [{ path: parentPath(parentPath(file)), file }];
  return manifests.flatMap(({ object }) => entriesNamedBy(scan, file, object));
}

/** The folders that `flux bootstrap` or a FluxInstance names, and those with a Kustomization that applies itself. */
export const entriesOf = byIdentity((scan: Scan): Entry[] => {
  const named = scan.files.flatMap((file) => entriesIn(scan, file));
  const hasFlux = scan.files.some((file) => mentionsFluxUnits(scan.text(file)));
  const overlays = (hasFlux ? scan.files : [])
    .filter((file) => KUSTOMIZATION_FILES.includes(baseName(file)))
    .flatMap((file) => entriesOfOverlay(scan, file));
  // A sync object that overlays build on is a base, and so is a folder that they include.
  const shared = new Set(
    overlays.flatMap(({ path, file = "" }) =>
      [...inputsOf(scan, parentPath(file))].filter((input) => !isBelow(path, input)),
    ),
  );
  const isBase = ({ path, file = "", sync }: Entry) =>
    shared.has(path) ||
    (!sync && shared.has(file) && !overlays.some((overlay) => overlay.path === path && overlay.file !== file));
  return [...named, ...overlays].filter((entry) => !isBase(entry));
});
