import { groupBy } from "@/lib/base/collections";
import type { Item, TellingWord } from "./graph";

const FROM_UNITS = 6;
const SHARE = 0.8;

/** The words that nearly all of the names start with, such as a release's name. They tell none from another. */
export function sharedStartOf(all: readonly string[]): string {
  const least = Math.max(FROM_UNITS, all.length * SHARE);
  let [names, prefix] = [all, ""];
  for (;;) {
    const byWord = groupBy(names, (name) => /^[^-]+-(?=.*[a-z])/.exec(name.slice(prefix.length))?.[0]);
    const [word, sharing] = [...byWord].find(([key, some]) => key && some.length >= least) ?? [];
    if (!word || !sharing) return prefix;
    prefix += word;
    names = sharing;
  }
}

/** For each name, its first word that no other name reaches by the same words. */
export function tellingWordsOf(names: readonly string[]): Map<string, TellingWord> {
  const wordsOf = (name: string) => name.split(/(?=[-._:])/);
  const distinct = [...new Set(names)];
  const sharers = new Map<string, number>();
  for (const name of distinct) {
    let start = "";
    for (const word of wordsOf(name)) sharers.set((start += word), (sharers.get(start) ?? 0) + 1);
  }
  function tellingWordOf(name: string): TellingWord {
    let [start, length] = ["", 0];
    for (const word of wordsOf(name)) {
      length = word.length;
      if (sharers.get((start += word)) === 1) break;
    }
    return { length, lettersAfter: name.length - start.length };
  }
  return new Map(distinct.map((name) => [name, tellingWordOf(name)]));
}

/** Says what small cards may leave out of a name: the start that nearly all units share, but never its telling word. */
export function withShortNames(items: Item[]): Item[] {
  const prefix = sharedStartOf(items.flatMap(({ opens, name }) => (opens ? name : [])));
  const telling = tellingWordsOf(items.map(({ name }) => name));
  return items.map((item) => ({
    ...item,
    telling: telling.get(item.name),
    short: prefix && item.name.startsWith(prefix) ? item.name.slice(prefix.length) : item.short,
  }));
}
