import { expect, it } from "vitest";
import { FIX_ESTATES } from "@/bench/fix-estates";
import { loadEstates, rendererFor } from "@/server/engine/load-estates";
import { runGit } from "@/e2e/support/git/repository";
import { scratchFolder } from "@/e2e/support/render/repository";
import { Fixer } from "./fixer";

const UNITS = 40;
const isOrderFault = ({ severity, rule }) => severity !== "note" && rule !== "inert-setting";

it.each([
  ["no patch helps", 0, false],
  ["one patch cures all", 1, true],
  ["each needs its own patch", 10, true],
  ["Flux, each needs its own patch, in one file", 10, true],
  ["only the last patch tried helps", 22, true],
])("%s: at most %i checks, and the patch does what they showed", async (shape, most, isCured) => {
  const source = { repo: scratchFolder(), offline: true, cacheDir: scratchFolder() };
  FIX_ESTATES[shape](source.repo, UNITS);
  const renderer = rendererFor(source);
  let checks = -1;
  const open = () =>
    Fixer.open(source.repo, (overlay) => {
      checks++;
      return loadEstates({ ...source, overlay }, renderer);
    });
  const fixer = await open();
  const faults = fixer.findings().filter(isOrderFault);
  expect(faults.length).toBeGreaterThanOrEqual(UNITS / 2);
  await fixer.fixAll(faults);
  expect(checks).toBeLessThanOrEqual(most);
  expect(fixer.findings().filter(isOrderFault)).toHaveLength(isCured ? 0 : faults.length);
  if (isCured) runGit(source.repo, ["apply"], fixer.patch());
  expect((await open()).findings()).toEqual(fixer.findings());
});
