export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks, with groups that are typed as never empty. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  const unique: Item[] = [];
  for (const item of items) if (seen.add(keyOf(item)).size > unique.length) unique.push(item);
  return unique;
}

/** Merges two sorted lists, with `few` first among equals. Only a few items of `many` are compared. */
export function mergeSorted<Item>(few: readonly Item[], many: readonly Item[], compare: (a: Item, b: Item) => number) {
  const merged: Item[] = [];
  let next = 0;
  for (const item of few) {
    let [low, high] = [next, many.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(many[middle] as Item, item) < 0) low = middle + 1;
      else high = middle;
    }
    while (next < low) merged.push(many[next++] as Item);
    merged.push(item);
  }
  return merged.concat(many.slice(next));
}

/** Computes the value for a key on first use. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    let value = values.get(key);
    if (value === undefined && !values.has(key)) values.set(key, (value = compute(key)));
    return value as Value;
  };
}

/**
 * Memoizes by object identity, for as long as the object lives. The same argument always gives the same result object.
 */
export function byIdentity<From extends object, To>(compute: (from: From) => To): (from: From) => To {
  const results = new WeakMap<From, To>();
  return (from) => {
    let result = results.get(from);
    if (result === undefined && !results.has(from)) results.set(from, (result = compute(from)));
    return result as To;
  };
}

export function once<Value>(compute: () => Value): () => Value {
  const value = memoize<undefined, Value>(compute);
  return () => value(undefined);
}

/** Compares by code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
