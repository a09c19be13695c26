/** YAML that exceeds these limits is refused. docs/security.md lists them. */
export const YAML_LIMITS = {
  documentCharacters: 16 * 2 ** 20,
  depth: 200,
  /** The limit for a whole stream. Parsed, a dense text takes twenty times its size. */
  items: 2_000_000,
  /** What a document counts for, against `items`. */
  itemsPerDocument: 20,
  /** What aliases may add to a stream, counting one for each node and each character of text. */
  aliasGrowth: 4_000_000,
  /** How many times its own length aliases may add to a stream. go-yaml has the same bound. */
  aliasFactor: 100,
};

/** Counts, without parsing, what can start a node. */
export function hasMoreItems(stream: string, most: number): boolean {
  if (stream.length <= most) return false;
  const starts = /\r\n|[\r\n,[{]|(?<=[-?:] {1,8})[-?] /g;
  for (let count = 0; starts.test(stream);) if (++count > most) return true;
  return false;
}

/** A value's nodes and characters, counting a shared part each time. Infinity past `most`, or if it nests too deep. */
export function expandedSize(root: unknown, most: number): number {
  let size = 0;
  const visit = (value: unknown, depth: number): boolean => {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (size > most || depth > YAML_LIMITS.depth) return false;
    if (typeof value !== "object" || value === null) return true;
    return Object.values(value).every((child) => visit(child, depth + 1));
  };
  return visit(root, 0) ? size : Infinity;
}

/** What the aliases of one stream may still add to it. */
export class AliasRoom {
  #left: number;

  constructor(streamLength: number) {
    this.#left = Math.min(YAML_LIMITS.aliasGrowth, YAML_LIMITS.aliasFactor * streamLength);
  }

  /** Pays for one more use of a value, and gives its size: Infinity if there is no room. */
  take(value: unknown): number {
    const size = expandedSize(value, this.#left);
    this.#left -= size;
    return size;
  }
}
