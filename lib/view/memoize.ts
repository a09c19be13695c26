/** Computes once for each object, so that what keeps its identity on the way in keeps it on the way out. */
export function memoize<From extends object, To>(compute: (from: From) => To): (from: From) => To {
  const results = new WeakMap<From, To>();
  return (from) => {
    if (!results.has(from)) results.set(from, compute(from));
    return results.get(from) as To;
  };
}

export function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => (result ??= { value: compute() }).value;
}
