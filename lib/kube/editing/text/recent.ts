import { LRUCache } from "lru-cache";

/** Remembers the results for the last `most` texts, since a thousand edits may each look at one large file. */
export function forRecentTexts<Value extends object>(most: number, compute: (text: string) => Value) {
  const known = new LRUCache<string, Value>({ max: most, memoMethod: compute });
  return (text: string): Value => known.memo(text);
}
