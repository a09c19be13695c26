/** Computes once for each object, and forgets with it: what keeps its identity on the way in keeps it on the way out. */
export function byIdentity<From extends object, To>(compute: (from: From) => To): (from: From) => To {
  const results = new WeakMap<From, To>();
  return (from) => {
    if (!results.has(from)) results.set(from, compute(from));
    return results.get(from) as To;
  };
}
