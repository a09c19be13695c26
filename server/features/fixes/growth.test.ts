import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { FIX_ESTATES, REPOSITORY } from "@/bench/fix-estates";
import { loadEstates, rendererFor } from "@/server/engine/load-estates";
import { runGit } from "@/e2e/support/git/repository";
import { scratchFolder } from "@/e2e/support/render/repository";
import { Fixer } from "./fixer";

const isOrderFault = ({ severity, rule }) => severity !== "note" && rule !== "inert-setting";

/** Each check runs git eight times in a repository, and once in a folder that stands in for one. */
function folderOf(shape, units) {
  const folder = scratchFolder();
  FIX_ESTATES[shape](folder, units);
  rmSync(join(folder, ".git"), { recursive: true });
  writeFileSync(join(folder, "wavegate.yaml"), `repos: { "${REPOSITORY}": . }`);
  return folder;
}

// Each estate has more findings than it may take checks, so a check for each finding would fail.
it.each([
  ["no patch helps", 0, 6, false],
  ["one patch cures all", 1, 6, true],
  ["each needs its own patch", 10, 12, true],
  ["Flux, each needs its own patch, in one file", 10, 24, true],
  ["only the last patch tried helps", 13, 16, true],
])("%s: at most %i checks, and the patch does what they showed", async (shape, most, units, isCured) => {
  const source = { repo: folderOf(shape, units), offline: true, cacheDir: scratchFolder() };
  const renderer = rendererFor(source);
  let checks = -1;
  const open = () =>
    Fixer.open(source.repo, (overlay) => {
      checks++;
      return loadEstates({ ...source, overlay }, renderer);
    });
  const fixer = await open();
  const faults = fixer.findings().filter(isOrderFault);
  expect(faults.length).toBeGreaterThan(most);
  await fixer.fixAll(faults);
  expect(checks).toBeLessThanOrEqual(most);
  expect(fixer.findings().filter(isOrderFault)).toHaveLength(isCured ? 0 : faults.length);
  if (isCured) runGit(source.repo, ["apply"], fixer.patch());
  expect((await open()).findings()).toEqual(fixer.findings());
});
