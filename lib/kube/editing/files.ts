/* Edits that add, move or remove whole files, and keep the kustomizations that list them right. */
import { isNode } from "yaml";
import { groupBy } from "@/lib/base/collections";
import { textAt, textsAt } from "@/lib/model/kube";
import type { EditedTree, EditTarget } from "./edited-tree";
import { lineEnd, lineStart, parseDocuments, withLineEndsOf, yamlLike } from "./text/yaml-file";
import { Unpatchable } from "./unpatchable";

const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** A path's folder, with its final slash. That of a file at the root is empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** The nearest kustomization that lists a file. */
function listingOf(tree: EditedTree, file: string) {
  for (let folder = folderOf(file); ; folder = folderOf(folder.slice(0, -1))) {
    for (const name of KUSTOMIZATION_NAMES) {
      const text = tree.text(folder + name) ?? "";
      const entries = textsAt(tree.objectsIn(text)[0]?.value, "resources");
      const index = entries.findIndex((entry) => folder + entry.replace(/^\.\//, "") === file);
      if (index >= 0) return { file: folder + name, text, entries, index };
    }
    if (folder === "") return undefined;
  }
}

export function addFileBeside(tree: EditedTree, target: EditTarget, stem: string, objects: object[]): void {
  const { file, text } = tree.locate(target);
  const path = tree.freePath(folderOf(file) + stem, ".yaml");
  tree.write(path, withLineEndsOf(text, objects.map((object) => yamlLike(text, object)).join("---\n")));
  const listing = listingOf(tree, file);
  if (!listing) return;
  const entry = folderOf(listing.entries[listing.index] ?? "") + path.slice(folderOf(path).length);
  tree.append({ source: { file: listing.file } }, ["resources"], entry);
}

function removeFile(tree: EditedTree, file: string): void {
  const listing = listingOf(tree, file);
  tree.write(file, null);
  if (!listing) return;
  const { text, index, entries } = listing;
  const node = parseDocuments(text)[0]?.getIn(["resources", index], true);
  const [start, end] = (isNode(node) && node.range) || [0, 0];
  const rest = text.slice(0, lineStart(text, start)) + text.slice(lineEnd(text, end));
  if (entries.length === 1 || textsAt(tree.objectsIn(rest)[0]?.value, "resources").length !== entries.length - 1)
    throw new Unpatchable(`${file} cannot be taken out of ${listing.file}.`);
  tree.write(listing.file, rest);
}

/** Takes the objects out of their files, comments and all, and puts them in files of the same names in `folder`. */
export function moveObjects(tree: EditedTree, targets: EditTarget[], folder: string): void {
  const located = targets.map((target) => ({ ...tree.locate(target), ref: target.ref }));
  const names: string[] = [];
  for (const [file, objects] of groupBy(located, (object) => object.file)) {
    const [{ text }] = objects;
    if (objects.some(({ path }) => path.length > 0))
      throw new Unpatchable(`The objects to move are in a List, in ${file}.`);
    const [, stem, ending] = /([^/]*?)(\.\w+)?$/.exec(file) ?? [];
    const path = tree.freePath(`${folder}/${stem}`, ending);
    names.push(path.slice(folder.length + 1));
    const pieces = tree.objectsIn(text).map(({ end }, index, all) => ({
      moves: objects.some((object) => object.end === end),
      text: text.slice(all[index - 1]?.end ?? 0, index === all.length - 1 ? text.length : end),
    }));
    const joined = (moves: boolean) => pieces.flatMap((piece) => (piece.moves === moves ? [piece.text] : [])).join("");
    const opening = (part: string) => (text.startsWith("---") ? part : part.replace(/^---\r?\n/, ""));
    tree.write(path, opening(joined(true)));
    if (joined(false) === "") removeFile(tree, file);
    else tree.write(file, opening(joined(false)));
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
  if (namespace) tree.write(`${folder}/kustomization.yaml`, yamlLike(located[0]?.text ?? "", kustomization));
}
