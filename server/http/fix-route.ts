import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import type { Fix } from "@/lib/model/fix";
import type { Finding } from "@/lib/model/finding";
import type { Engine } from "@/server/engine/engine";
import { type Call, found } from "./route";

/** One search at a time, so that fixes cannot crowd out the live view. */
let queue: Promise<unknown> = Promise.resolve();

export function fixRoute({ engine, required, optional }: Call): Promise<Fix> {
  const id = required("finding");
  const { report } = engine.latest(optional("root"));
  const finding = found(
    report.findings.find((each) => each.id === id),
    "finding",
  );
  const fix = queue.then(() => fixFor(finding, engine));
  queue = fix.catch(() => undefined);
  return fix;
}

async function fixFor(shown: Finding, { patched, options }: Engine): Promise<Fix> {
  const { Fixer, manualFix } = await import("@/server/features/fixes/fixer");
  if (!patched || options.repo === undefined)
    return manualFix(shown, "A patch takes a working folder: `wavegate serve .`");
  // The folder is read again, since the finding on the screen may be older than its files.
  const fixer = await Fixer.open(options.repo, patched);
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
