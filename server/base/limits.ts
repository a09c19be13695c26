const MIB = 2 ** 20;

/** Past these, input is refused. docs/security.md lists them. */
export const LIMITS = {
  fileBytes: 32 * MIB,
  /** One commit, or the input of one program. */
  treeBytes: 256 * MIB,
  treeFiles: 200_000,
  pathLength: 4096,
  /** One artifact, or all the archives of one chart, unpacked. Helm has the same limit. */
  unpackedBytes: 100 * MIB,
  downloadBytes: 128 * MIB,
  outputBytes: 64 * MIB,
  unitDepth: 32,
  units: 50_000,
  /** Of all the units of an estate. An object counts for each unit that holds it, and its bytes once. */
  estateObjects: 1_000_000,
  estateBytes: 1024 * MIB,
  /** All the commits, downloads and unpacked archives that one render holds in memory. */
  fetchedBytes: 2048 * MIB,
  /** Of kustomizations in kustomizations, and charts in charts. */
  includeDepth: 32,
  kustomizeFiles: 20_000,
  /** In one chart with its dependencies. */
  chartFolders: 2000,
} as const;

export const SPLIT_THE_ESTATE = "Read a part of the estate, with --root, --project or --namespace.";

export function megabytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
