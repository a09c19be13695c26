import { fullName } from "./names";
import type { Ref } from "./ref";

/** Text that is copied from a page brings its punctuation, and a file its line. */
export function searchWords(query: string): string[] {
  const words = query.toLowerCase().match(/[^\s/"'`,;()…]+/g) ?? [];
  return words.map((word) => word.replace(/(?<=\.[a-z]+):\d+$|[.:]$/, "")).filter(Boolean);
}

export function holdsWords(texts: readonly (string | undefined)[], words: readonly string[]): boolean {
  const text = texts.join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Every way in which a page names the object. */
export const namesOf = (ref: Ref) => (ref.kind === "CustomResourceDefinition" ? `CRD ${fullName(ref)}` : fullName(ref));

export const holdsEveryWord = (ref: Ref, words: readonly string[]) => holdsWords([namesOf(ref)], words);
