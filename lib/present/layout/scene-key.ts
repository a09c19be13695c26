import { uniqueBy } from "@/lib/base/collections";
import { gateMark, markOf, type Mark } from "@/lib/view/marks";
import { LINK_KINDS, LINK_STYLES } from "./graph";
import type { Link, Scene } from "./scene";

/** A sample, which is a short arrow or a mark, and what it means. */
export interface KeyEntry {
  link?: Link;
  mark?: Mark;
  meaning: string;
}

export const SAMPLE = { width: 30, height: 12 };

const GATE_MEANINGS = {
  holds: "the next wave waits until this one is ready",
  leaks: "the next wave can start too soon",
  unknown: "the next wave may not wait",
};

export function linkEntry(kind: Link["kind"]): KeyEntry {
  const points = [1, SAMPLE.width].map((x) => ({ x, y: SAMPLE.height / 2 }));
  return { link: { from: "", to: "", kind, label: "", points }, meaning: LINK_STYLES[kind].meaning };
}

/** Explains what this picture holds, and nothing else. */
export function keyOf({ links, gates, cards, density }: Scene, { hasWholeNames = false } = {}): KeyEntry[] {
  const kinds = new Set(links.map(({ kind }) => kind));
  const entries: KeyEntry[] = [
    ...LINK_KINDS.filter((kind) => kinds.has(kind)).map(linkEntry),
    ...uniqueBy(gates, ({ gate }) => gate.verdict).map(({ gate }) => ({
      mark: gateMark(gate),
      meaning: GATE_MEANINGS[gate.verdict],
    })),
  ];
  if (cards.some(({ disproved }) => disproved)) entries.push({ meaning: "Struck out: what the controller believes" });
  if (cards.some(({ inferred }) => inferred)) entries.push({ meaning: "Dashed card: in no manifest" });
  const shortened = density.lines < 3 && !hasWholeNames ? cards.find(({ short }) => short) : undefined;
  if (shortened?.short)
    entries.push({ meaning: `“${shortened.name.slice(0, -shortened.short.length)}” is left off the names` });
  if (density.lines > 1) return entries;
  // A card of one line has no room for its word.
  const looks = uniqueBy(cards, ({ mark }) => `${mark.tone} ${mark.shape}`).map(({ mark }) => {
    const alike = cards.filter(
      (card) => !card.isRest && card.mark.tone === mark.tone && card.mark.shape === mark.shape,
    );
    const words = [...new Set(alike.map((card) => card.mark.word))];
    const word = words.slice(0, 2).join(", or ") + (words.length > 2 ? ", …" : "");
    return { mark: markOf(mark.tone, word, mark.shape), meaning: "" };
  });
  return [...entries, ...looks.filter(({ mark }) => mark.word)];
}
