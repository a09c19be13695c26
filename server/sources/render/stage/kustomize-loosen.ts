import { isFields, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import { listOf } from "../parse/kustomization";
import { readDocuments } from "../parse/read-fields";
import type { KustomizeStage } from "./kustomize-stage";

/** A patch with a target may match nothing; one without must match. */
function withTargets(patch: unknown, read: (path: string) => string | undefined): unknown[] {
  if (isFields(patch) && patch.target) return [patch];
  const written = typeof patch === "string" ? patch : (textAt(patch, "path") ?? textAt(patch, "patch") ?? "");
  return readDocuments(read(written) ?? written).map((document) => ({
    patch: JSON.stringify(document),
    target: { kind: textAt(document, "kind"), name: textAt(document, "metadata", "name")?.replaceAll(".", "\\.") },
  }));
}

function targetPatches({ kustomizations, stage }: KustomizeStage): void {
  for (const [at, { fields }] of kustomizations) {
    const read = (path: string) => stage.files.get(`${at}/${path}`)?.toString();
    const patches = [
      ...listOf(fields.patchesStrategicMerge),
      ...listOf(fields.patches),
      ...listOf(fields.patchesJson6902),
    ];
    fields.patches = patches.flatMap((patch) => withTargets(patch, read));
    delete fields.patchesStrategicMerge;
    delete fields.patchesJson6902;
  }
}

/** The innermost generator that merges into the missing object now creates it, and the outer ones merge into that. */
function createInsteadOfMerge(kustomizations: Fields[], stderr: string): boolean {
  const generator = kustomizations
    .flatMap((fields) => [...itemsAt(fields, "configMapGenerator"), ...itemsAt(fields, "secretGenerator")])
    .find(
      ({ name, behavior }) =>
        (behavior === "merge" || behavior === "replace") && stderr.includes(`Name:"${String(name)}"`),
    );
  if (generator) Object.assign(generator, { behavior: "create", options: { disableNameSuffixHash: true } });
  return generator !== undefined;
}

/**
 * When a remote part is left out, what refers to it fails the build. This takes away the kind of reference that the
 * error is about, and says whether there was any.
 */
export function loosen(staged: KustomizeStage, stderr: string): boolean {
  const kustomizations = [...staged.kustomizations.values()].map(({ fields }) => fields);
  const before = JSON.stringify(kustomizations);
  const drop = (key: string) => kustomizations.forEach((fields) => (fields[key] = undefined));
  if (stderr.includes("cannot merge or replace")) return createInsteadOfMerge(kustomizations, stderr);
  if (/no matches for|unique target for patch|no resource matches/.test(stderr)) targetPatches(staged);
  else if (stderr.includes("does not match a config with the following GVK")) drop("replicas");
  else if (/nothing selected by|for replacement/.test(stderr)) drop("replacements");
  else if (stderr.includes("cannot be mapped to a field")) drop("vars");
  return JSON.stringify(kustomizations) !== before;
}
