const MIB = 2 ** 20;

/** Past these, input is refused. docs/rendering.md lists them. */
export const LIMITS = {
  fileBytes: 32 * MIB,
  /** One commit, one unpacked chart or artifact, or the input of one program. */
  treeBytes: 256 * MIB,
  treeFiles: 200_000,
  downloadBytes: 128 * MIB,
  outputBytes: 64 * MIB,
  unitDepth: 32,
  units: 50_000,
  /** Of kustomizations in kustomizations, and charts in charts. */
  includeDepth: 32,
  kustomizeFiles: 20_000,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
