/* Edits that add, move or remove whole files, and keep the kustomizations that list them right. */
import { isNode } from "yaml";
import { groupBy } from "@/lib/base/collections";
import { textAt, textsAt } from "@/lib/model/kube";
import type { Draft, Target } from "./edited-tree";
import { lineEnd, lineStart, parseDocuments, withLineEndsOf, yamlLike } from "./text/yaml-file";
import { Unpatchable } from "./unpatchable";

const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** With its final slash. That of a file at the root is empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** The nearest kustomization that lists a file. */
function listingOf(draft: Draft, file: string) {
  for (let folder = folderOf(file); ; folder = folderOf(folder.slice(0, -1))) {
    for (const name of KUSTOMIZATION_NAMES) {
      const text = draft.text(folder + name) ?? "";
      const entries = textsAt(draft.objectsIn(text)[0]?.value, "resources");
      const index = entries.findIndex((entry) => folder + entry.replace(/^\.\//, "") === file);
      if (index >= 0) return { file: folder + name, text, entries, index };
    }
    if (folder === "") return undefined;
  }
}

export function addFileBeside(draft: Draft, target: Target, stem: string, objects: object[]): void {
  const { file, text } = draft.locate(target);
  const path = draft.freePath(folderOf(file) + stem, ".yaml");
  draft.write(path, withLineEndsOf(text, objects.map((object) => yamlLike(text, object)).join("---\n")));
  const listing = listingOf(draft, file);
  if (!listing) return;
  const entry = folderOf(listing.entries[listing.index] ?? "") + path.slice(folderOf(path).length);
  draft.append({ source: { file: listing.file } }, ["resources"], entry);
}

function removeFile(draft: Draft, file: string): void {
  const listing = listingOf(draft, file);
  draft.write(file, null);
  if (!listing) return;
  const { text, index, entries } = listing;
  const node = parseDocuments(text)[0]?.getIn(["resources", index], true);
  const [start, end] = (isNode(node) && node.range) || [0, 0];
  const rest = text.slice(0, lineStart(text, start)) + text.slice(lineEnd(text, end));
  if (entries.length === 1 || textsAt(draft.objectsIn(rest)[0]?.value, "resources").length !== entries.length - 1)
    throw new Unpatchable(`${file} cannot be taken out of ${listing.file}.`);
  draft.write(listing.file, rest);
}

/** Takes the objects out of their files, comments and all, and puts them in files of the same names in `folder`. */
export function moveObjects(draft: Draft, targets: Target[], folder: string): void {
  const located = targets.map((target) => ({ ...draft.locate(target), ref: target.ref }));
  const names: string[] = [];
  for (const [file, objects] of groupBy(located, (object) => object.file)) {
    const [{ text }] = objects;
    if (objects.some(({ path }) => path.length > 0))
      throw new Unpatchable(`The objects to move are in a List, in ${file}.`);
    const [, stem, ending] = /([^/]*?)(\.\w+)?$/.exec(file) ?? [];
    const path = draft.freePath(`${folder}/${stem}`, ending);
    names.push(path.slice(folder.length + 1));
    const pieces = draft.objectsIn(text).map(({ end }, index, all) => ({
      moves: objects.some((object) => object.end === end),
      text: text.slice(all[index - 1]?.end ?? 0, index === all.length - 1 ? text.length : end),
    }));
    const joined = (moves: boolean) => pieces.flatMap((piece) => (piece.moves === moves ? [piece.text] : [])).join("");
    const opening = (part: string) => (text.startsWith("---") ? part : part.replace(/^---\r?\n/, ""));
    draft.write(path, opening(joined(true)));
    if (joined(false) === "") removeFile(draft, file);
    else draft.write(file, opening(joined(false)));
  }
  // A namespace that the old kustomization filled in must come along.
  const namespace = located.find(({ ref, value }) => ref?.namespace !== textAt(value, "metadata", "namespace"))?.ref
    ?.namespace;
  const kustomization = {
    apiVersion: "kustomize.config.k8s.io/v1beta1",
    kind: "Kustomization",
    namespace,
    resources: names,
  };
  if (namespace) draft.write(`${folder}/kustomization.yaml`, yamlLike(located[0]?.text ?? "", kustomization));
}
