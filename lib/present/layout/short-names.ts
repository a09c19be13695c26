import { groupBy } from "@/lib/base/collections";
import type { Item } from "./graph";

const FROM_UNITS = 6;
const SHARE = 0.8;

/** Takes the start that nearly all units share, such as a release's name, off the names that small cards show. */
export function withShortNames(items: Item[]): Item[] {
  let names = items.flatMap(({ opens, name }) => (opens ? name : []));
  const least = Math.max(FROM_UNITS, names.length * SHARE);
  let prefix = "";
  for (;;) {
    const byWord = groupBy(names, (name) => /^[^-]+-(?=.*[a-z])/.exec(name.slice(prefix.length))?.[0]);
    const [word, sharing] = [...byWord].find(([key, some]) => key && some.length >= least) ?? [];
    if (!word || !sharing) break;
    prefix += word;
    names = sharing;
  }
  if (!prefix) return items;
  return items.map((item) =>
    item.name.startsWith(prefix) ? { ...item, short: item.name.slice(prefix.length) } : item,
  );
}
