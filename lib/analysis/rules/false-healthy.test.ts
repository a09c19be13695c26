import { expect, test } from "vitest";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import { applied, condition, establishedCrd, liveReport, nowLines, syncing } from "@/e2e/support/builders/live-estates";
import { widget } from "@/e2e/support/builders/manifests";

const shop = app("shop", [widget()]);
const root = app("root", [shop]);
const objects = (isReady) => [
  syncing(root, "Succeeded"),
  syncing(shop, "Succeeded"),
  establishedCrd(),
  applied(widget(), "shop", { conditions: [condition("Ready", isReady)] }),
];

test("names what is passed unchecked, and not the units around it", () => {
  const report = liveReport(root, objects(false));
  expect(nowLines(report)).toEqual(["warning false-healthy Widget/first > Widget/first"]);
  expect(wordsOf(report.findings[0])).not.toContain("but Widget first");
  expect(report.resources().map(({ believed, actual }) => `${believed} ${actual}`)).toEqual([
    "NoCheck progressing",
    "NoCheck progressing",
  ]);
});

test("a short spell raises nothing", () => {
  expect(nowLines(liveReport(root, objects(false), { minutes: 0.5 }))).toEqual([]);
  expect(
    liveReport(root, objects(true))
      .units()
      .map(({ state }) => state),
  ).toEqual(["ready", "ready"]);
});
