import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createRenderer } from "@/server/sources/render/renderer";
import { scratchFolder } from "@/e2e/support/render/repository";
import { figuresOf } from "./figures";
import { readTraces } from "./trace";

const MANUAL = readFileSync(new URL("../../docs/conformance.md", import.meta.url), "utf8");

/** A cell of the manual's tables, by the start of its row. */
function documented(row, column) {
  const cells = MANUAL.split("\n").find((line) => line.startsWith(`| ${row}`));
  return cells?.split("|")[column].trim().replaceAll(",", "");
}

describe.each([
  ["argocd", 2, 100, ["wave", "skip-dry-run", "crd-application", "health-check", "wait-job", "endless-retries"]],
  ["flux", 3, 50, ["depends-on", "wait", "split", "health-check", "wait-job"]],
])("the runs recorded on real %s", (controller, column, fewest, kinds) => {
  it("bear out today's analysis", async () => {
    const folder = scratchFolder();
    const renderer = createRenderer({ cacheFolder: join(folder, "cache") });
    const figures = await figuresOf(readTraces(controller), folder, renderer);
    const { estates, verdicts, reproduced, racingNeeds, cures } = figures;

    expect(figures.contradictions).toEqual([]);
    expect(estates).toBeGreaterThanOrEqual(fewest);
    expect(verdicts.unknown).toBe(0);
    expect(Math.min(verdicts.guaranteed, verdicts.race, verdicts.deadlock)).toBeGreaterThanOrEqual(estates / 5);
    expect(reproduced / verdicts.race).toBeGreaterThanOrEqual(0.9);
    expect(Object.keys(cures).sort()).toEqual(kinds.toSorted());

    const rows = {
      Estates: estates,
      "Predicted guaranteed": verdicts.guaranteed,
      "Predicted deadlock": verdicts.deadlock,
      "Predicted race": verdicts.race,
      "… in which a race was lost": reproduced,
      "… which stayed stuck": figures.permanent,
      "Single races": `${racingNeeds.lost} of ${racingNeeds.predicted}`,
      "Pairs of objects": figures.pairs,
      "Patched estates": figures.repairs,
      ...Object.fromEntries(Object.entries(cures).map(([kind, count]) => [`\`${kind}\``, count])),
    };
    for (const [row, value] of Object.entries(rows)) expect(documented(row, column), row).toBe(String(value));
  });
});
