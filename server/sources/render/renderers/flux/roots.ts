import { DEFAULT_NAMESPACE } from "@/lib/controllers/flux/kinds";
import { sourceRefOf } from "@/lib/controllers/flux/spec";
import type { RootConfig } from "@/lib/model/config";
import { fieldsAt, textAt } from "@/lib/model/kube";
import { refOf } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { childPath, isBelow } from "@/server/base/files/tree";
import type { Fetcher } from "@/server/sources/render/fetch/fetcher";
import { attempt, joinContents, type Contents } from "@/server/sources/render/model/contents";
import { inputsOf } from "@/server/sources/render/parse/links";
import { isOthersSample } from "@/server/sources/render/parse/samples";
import type { Scan } from "@/server/sources/render/parse/scan";
import type { RenderContext } from "../controller";
import { BOOTSTRAP_FILE, entriesOf, isKustomization, KUSTOMIZATION_API, mayName, pathOf, type Entry } from "./entries";
import { buildFolder } from "./folder-build";
import { withoutIgnored } from "./source-ignore";

const CLUSTER_FOLDER = /^(?:[^/]+\/)*?clusters\/[^/]+(?=\/)/;

/** A folder that nothing names as an entry can still be one: its own files, or its `flux-system`, hold Kustomizations. */
function looksLikeEntry(scan: Scan, folder: string): boolean {
  const { tree } = scan;
  const files = [folder, childPath(folder, DEFAULT_NAMESPACE)].flatMap((one) =>
    tree.list(one).map(([name]) => childPath(one, name)),
  );
  const holdsUnits = (file: string) => /\.ya?ml$/.test(file) && KUSTOMIZATION_API.test(scan.text(file));
  return (
    !tree.typeOf(childPath(folder, "Chart.yaml")) && files.some((file) => BOOTSTRAP_FILE.test(file) || holdsUnits(file))
  );
}

/** Terraform and the Flux Operator leave no trace of the entry in Git, but by custom it is `clusters/NAME`. */
function customaryEntries(scan: Scan, files: readonly string[]): string[] {
  const holders = files.filter((file) => KUSTOMIZATION_API.test(scan.text(file)));
  const paths = [...new Set(holders.flatMap((file) => CLUSTER_FOLDER.exec(file)?.[0] ?? []))];
  if (!paths.every((path) => looksLikeEntry(scan, path))) return [];
  const included = new Set(paths.flatMap((path) => [...inputsOf(scan, path)].filter((input) => !isBelow(path, input))));
  return paths.filter((path) => ![...included].some((input) => isBelow(path, input)));
}

/** The entries below a folder. The file that names one may lie outside it. */
export function findFluxRoots(scan: Scan, files: readonly string[], folder: string): string[] {
  const given = new Set(files);
  const counts = ({ path, file = "" }: Entry) =>
    isBelow(folder, path) && (given.has(file) || (!isBelow(folder, file) && !isOthersSample(file, [])));
  const named = entriesOf(scan).filter(counts);
  const paths = [...new Set(named.length > 0 ? named.map(({ path }) => path) : customaryEntries(scan, files))];
  return paths.filter(
    (path) => isBelow(folder, path) && !paths.some((other) => other !== path && isBelow(other, path)),
  );
}

/** What `flux bootstrap` or the Flux Operator makes, which Git need not hold. */
function assumedRoot(fetcher: Fetcher, { path, sync, namespace = DEFAULT_NAMESPACE }: Entry): Manifest[] {
  const [name = namespace, kind = "GitRepository", url = "", revision] = ["name", "kind", "url", "ref"].map((field) =>
    textAt(sync, field),
  );
  const metadata = { name, namespace };
  const spec = { interval: "10m", path: `./${path}`, prune: true, sourceRef: { kind, name } };
  const root = { object: { apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata, spec } };
  if (kind !== "GitRepository" || !fetcher.isCheckedOut({ url, revision })) return [root];
  const source = { apiVersion: "source.toolkit.fluxcd.io/v1", kind, metadata, spec: { url, ref: { name: revision } } };
  return [root, { object: source }];
}

/** Gives only the first Kustomization and its source. All else in the folder is what that Kustomization applies. */
export async function readFluxRoot(
  context: RenderContext,
  scan: Scan,
  { path }: RootConfig,
): Promise<Contents | undefined> {
  const entries = entriesOf(scan).filter((one) => one.path === path);
  const entry = entries.find(({ sync }) => sync) ?? entries[0];
  if (!entry && !looksLikeEntry(scan, path)) return undefined;
  const tree = withoutIgnored(context.fetcher.working?.tree ?? scan.tree);
  const built = await attempt({ type: "path", name: path }, () => buildFolder(context, tree, path, {}));
  const units = built.manifests.filter(({ object }) => isKustomization(object));
  const root =
    units.find(({ object }) => pathOf(object) === path) ??
    (entry && units.find(({ object }) => mayName(pathOf(object), path)));
  if (root) {
    const source = sourceRefOf(root.object, refOf(root.object));
    const isSource = ({ object }: Manifest) => object.kind === source?.kind && object.metadata.name === source.name;
    const spec = { ...fieldsAt(root.object, "spec"), path: `./${path}` };
    const filled = pathOf(root.object) === path ? root : { ...root, object: { ...root.object, spec } };
    return joinContents([{ manifests: [filled, ...built.manifests.filter(isSource)] }]);
  }
  // A folder that also holds what its Kustomizations apply is only a place to look in.
  if (!entry && units.some(({ object }) => isBelow(path, pathOf(object) ?? ""))) return undefined;
  return joinContents([{ manifests: assumedRoot(context.fetcher, entry ?? { path }) }]);
}
