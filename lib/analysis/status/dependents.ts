/** Who read something. Most things have one reader, and a Set for each would outweigh the things themselves. */
export type Dependents<Reader> = Reader | Set<Reader> | undefined;

export function including<Reader extends object>(all: Dependents<Reader>, one: Reader): Dependents<Reader> {
  if (all === undefined || all === one) return one;
  return all instanceof Set ? all.add(one) : new Set([all, one]);
}

export function each<Reader extends object>(all: Dependents<Reader>, visit: (reader: Reader) => void): void {
  if (all instanceof Set) for (const reader of all) visit(reader);
  else if (all) visit(all);
}
