const MIB = 2 ** 20;

/**
 * In a container, manifests, sources and programs each get a quarter of its memory. The last quarter is for live
 * objects and the analysis. Node reports no limit as 0, as nothing, or as a huge number.
 */
const QUARTER = Math.floor((process.constrainedMemory() || Infinity) / 4 / MIB) * MIB;

/** Input past one of these limits is refused. docs/security.md lists them. */
export const LIMITS = {
  fileBytes: 32 * MIB,
  /** The size of one commit, or of the input of one program. */
  treeBytes: 256 * MIB,
  treeFiles: 200_000,
  pathLength: 4096,
  /** The unpacked size of one artifact, or of all the archives of one chart. Helm has the same limit. */
  unpackedBytes: 100 * MIB,
  downloadBytes: 128 * MIB,
  outputBytes: 64 * MIB,
  unitDepth: 32,
  units: 50_000,
  /** The objects of all units together. An object counts for each unit that holds it, and its bytes once. */
  estateObjects: 1_000_000,
  estateBytes: Math.min(1024 * MIB, QUARTER),
  /** All the commits, downloads and unpacked archives that one render holds in memory. */
  fetchedBytes: Math.min(2048 * MIB, QUARTER),
  /** The memory of one program, and of all that run at once. */
  programBytes: Math.min(1536 * MIB, QUARTER),
  allProgramsBytes: QUARTER,
  /** With tenants: the cache's disk, and what one fetch of a tenant's may write there. */
  cacheBytes: 2048 * MIB,
  cloneBytes: 256 * MIB,
  /** How deep kustomizations may nest in kustomizations, and charts in charts. */
  includeDepth: 32,
  kustomizeFiles: 20_000,
  /** The folders of one chart with its dependencies. */
  chartFolders: 2000,
} as const;

/** What one tenant may use of a total. */
export const shareOf = (total: number) => Math.floor(total / 2);

export const SPLIT_THE_ESTATE = "Read a part of the estate, with --root, --project or --namespace.";

export function megabytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
