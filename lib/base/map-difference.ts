/** Visits each key whose value is not the same object in both. */
export function eachDifference<Value>(
  before: ReadonlyMap<string, Value> | undefined,
  after: ReadonlyMap<string, Value> | undefined,
  visit: (key: string, before: Value | undefined, after: Value | undefined) => void,
): void {
  if (before === after) return;
  let kept = 0;
  after?.forEach((value, key) => {
    const earlier = before?.get(key);
    if (earlier !== undefined) kept++;
    if (earlier !== value) visit(key, earlier, value);
  });
  if (!before || kept === before.size) return;
  for (const [key, earlier] of before) if (!after?.has(key)) visit(key, earlier, undefined);
}
