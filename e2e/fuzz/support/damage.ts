import fc from "fast-check";

const IDENTITY = /^(apiVersion|kind|metadata|name|namespace|uid)$/;

export const ODD_VALUES = [
  null,
  "",
  "constructor",
  "__proto__",
  0,
  -1,
  1e300,
  true,
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
];

/** Makes copies of objects in which about one field in `rarity` holds one of `values`. What names an object stays. */
export function withOddFields(values, rarity, seed) {
  const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5003 });
  let thrown = 0;
  const roll = (sides) => dice[thrown++ % dice.length] % sides;
  const visit = (value, depth, isIdentity) => {
    if (depth > 0 && !isIdentity && roll(rarity) === 0) return values[roll(values.length)];
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => visit(item, depth + 1, false));
    const isHead = depth === 0 || (depth === 1 && isIdentity);
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, visit(field, depth + 1, isHead && IDENTITY.test(key))]),
    );
  };
  return (object) => visit(object, 0, false);
}

export function damaged({ files, live }, values, rarity, seed) {
  const damage = withOddFields(values, rarity, seed);
  return {
    files: Object.fromEntries(Object.entries(files).map(([file, documents]) => [file, documents.map(damage)])),
    live: live.map(damage),
  };
}
