import { byIdentity } from "@/lib/base/collections";
import { DEFAULT_NAMESPACE, FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { sourceRefFrom, sourceRefOf } from "@/lib/controllers/flux/spec";
import { holdsVariable } from "@/lib/controllers/flux/substitute";
import { KIND } from "@/lib/model/kinds";
import { flagAt, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { describeRef, refKey, type Ref } from "@/lib/model/ref";
import { memoryStorage } from "@/server/base/files/storage";
import { Tree } from "@/server/base/files/tree";
import { Memo } from "@/server/base/memo";
import { cloneIdentity, withoutLastSlashes } from "@/server/base/network/git-url";
import { Broken, Unavailable, unlessBroken } from "@/server/base/source-errors";
import { git } from "@/server/sources/git/git";
import { readCommit } from "@/server/sources/git/read-commit";
import type { OciSelection } from "@/server/sources/render/fetch/oci-registry";
import type { UnitInput } from "../controller";
import { BOOTSTRAP_FILE } from "./entries";
import { generateArtifact } from "./generated-artifact";
import { objectAt } from "./lookup";
import { withoutIgnored } from "./source-ignore";
import { baseOf, clampedPath } from "./spec-path";

export interface OpenedSource {
  tree: Tree;
  newerRevision?: string;
  /** Why the working folder was read for it, if that is a guess. */
  assumption?: string;
}

interface Wanted {
  /** The path that the unit reads. */
  path: string;
  /** The commit that the cluster last tried. */
  pinned?: string;
  depth?: number;
  /** The sources that were opened on the way, since each may be made of many others. */
  opened?: Map<string, Promise<OpenedSource>>;
}

const DEEPEST_SOURCE = 8;

/** For each tree, what is left of it under each set of ignore rules. */
const filteredTrees = byIdentity<Tree, Memo>(() => new Memo());

/** The revision that a GitRepository or an OCIRepository follows. The fields are in their order of precedence. */
export function revisionOf({ spec }: KubeObject): string | undefined {
  const fields = ["commit", "digest", "name", "semver", "tag", "branch"];
  return fields
    .map((field) => textAt(spec, "ref", field))
    .find(Boolean)
    ?.replace(/^refs\/heads\//, "");
}

/** How an OCIRepository picks its tag and its layer, if it says. */
export function selectionOf({ spec }: KubeObject): OciSelection | undefined {
  const tagFilter = textAt(spec, "ref", "semver") ? (textAt(spec, "ref", "semverFilter") ?? "") : undefined;
  const mediaType = textAt(spec, "layerSelector", "mediaType");
  return tagFilter !== undefined || mediaType ? { tagFilter, mediaType } : undefined;
}

/** What source-controller packs of a source's files. */
function packed(tree: Tree, source: KubeObject): Tree {
  const ignore = textAt(source, "spec", "ignore") ?? "";
  const recurses = flagAt(source, "spec", "recurseSubmodules");
  return filteredTrees(tree).get(`${recurses} ${ignore}`, () => withoutIgnored(tree, ignore, recurses));
}

function rootSourceOf(unit: UnitInput): Ref | undefined {
  const [root] = unit.objectsOf(KIND.kustomization);
  return root && sourceRefOf(root.manifest.object, root.ref);
}

/** `flux bootstrap` and the Flux Operator make the first source, so Git need not hold it. */
function isBootstrapped(unit: UnitInput, ref: Ref): boolean {
  const root = rootSourceOf(unit);
  return (
    ref.kind !== "ExternalArtifact" && (ref.name === DEFAULT_NAMESPACE || (!!root && refKey(root) === refKey(ref)))
  );
}

/** Whether every unit that reads a source names a folder of the working tree, and one of them more than its top. */
function fitsWorkingFolder(unit: UnitInput, ref: Ref, tree: Tree): boolean {
  const paths = [...unit.objectsOf(KIND.kustomization), ...unit.objectsOf(KIND.helmRelease)]
    .filter((reader) => refKey(sourceRefOf(reader.manifest.object, reader.ref) ?? reader.ref) === refKey(ref))
    .map(
      ({ manifest: { object } }) =>
        textAt(object, "spec", "path") ?? textAt(object, "spec", "chart", "spec", "chart") ?? "",
    )
    .filter((written) => /\w/.test(written) && !holdsVariable(written));
  return (
    paths.length > 0 && paths.every((written) => unlessBroken(() => tree.typeOf(clampedPath(written))) === "folder")
  );
}

const takenForThisRepository = (ref: Ref, why: string) =>
  `${describeRef(ref)} in ${ref.namespace} is taken to be this repository: ${why}.`;

/** What the root's source holds of the working folder, as the paths of its Kustomizations show. */
function bootstrappedPart(unit: UnitInput, ref: Ref, { path }: Wanted): Tree | undefined {
  const { fetcher, memo } = unit.context;
  const tree = fetcher.guessable?.tree;
  if (!tree) return undefined;
  const part = (base: string) => memo.get(`flux part ${base}`, () => withoutIgnored(base ? tree.subtree(base) : tree));
  if (!isBootstrapped(unit, ref)) {
    const isUndefined = ["GitRepository", "OCIRepository", "Bucket"].includes(ref.kind) && !objectAt(unit, ref);
    // Beside a root whose source Git defines, a name that nothing defines is more likely a typo.
    const [root] = unit.objectsOf(KIND.kustomization);
    const isBootstrapInGit = root?.manifest.source && BOOTSTRAP_FILE.test(root.manifest.source.file);
    return isUndefined && !unit.live && !isBootstrapInGit && fitsWorkingFolder(unit, ref, tree) ? part("") : undefined;
  }
  if (!unit.manifest.source && path && tree.typeOf(path)) return part("");
  for (const { ref: reader, manifest } of unit.objectsOf(KIND.kustomization)) {
    const { object, source } = manifest;
    const written = textAt(object, "spec", "path") ?? "";
    if (!source || source.repository || !/\w/.test(written)) continue;
    const base =
      refKey(sourceRefOf(object, reader) ?? reader) === refKey(ref) ? baseOf(tree, source.file, written) : undefined;
    if (base !== undefined) return part(base);
  }
  return objectAt(unit, ref) && ref.kind !== "GitRepository" ? undefined : part("");
}

function openInner(unit: UnitInput, ref: Ref, { depth = 0, opened = new Map() }: Wanted): Promise<OpenedSource> {
  const key = `${depth} ${refKey(ref)}`;
  const source = opened.get(key) ?? openSource(unit, ref, { path: "", depth: depth + 1, opened });
  opened.set(key, source);
  return source;
}

function hasStandIn({ context }: UnitInput, url: string): boolean {
  return Object.keys(context.config.repos).some((key) => cloneIdentity(key) === cloneIdentity(url));
}

function generatorOf(unit: UnitInput, ref: Ref) {
  for (const generator of unit.objectsOf(FLUX_KIND.artifactGenerator)) {
    const { spec } = generator.manifest.object;
    const artifact = itemsAt(spec, "artifacts").find(({ name }) => name === ref.name);
    if (artifact && generator.ref.namespace === ref.namespace) return { artifact, spec, ref: generator.ref };
  }
  return undefined;
}

export function isSourceKnown(unit: UnitInput, ref: Ref): boolean {
  if (ref.kind === "ExternalArtifact") return generatorOf(unit, ref) !== undefined;
  return isBootstrapped(unit, ref) || objectAt(unit, ref) !== undefined;
}

/** The working tree stands for what the root follows. Another branch or tag of it is read from the local clone. */
async function otherRevision(unit: UnitInput, source: KubeObject, path: string): Promise<Tree | undefined> {
  const { working } = unit.context.fetcher;
  const revision = revisionOf(source);
  const rootSource = rootSourceOf(unit);
  const followed = rootSource && objectAt(unit, rootSource);
  const own = followed ? [revisionOf(followed)] : ["main", "master", (await working?.state)?.branch];
  if (!working || !revision || own.includes(revision) || unit.context.revision === revision) return undefined;
  const found = await unit.context.memo.get(`flux revision ${revision}`, async () => {
    const options = { cwd: working.root };
    for (const name of /^\w[\w./-]*$/.test(revision) ? [`origin/${revision}`, revision] : []) {
      const commit = await git(["rev-parse", "--verify", "--quiet", `${name}^{commit}`], options).catch(() => "");
      if (!commit) continue;
      const files = await unit.context.cache.get(`flux commit ${commit}`, () => readCommit(commit, options));
      const repository = (await working.state).url ?? revision;
      return new Tree(memoryStorage(files), { repository, revision: commit });
    }
    return null;
  });
  if (found || (path && working.tree.typeOf(path))) return found ?? undefined;
  throw new Unavailable(`It follows ${revision} of this repository, which this clone lacks.`, "Fetch that revision.");
}

/** The root's source is the working folder even where that is a fork, whose remote has another URL. */
function forkOf(unit: UnitInput, ref: Ref, url: string, path: string): Tree | undefined {
  const { fetcher } = unit.context;
  if (unit.live || hasStandIn(unit, url) || !isBootstrapped(unit, ref)) return undefined;
  const holdsPath = path ? fetcher.working?.tree.typeOf(path) : ref.name === DEFAULT_NAMESPACE;
  return holdsPath ? fetcher.guessable?.tree : undefined;
}

async function openGit(unit: UnitInput, ref: Ref, source: KubeObject, wanted: Wanted): Promise<OpenedSource> {
  const { fetcher } = unit.context;
  const url = textAt(source, "spec", "url") ?? "";
  const request = { url, revision: revisionOf(source), pinned: wanted.pinned, probe: wanted.path };
  const opened = forkOf(unit, ref, url, wanted.path) ?? (await fetcher.git(request));
  const tree = (opened === fetcher.working?.tree && (await otherRevision(unit, source, wanted.path))) || opened;
  const filtered = packed(tree, source);

  const newerRevision = await fetcher.newerRevision(request, tree);
  const includes = itemsAt(source, "spec", "include");
  if (includes.length === 0) return { tree: filtered, newerRevision };
  const copies = includes.map((include) => {
    const name = textAt(include, "repository", "name") ?? "";
    const from = withoutLastSlashes(textAt(include, "fromPath")?.replace(/^\.?\/+/, "") ?? "");
    return {
      from: `@${name}/${from ? `${from}/**` : "*"}`,
      to: `${textAt(include, "toPath") ?? name}/`.replace(/^\/+/, ""),
    };
  });
  const open = async (name: string) =>
    name === "." ? filtered : (await openInner(unit, { ...ref, name }, wanted)).tree;
  return { tree: await generateArtifact([{ from: "@./*", to: "" }, ...copies], open), newerRevision };
}

/** Whether a source is known to serve the working folder's files, and to lack `path` among them. */
export function certainlyLacks(unit: UnitInput, ref: Ref, path: string): boolean {
  const { fetcher } = unit.context;
  const source = ref.kind === "GitRepository" ? objectAt(unit, ref) : undefined;
  if (!source || itemsAt(source, "spec", "include").length > 0 || fetcher.working?.tree.typeOf(path)) return false;
  return fetcher.isCheckedOut({ url: textAt(source, "spec", "url") ?? "", revision: revisionOf(source) });
}

/** The files of a source, as source-controller would serve them. Throws Unavailable or Broken. */
export async function openSource(unit: UnitInput, ref: Ref, asked: Wanted): Promise<OpenedSource> {
  const wanted = { opened: new Map(), ...asked };
  const { depth = 0 } = wanted;
  if (depth > DEEPEST_SOURCE) throw new Broken(`${describeRef(ref)} is made from itself.`);
  const generator = ref.kind === "ExternalArtifact" ? generatorOf(unit, ref) : undefined;
  if (generator) {
    const open = async (alias: string) => {
      const entry = itemsAt(generator.spec, "sources").find((source) => source.alias === alias);
      const source = sourceRefFrom(entry, generator.ref);
      if (!source) throw new Broken(`${describeRef(generator.ref)} has no source with the alias ${alias}.`);
      return (await openInner(unit, source, wanted)).tree;
    };
    return { tree: await generateArtifact(itemsAt(generator.artifact, "copy"), open) };
  }

  const source = objectAt(unit, ref);
  const url = textAt(source, "spec", "url") ?? "";
  const isPushed = ref.kind !== "GitRepository" && !hasStandIn(unit, url);
  const own = !source || holdsVariable(url) || isPushed ? bootstrappedPart(unit, ref, wanted) : undefined;
  const why = source ? "the root reads it" : "only a bootstrap can define it";
  if (own) return { tree: own, assumption: takenForThisRepository(ref, why) };
  if (!source)
    throw new Unavailable(
      `Its source, ${describeRef(ref)} in ${ref.namespace}, is not defined in what was read.`,
      "Define that source in Git, or connect to the cluster.",
    );
  if (holdsVariable(url)) throw new Unavailable(`The URL of ${describeRef(ref)} holds a variable that cannot be read.`);
  if (ref.kind === "GitRepository") return openGit(unit, ref, source, wanted);
  if (ref.kind === "OCIRepository") {
    const tree = await unit.context.fetcher.oci({ url, revision: revisionOf(source) }, selectionOf(source));
    return { tree: textAt(source, "spec", "layerSelector", "operation") === "copy" ? tree : packed(tree, source) };
  }
  throw new Unavailable(`Its source is ${describeRef(ref)}, a kind that Wavegate does not read.`);
}
