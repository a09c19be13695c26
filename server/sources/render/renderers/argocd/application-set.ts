import { generateApplications } from "@/lib/controllers/argocd/applicationset/generate";
import type { GeneratorInputs } from "@/lib/controllers/argocd/applicationset/generators";
import type { Repository } from "@/lib/controllers/argocd/applicationset/git-generator";
import { TemplateError } from "@/lib/controllers/go-template/template-error";
import { manifestsOf } from "@/lib/kube/manifests";
import { KIND } from "@/lib/model/kinds";
import { textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { clusterOf } from "@/lib/model/ref";
import type { Manifest, UnreadPart } from "@/lib/model/rendering";
import { childPath, type Tree } from "@/server/base/files/tree";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken } from "@/server/base/source-errors";
import { staleParts } from "@/server/sources/render/fetch/fetcher";
import { joinContents, unreadPart } from "@/server/sources/render/model/contents";
import type { UnitContents, UnitInput } from "../controller";
import { usesNewFileGlobbing } from "./file-globbing";

/** Argo CD does not look into hidden folders. */
function foldersBelow(tree: Tree, folder: string): string[] {
  return tree
    .list(folder)
    .filter(([name, type]) => type === "folder" && !name.startsWith("."))
    .flatMap(([name]) => [childPath(folder, name), ...foldersBelow(tree, childPath(folder, name))]);
}

function repositoryOf(tree: Tree, unit: UnitInput): Repository {
  return {
    folders: (below) => foldersBelow(tree, below),
    files: (below) => tree.filesBelow(below),
    text: (file) => tree.text(file) ?? "",
    usesNewGlobbing: () => usesNewFileGlobbing(unit),
  };
}

function generatedInCluster({ context, ref }: UnitInput): Manifest[] {
  return context.live
    .ofKind(KIND.application)
    .filter((application) => application.ref.namespace === ref.namespace && application.ref.cluster === ref.cluster)
    .map(({ manifest }) => manifest)
    .filter(({ object }) =>
      object.metadata.ownerReferences?.some(({ kind, name }) => kind === ref.kind && name === ref.name),
    );
}

function hasRefusedName(application: Fields, set: KubeObject): boolean {
  const name = textAt(application, "metadata", "name") ?? "";
  // A gap may be a label that a cluster has, and that Wavegate was not given.
  if (/<no value>|\{\{|^-|-$/.test(name) && JSON.stringify(set.spec).includes('"clusters":')) return false;
  return name.length > 253 || name.split(".").some((label) => /[^a-z\d-]|^-|-$|^$/.test(label));
}

/** The Applications of a set: those that its cluster has, or else those that its generators give. */
export async function renderApplicationSet(unit: UnitInput): Promise<UnitContents> {
  const { context, ref, manifest, live } = unit;
  const source = manifest.source && { ...manifest.source, generated: true };
  const destination = { cluster: clusterOf(ref), namespace: ref.namespace };
  const running = generatedInCluster(unit);
  if (running.length > 0 || (live && !context.fetcher.working))
    return { ...joinContents([{ manifests: running.map(({ object }) => ({ object, source })) }]), destination };

  const unread = new Map<string, UnreadPart>();
  const inputs: GeneratorInputs = {
    clusters: context.clusters,
    skip: (name, reason, hint) => unread.set(name, { type: "generator", name, reason, hint, source: manifest.source }),
    async repository(url, revision, probe) {
      const name = withoutCredentials(url);
      try {
        const tree = await context.fetcher.git({ url, revision, probe });
        for (const part of staleParts(tree, "generator")) unread.set(name, part);
        return repositoryOf(tree, unit);
      } catch (error) {
        unread.set(name, unreadPart(error, { type: "generator", name, source: manifest.source }));
        return undefined;
      }
    },
  };
  try {
    const applications = await generateApplications(manifest.object, ref.namespace, inputs);
    const refused = new Set(unread.size > 0 ? [] : applications.filter((one) => hasRefusedName(one, manifest.object)));
    const failures = [...refused].map((one) => ({
      message: `The API server refuses the Application ${textAt(one, "metadata", "name")}: a name takes up to 253 lower-case letters, digits, dashes and dots, and starts and ends with a letter or digit.`,
      source: manifest.source,
    }));
    const created = manifestsOf(
      applications.filter((one) => !refused.has(one)),
      source,
    );
    return { ...joinContents([created, { failures, unread: [...unread.values()] }]), destination };
  } catch (error) {
    throw error instanceof TemplateError ? new Broken(`${error.message}.`) : error;
  }
}
