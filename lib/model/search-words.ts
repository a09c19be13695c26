import type { Ref } from "./ref";

export const searchWords = (query: string): string[] => query.toLowerCase().match(/[^\s/]+/g) ?? [];

export function holdsEveryWord({ kind, namespace = "", name }: Ref, words: readonly string[]): boolean {
  const text = `${kind} ${namespace} ${name}`.toLowerCase();
  return words.every((word) => text.includes(word));
}
