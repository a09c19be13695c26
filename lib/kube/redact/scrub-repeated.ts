import { scrub } from "./scrub";

const MOST_KNOWN = 20_000;
const LONGEST_KNOWN = 500;

const harmless = new Set<string>();

/** `scrub` for texts that come again and again. Scrubbing tries a dozen patterns, so harmless texts are remembered. */
export function scrubRepeated(text: string): string {
  if (harmless.has(text)) return text;
  const result = scrub(text);
  if (harmless.size >= MOST_KNOWN) harmless.clear();
  if (result === text && text.length < LONGEST_KNOWN) harmless.add(text);
  return result;
}
