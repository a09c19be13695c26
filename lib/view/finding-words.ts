import type { Finding } from "@/lib/model/finding";
import { holdsWords, namesOf } from "@/lib/model/search-words";

/** Whether every word is in what the finding says or names. Its advice is left out, since many findings share it. */
export function findingHolds(finding: Finding<string>, words: readonly string[]): boolean {
  const { message, detail, rule, unit, cause, subjects, source, causeSource, evidence = [] } = finding;
  const named = [unit, cause, ...subjects, ...evidence.map(({ ref }) => ref)].map((ref) => ref && namesOf(ref));
  const said = evidence.map(({ summary }) => summary);
  return holdsWords([message, detail, rule, source?.file, causeSource?.file, ...named, ...said], words);
}
