const MIB = 2 ** 20;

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
  estateBytes: 1024 * MIB,
  /** All the commits, downloads and unpacked archives that one render holds in memory. */
  fetchedBytes: 2048 * MIB,
  /** How deep kustomizations may nest in kustomizations, and charts in charts. */
  includeDepth: 32,
  kustomizeFiles: 20_000,
  /** The folders of one chart with its dependencies. */
  chartFolders: 2000,
} as const;

export const SPLIT_THE_ESTATE = "Read a part of the estate, with --root, --project or --namespace.";

export function megabytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
