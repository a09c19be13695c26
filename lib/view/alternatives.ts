import { listSome } from "@/lib/model/names";

/** With several alternative roots, an item names those that it was found under. */
export type Rooted<Item> = Item & { roots?: string[] };

/** The items of all alternatives, each once. Of two with the same key, `prefer` picks the one to keep. */
export function mergeAlternatives<Item extends object>(
  alternatives: { root?: string; items: readonly Item[] }[],
  keyOf: (item: Item) => string,
  prefer: (first: Item, second: Item) => Item = (first) => first,
): Rooted<Item>[] {
  if (alternatives.length <= 1) return alternatives.flatMap(({ items }) => items);
  const merged = new Map<string, { item: Item; roots: Set<string> }>();
  for (const { root = "", items } of alternatives) {
    for (const item of items) {
      const known = merged.get(keyOf(item));
      merged.set(keyOf(item), {
        item: known ? prefer(known.item, item) : item,
        roots: (known?.roots ?? new Set<string>()).add(root),
      });
    }
  }
  return [...merged.values()].map(({ item, roots }) => ({ ...item, roots: [...roots] }));
}

/** "all 6", or the names. */
export function rootsText(roots: string[], total: number): string {
  return roots.length === total ? `all ${total}` : listSome(roots, 3);
}
