import { expect, test } from "vitest";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import {
  applied,
  condition,
  establishedCrd,
  liveReport,
  nowLines,
  result,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { configMap, widget } from "@/e2e/support/builders/manifests";
import { refOf } from "@/lib/model/ref";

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

test("a child that is passed as Healthy without an object that was refused", () => {
  const [first, second] = [app("first", [configMap("settings")], { wave: 0 }), app("second", [], { wave: 1 })];
  const parent = app("root", [first, second]);
  const passed = (resources) => ({
    status: {
      health: { status: "Healthy" },
      resources: resources.map((each) => ({ ...refOf(each), health: { status: "Healthy" } })),
    },
  });
  const children = [first.definition, second.definition];
  const report = liveReport(parent, [
    syncing(
      parent,
      "Succeeded",
      children.map((child) => result(child, "Succeeded")),
      passed(children),
    ),
    syncing(first, "Failed", [result(configMap("settings"), "denied")], passed([])),
    syncing(second, "Succeeded"),
  ]);
  expect(nowLines(report)).toContain("warning false-healthy ConfigMap/settings > ConfigMap/settings");
});
