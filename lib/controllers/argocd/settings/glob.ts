import { matchesGlob as matchesIn } from "@/lib/base/glob";

export function isGlob(pattern: string): boolean {
  return /[*?[{\\]/.test(pattern);
}

/** Argo CD's settings use wildcards with no separator, so `*` crosses dots and slashes. A bad one never matches. */
export function matchesGlob(pattern: string, text: string): boolean {
  return matchesIn(pattern, text, "gobwas");
}
