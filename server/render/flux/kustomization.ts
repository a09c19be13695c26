import { DEFAULT_NAMESPACE } from "@/lib/flux/kinds";
import { dataInputsOf, destinationOf, sourceRefOf } from "@/lib/flux/spec";
import { holdsVariable } from "@/lib/flux/substitute";
import { textAt } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import { withoutCredentials } from "@/server/git/git-url";
import { attempt, Broken, joinContents, Unavailable, type PartName } from "../contents";
import type { UnitContents, UnitContext, UnitRenderer } from "../dialect";
import { staleParts } from "../sources/sources";
import { pathInside } from "../sources/tree";
import { buildFolder } from "./folder-build";
import { objectAt } from "./lookup";
import { isSourceKnown, openSource, type OpenedSource } from "./open-source";
import { postBuild } from "./post-build";

/** Flux takes a path from the source's root even when it starts with a slash. */
export function specPath(written = ""): string {
  return pathInside("", written.replace(/^\/+/, ""));
}

/** Whether its source, or a ConfigMap or Secret that it reads, may be in a unit that is not rendered yet. */
export function lacksInputs(unit: UnitContext): boolean {
  const source = sourceRefOf(unit.manifest.object, unit.ref);
  if (source && !isSourceKnown(unit, source)) return true;
  return dataInputsOf(unit.manifest.object, unit.ref).some(({ ref }) => !objectAt(unit, ref));
}

function partFor(unit: UnitContext, source: Ref): PartName {
  const { object } = unit.manifest;
  const url = textAt(objectAt(unit, source), "spec", "url");
  const name = url ? withoutCredentials(url) : source.name;
  const namespace = textAt(object, "spec", "targetNamespace");
  return { type: source.kind === "OCIRepository" ? "oci" : "git", name, namespace, source: unit.manifest.source };
}

async function render(unit: UnitContext): Promise<UnitContents> {
  const { session, ref, manifest, live } = unit;
  const source = sourceRefOf(manifest.object, ref);
  if (!source) throw new Broken("It has no sourceRef with a kind and a name.", manifest.source);
  const part = partFor(unit, source);
  let opened: OpenedSource | undefined;
  const contents = await attempt(part, async () => {
    const written = textAt(manifest.object, "spec", "path");
    if (holdsVariable(written)) throw new Unavailable(`Its path, ${written}, holds a variable that cannot be read.`);
    const path = specPath(written);
    const pinned = /(?:sha1:|\/)([\da-f]{40})$/.exec(textAt(live, "status", "lastAttemptedRevision") ?? "")?.[1];
    const { tree } = (opened = await openSource(unit, source, { path, pinned }));
    if (tree.typeOf(path) !== "folder") throw new Unavailable(`Its path, ${written}, is no folder in its source.`);
    const built = await buildFolder(session, tree, path, manifest.object.spec);
    return joinContents([postBuild(unit, built), { unread: staleParts(tree, part.type) }]);
  });
  const cluster = destinationOf(manifest.object, ref, session.clusters);
  const revision = opened?.tree.origin.revision;
  return { ...contents, destination: { cluster }, revision, newerRevision: opened?.newerRevision };
}

export const kustomizationRenderer: UnitRenderer = { defaultNamespace: DEFAULT_NAMESPACE, render, waits: lacksInputs };
