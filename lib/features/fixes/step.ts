import type { Candidate } from "@/lib/controllers/fixes/candidate";
import type { EditedTree } from "@/lib/kube/editing/edited-tree";
import { assertPrintable } from "@/lib/kube/editing/text/patch";

/** A candidate that is known to make a patch, with what that patch touches. */
export interface Step {
  candidate: Candidate;
  /** The tree whose analysis proposed the candidate. The candidate's line numbers count in this tree. */
  basis: EditedTree;
  /** Identifies the edit, whichever finding asks for it. */
  key: string;
  /** The keys of the objects that the step edits, and their files. */
  touches: string[];
  /** The values that the step sets, by their place. */
  settings: ReadonlyMap<string, string>;
}

/** Tries a candidate on a copy of `basis`. Undefined if that changes nothing. Throws Unpatchable. */
export function stepOf(candidate: Candidate, basis: EditedTree): Step | undefined {
  const tree = basis.fork();
  candidate.edit(tree);
  const { files, objects, settings } = tree.edited;
  const changes = [...files].map((file) => ({ file, before: basis.text(file), after: tree.text(file) }));
  if (changes.every(({ before, after }) => before === after)) return undefined;
  assertPrintable(changes);
  const touches = [...objects, ...files];
  return { candidate, basis, key: JSON.stringify([candidate.title, touches]), touches, settings };
}
