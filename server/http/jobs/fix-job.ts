import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import type { Fix } from "@/lib/model/fix";
import type { Finding } from "@/lib/model/finding";
import { Fixer, manualFix } from "@/server/features/fixes/fixer";

export async function fixFor(
  shown: Finding,
  repo: string | undefined,
  load: Parameters<typeof Fixer.open>[1],
): Promise<Fix> {
  if (repo === undefined) return manualFix(shown, "A patch takes a working folder: `wavegate serve .`");
  // The folder is read again, since the finding on the screen may be older than its files.
  const fixer = await Fixer.open(repo, load);
  const finding = fixer.findings().find(({ id }) => id === shown.id);
  if (!finding) return manualFix(shown, "The working folder alone, on a fresh cluster, does not have this finding.");
  const fix = await fixer.fix(finding);
  try {
    return fix.status === "manual" ? fix : { ...fix, patch: fixer.patch() };
  } catch (error) {
    if (error instanceof Unpatchable) return manualFix(finding, error.message);
    throw error;
  }
}
