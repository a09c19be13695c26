import { instanceSpecOf } from "@/lib/flux/installation";
import { DEFAULT_NAMESPACE } from "@/lib/flux/kinds";
import { sourceRefOf } from "@/lib/flux/spec";
import type { RootConfig } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf, refOf } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { attempt, joinContents, unlessBroken, type Contents } from "../contents";
import type { Scan } from "../roots/scan";
import type { Session } from "../session";
import { childPath, isBelow, parentPath, pathInside, type Tree } from "../sources/tree";
import { readFields } from "../tools/read-fields";
import { buildFolder } from "./folder-build";
import { withoutIgnored } from "./source-ignore";
import { baseOf, specPath } from "./spec-path";

const UNIT_API = /(kustomize|helm)\.toolkit\.fluxcd\.io\/v\d|fluxcd\.controlplane\.io\/v\d/;
const KUSTOMIZATION_API = /^["']?apiVersion["']?: *["']?kustomize\.toolkit\.fluxcd\.io\//m;
/** The values of the chart that makes a FluxInstance, in a file of their own. */
const INSTANCE_VALUES = /^instance:/m;
const CLUSTER_FOLDER = /^(?:[^/]+\/)*?clusters\/[^/]+(?=\/)/;
const BOOTSTRAP_FILE = /(^|\/)gotk-sync\.ya?ml$/;

export function mentionsFluxUnits(text: string): boolean {
  return text.includes("fluxcd.") && UNIT_API.test(text);
}

/** A folder that Flux starts from. */
interface Entry {
  path: string;
  /** The Flux Operator lets a user name the first Kustomization and its source, and choose that source's kind. */
  name?: string;
  namespace?: string;
  sourceKind?: string;
}

const pathOf = (written: string | undefined) => unlessBroken(() => specPath(written));
const textOf = (tree: Tree, file: string) => unlessBroken(() => tree.text(file)) ?? "";
const isKustomization = (object: KubeObject) => kindKeyOf(object) === KIND.kustomization;

function entryOfSync(tree: Tree, file: string, instance: unknown, namespace?: string): Entry | undefined {
  const [written, name, sourceKind] = ["path", "name", "kind"].map((field) => textAt(instance, "sync", field));
  const base = written === undefined ? undefined : baseOf(tree, file, written);
  return base === undefined ? undefined : { path: pathInside(base, specPath(written)), name, namespace, sourceKind };
}

function entryNamedBy(tree: Tree, file: string, object: KubeObject): Entry | undefined {
  if (!isKustomization(object)) return entryOfSync(tree, file, instanceSpecOf(object), object.metadata.namespace);
  const path = pathOf(textAt(object, "spec", "path"));
  if (path === undefined || unlessBroken(() => tree.typeOf(path)) !== "folder") return undefined;
  const appliesItself =
    path !== "" && isBelow(path, file) && textAt(object, "spec", "sourceRef", "kind") === "GitRepository";
  return BOOTSTRAP_FILE.test(file) || appliesItself ? { path } : undefined;
}

function entriesIn(scan: Scan, file: string): Entry[] {
  const { tree } = scan;
  const text = scan.text(file);
  if (text.includes("sync:") && INSTANCE_VALUES.test(text)) {
    const entry = entryOfSync(tree, file, unlessBroken(() => readFields(tree, file))?.instance);
    return entry ? [entry] : [];
  }
  const mayName = mentionsFluxUnits(text) && (KUSTOMIZATION_API.test(text) || text.includes("sync:"));
  const manifests = mayName ? scan.parsed(file).manifests : [];
  // `flux bootstrap` fills this file in; a template repository leaves it empty.
  if (manifests.length === 0 && BOOTSTRAP_FILE.test(file)) return [{ path: parentPath(parentPath(file)) }];
  return manifests.flatMap(({ object }) => entryNamedBy(tree, file, object) ?? []);
}

/** Terraform and the Flux Operator leave no trace of the entry in Git, but by custom it is `clusters/NAME`. */
function customaryEntries(tree: Tree, files: readonly string[]): Entry[] {
  const holders = files.filter((file) => KUSTOMIZATION_API.test(textOf(tree, file)));
  const paths = [...new Set(holders.flatMap((file) => CLUSTER_FOLDER.exec(file)?.[0] ?? []))];
  return paths.every((path) => looksLikeEntry(tree, path)) ? paths.map((path) => ({ path })) : [];
}

const found = new WeakMap<Tree, Entry[]>();

/** The folders that `flux bootstrap` or a FluxInstance names, and those with a Kustomization that applies itself. */
export function findFluxRoots(scan: Scan, files: readonly string[]): string[] {
  const { tree } = scan;
  const named = files.flatMap((file) => entriesIn(scan, file));
  found.set(tree, [...(found.get(tree) ?? []), ...named]);
  const entries = named.length > 0 ? named : customaryEntries(tree, files);
  const paths = [...new Set(entries.map(({ path }) => path))];
  return paths.filter((path) => !paths.some((other) => other !== path && isBelow(other, path)));
}

/** The Kustomization that `flux bootstrap` or the Flux Operator makes, which Git need not hold. */
function assumedRoot(entry: Entry): Manifest {
  const { path, namespace = DEFAULT_NAMESPACE, name = namespace, sourceKind: kind = "GitRepository" } = entry;
  const spec = { interval: "10m", path: `./${path}`, prune: true, sourceRef: { kind, name } };
  const apiVersion = "kustomize.toolkit.fluxcd.io/v1";
  return { object: { apiVersion, kind: "Kustomization", metadata: { name, namespace }, spec } };
}

/** A folder that nothing names as an entry can still be one: its own files, or its `flux-system`, hold Kustomizations. */
function looksLikeEntry(tree: Tree, folder: string): boolean {
  const files = [folder, childPath(folder, DEFAULT_NAMESPACE)].flatMap((one) =>
    tree.list(one).map(([name]) => childPath(one, name)),
  );
  const holdsUnits = (file: string) => /\.ya?ml$/.test(file) && KUSTOMIZATION_API.test(textOf(tree, file));
  return (
    !tree.typeOf(childPath(folder, "Chart.yaml")) && files.some((file) => BOOTSTRAP_FILE.test(file) || holdsUnits(file))
  );
}

/** Gives only the first Kustomization and its source. All else in the folder is what that Kustomization applies. */
export async function readFluxRoot(session: Session, tree: Tree, { path }: RootConfig): Promise<Contents | undefined> {
  const entry = found.get(tree)?.find((one) => one.path === path);
  if (!entry && !looksLikeEntry(tree, path)) return undefined;
  const built = await attempt({ type: "path", name: path }, () => buildFolder(session, withoutIgnored(tree), path, {}));
  const units = built.manifests.filter(({ object }) => isKustomization(object));
  const folderOf = ({ object }: Manifest) => pathOf(textAt(object, "spec", "path")) ?? "";
  const root = units.find((unit) => folderOf(unit) === path);
  if (root) {
    const source = sourceRefOf(root.object, refOf(root.object));
    const isSource = ({ object }: Manifest) => object.kind === source?.kind && object.metadata.name === source.name;
    return joinContents([{ manifests: [root, ...built.manifests.filter(isSource)] }]);
  }
  // A folder that also holds what its Kustomizations apply is only a place to look in.
  if (!entry && units.some((unit) => isBelow(path, folderOf(unit)))) return undefined;
  return joinContents([{ manifests: [assumedRoot(entry ?? { path })] }]);
}
