import { compareText } from "@/lib/base/collections";
import type { Ref } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import { holdsEveryWord, searchWords } from "@/lib/model/search-words";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { nodeId } from "./node-id";

export function search(units: readonly Unit[], query: string, limit: number): ReturnType<Report["search"]> {
  const words = searchWords(query);
  if (words.length === 0) return [];
  const score = (ref: Ref) => {
    if (!holdsEveryWord(ref, words)) return 0;
    return words.includes(ref.name) ? 6 : words.some((word) => ref.name.startsWith(word)) ? 4 : 2;
  };
  const hits = units.flatMap((unit) => [
    { ref: unit.ref, unit, resource: undefined, score: score(unit.ref) && score(unit.ref) + 3 },
    ...resourcesOf(unit)
      .filter(({ child, ref }) => !child && score(ref) > 0)
      .map((resource) => ({ ref: resource.ref, unit, resource, score: score(resource.ref) })),
  ]);
  return hits
    .filter((hit) => hit.score > 0)
    .sort((a, b) => b.score - a.score || compareText(a.unit.id, b.unit.id))
    .slice(0, limit)
    .map(({ ref, unit, resource }) => ({ ref, unit: unit.id, node: resource && nodeId(resource) }));
}
