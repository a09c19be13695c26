/** Who read something. Most things have one dependent, and a Set for each would outweigh the things themselves. */
export type Dependents<Dependent> = Dependent | Set<Dependent> | undefined;

export function including<Dependent extends object>(all: Dependents<Dependent>, one: Dependent): Dependents<Dependent> {
  if (all === undefined || all === one) return one;
  return all instanceof Set ? all.add(one) : new Set([all, one]);
}

export function each<Dependent extends object>(
  all: Dependents<Dependent>,
  visit: (dependent: Dependent) => void,
): void {
  if (all instanceof Set) for (const dependent of all) visit(dependent);
  else if (all) visit(all);
}

export function without<Dependent extends object>(
  all: Dependents<Dependent>,
  isGone: (dependent: Dependent) => boolean,
): Dependents<Dependent> {
  if (!(all instanceof Set)) return all && isGone(all) ? undefined : all;
  for (const dependent of all) if (isGone(dependent)) all.delete(dependent);
  return all.size > 0 ? all : undefined;
}
