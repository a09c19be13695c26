import type { Selector } from "./config";
import { clusterOf, type Ref } from "./ref";

/** `*` matches any run of characters. Matching is linear in the text, since patterns come from users. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [head = "", ...pieces] = pattern.split("*");
  const tail = pieces.pop();
  if (tail === undefined) return pattern === text;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

export function selects(selector: Selector, ref: Ref): boolean {
  const fits = (pattern: string | undefined, text = "") => pattern === undefined || matchesPattern(pattern, text);
  return (
    fits(selector.kind?.toLowerCase(), ref.kind.toLowerCase()) &&
    fits(selector.name, ref.name) &&
    fits(selector.group, ref.group) &&
    fits(selector.namespace, ref.namespace) &&
    fits(selector.cluster, clusterOf(ref))
  );
}
