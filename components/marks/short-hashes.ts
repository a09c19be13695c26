/** Cuts commits, digests and generated names to the seven digits that people read. */
export function shortHashes(text: string): string {
  return text.replace(/\b([0-9a-f]{7})[0-9a-f]{33,}\b/g, "$1");
}
