import { DEFAULT_NAMESPACE } from "@/lib/controllers/flux/kinds";
import { dataInputsOf, destinationOf, sourceRefOf } from "@/lib/controllers/flux/spec";
import { holdsVariable } from "@/lib/controllers/flux/substitute";
import { textAt } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import { withoutCredentials } from "@/server/base/network/git-url";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { staleParts } from "@/server/sources/render/fetch/fetcher";
import { refuseAbsentSubmodule } from "@/server/sources/render/fetch/submodules";
import { attempt, joinContents, type PartName } from "@/server/sources/render/model/contents";
import { missingPath } from "@/server/sources/render/model/missing-path";
import type { UnitContents, UnitInput, UnitRenderer } from "../controller";
import { buildFolder } from "./folder-build";
import { objectAt } from "./lookup";
import { certainlyLacks, isSourceKnown, openSource, type OpenedSource } from "./open-source";
import { postBuild } from "./post-build";
import { clampedPath } from "./spec-path";

/**
 * A unit's source, or a ConfigMap or Secret that it reads, may be in a unit that is not rendered yet. One that lacks only
 * the latter goes first, since it can be built without, and may hold the sources of others.
 */
export function delayForInputs(unit: UnitInput): number {
  const source = sourceRefOf(unit.manifest.object, unit.ref);
  if (source && !isSourceKnown(unit, source)) return 2;
  return dataInputsOf(unit.manifest.object, unit.ref).some(({ ref }) => !objectAt(unit, ref)) ? 1 : 0;
}

function partFor(unit: UnitInput, source: Ref): PartName {
  const { object } = unit.manifest;
  const url = textAt(objectAt(unit, source), "spec", "url");
  const path = textAt(object, "spec", "path")?.replace(/^[./]+/, "");
  // The name is written as kustomize writes a remote folder. The catalog tells a folder of CRDs by its path.
  const name = url ? [withoutCredentials(url), path].filter(Boolean).join("//") : source.name;
  const namespace = textAt(object, "spec", "targetNamespace");
  return { type: source.kind === "OCIRepository" ? "oci" : "git", name, namespace, source: unit.manifest.source };
}

async function render(unit: UnitInput): Promise<UnitContents> {
  const { context, ref, manifest, live } = unit;
  const source = sourceRefOf(manifest.object, ref);
  if (!source) throw new Broken("It has no sourceRef with a kind and a name.", manifest.source);
  const part = partFor(unit, source);
  let opened: OpenedSource | undefined;
  const contents = await attempt(part, async () => {
    const written = textAt(manifest.object, "spec", "path");
    if (holdsVariable(written)) throw new Unavailable(`Its path, ${written}, holds a variable that cannot be read.`);
    const path = clampedPath(written);
    const pinned = /(?:sha1:|\/)([\da-f]{40})$/.exec(textAt(live, "status", "lastAttemptedRevision") ?? "")?.[1];
    const { tree } = (opened = await openSource(unit, source, { path, pinned }));
    refuseAbsentSubmodule(tree, path);
    if (tree.typeOf(path) !== "folder")
      throw missingPath(
        `Its path, ${written}, is no folder in its source.${context.fetcher.whyAbsent(tree, path)}`,
        path,
        certainlyLacks(unit, source, path),
        "Correct the source's path.",
      );
    const built = await buildFolder(context, tree, path, manifest.object.spec);
    return joinContents([postBuild(unit, built), { unread: staleParts(tree, part.type) }]);
  });
  const cluster = destinationOf(manifest.object, ref, context.clusters);
  const { revision, repository } = opened?.tree.origin ?? {};
  const url = repository ?? (await context.fetcher.working?.state)?.url;
  const origin = revision ? { url, isWorkingFolder: !repository || undefined } : undefined;
  const assumptions = opened?.assumption === undefined ? [] : [opened.assumption];
  return { ...contents, assumptions, destination: { cluster }, revision, origin, newerRevision: opened?.newerRevision };
}

export const kustomizationRenderer: UnitRenderer = {
  defaultNamespace: DEFAULT_NAMESPACE,
  render,
  delay: delayForInputs,
};
