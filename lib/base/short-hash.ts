const FNV_PRIME = 0x01000193;

/** Twelve hex digits, from two rounds of FNV-1a. Baselines store them, so this must never change. */
export function shortHash(text: string): string {
  let forward = 0x811c9dc5;
  let backward = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    forward = Math.imul(forward ^ text.charCodeAt(index), FNV_PRIME);
    backward = Math.imul(backward ^ text.charCodeAt(text.length - 1 - index), FNV_PRIME);
  }
  const hex = (value: number) => (value >>> 0).toString(16).padStart(8, "0");
  return hex(forward) + hex(backward).slice(0, 4);
}
