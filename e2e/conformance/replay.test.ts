import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createRenderer } from "@/server/sources/render/renderer";
import { scratchFolder } from "@/e2e/support/render/repository";
import { mergeFiguresOf } from "./changes/figures";
import { readMergeTraces } from "./changes/trace";
import { documented } from "./documented";
import { figuresOf } from "./figures";
import { readTraces } from "./trace";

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

describe.each([
  ["argocd", 2],
  ["flux", 3],
])("the changes and teardowns recorded on real %s", (controller, column) => {
  it("bear out today's analysis", async () => {
    const folder = scratchFolder();
    const renderer = createRenderer({ cacheFolder: join(folder, "cache") });
    const { today, sealed } = await mergeFiguresOf(controller, readMergeTraces(controller), folder, renderer);

    expect(today.contradictions).toEqual([]);
    expect(today.rows.Changes + today.rows.Teardowns).toBeGreaterThanOrEqual(50);
    for (const [row, value] of Object.entries(today.rows)) expect(documented(row, column), row).toBe(String(value));
    for (const [row, value] of Object.entries(sealed.rows))
      expect(documented(row, column + 2), `${row}, held back`).toBe(String(value));
  });
});
