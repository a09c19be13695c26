import { expect, test } from "vitest";
import { analyze } from "../analyze";
import { plainText } from "@/lib/model/message";
import { remember } from "../seen";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import {
  NO_KIND,
  applied,
  establishedCrd,
  liveEstate,
  liveReport,
  nowLines,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { configMap, widget, widgetCrd, widgetOperator } from "@/e2e/support/builders/manifests";

const operator = app("operator", [widgetCrd(), widgetOperator("operator")], { wave: -1 });
const shop = app("shop", [widget()]);
const install = (state, minutes = 0) => [
  syncing(operator, "Succeeded"),
  establishedCrd(),
  runningDeployment("widget-operator", "operator", state, minutes),
];
const root = app("root", [operator, shop]);
const rootSync = syncing(root, "Succeeded", [
  result(operator.definition, "Succeeded"),
  result(shop.definition, "Running"),
]);
const shopSynced = (minutes = 0, status = undefined) => [
  syncing(shop, "Succeeded", [result(widget(), "Running")], { minutes }),
  applied(widget(), "shop", status, minutes),
];
const EARLY = "early-wave Deployment/widget-operator > Widget/first";

test("a later wave that needs a starting operator is an error, shown at the gate that leaked", () => {
  const report = liveReport(root, [rootSync, install("starting"), shopSynced()]);
  expect(nowLines(report)).toEqual([`error ${EARLY}`]);
  expect(report.stories()).toHaveLength(1);
  expect(wordsOf(report.stories()[0])).toContain(
    "Wave 0 went ahead while widget-operator in wave -1 is not ready. Argo CD does not check the health of Application operator, but",
  );
  const { unit, nodes } = report.detail(report.stories()[0].unit);
  expect(unit).toMatchObject({ ref: { name: "root" }, state: "failing" });
  expect(unit.waves).toMatchObject([{ state: "passed-not-ready", gate: { leakingNow: true } }, { state: "ran-ahead" }]);
  expect(nodes.map(({ mark }) => mark.as)).toEqual(["cause", "ran-ahead"]);
});

test("stays an error until the refused wave is applied", () => {
  const refused = syncing(shop, "Failed", [result(widget(), NO_KIND)]);
  const finding = liveReport(root, [rootSync, install("ready", 1), refused]).findings.find(
    ({ rule }) => rule === "early-wave",
  );
  expect(finding.severity).toBe("error");
  expect(wordsOf(finding)).toContain(
    "ready now, but the wave has not been applied yet. 1 resource was refused. Argo CD has given up",
  );
  expect(plainText(finding.remedy.command)).toBe("argocd app sync argocd/shop");
});

test("becomes a note with the same id once it is over, and is forgotten after a day", () => {
  const during = liveEstate(root, [rootSync, install("starting"), shopSynced()]);
  const seen = remember(during, analyze(during));
  const after = (minutes) => liveEstate(root, [rootSync, install("ready"), shopSynced()], { seen, minutes });
  expect(analyze(after(3)).findings.filter(({ when }) => when === "now")).toMatchObject([
    { id: analyze(during).findings[0].id, severity: "note" },
  ]);
  expect(remember(after(1500), analyze(after(1500))).earlyWaves.size).toBe(0);
});

test("timestamps alone give a note that says possibly", () => {
  const report = liveReport(root, [rootSync, install("ready", 1), shopSynced()]);
  expect(nowLines(report)).toEqual([`note ${EARLY}`]);
  expect(wordsOf(report.findings.find(({ when }) => when === "now"))).toContain("possibly");
  expect(nowLines(liveReport(root, [rootSync, install("ready"), shopSynced(1)]))).toEqual([]);
});

test("an outage is no early wave, unless a wave goes during it", () => {
  const rulesOf = (wentAt) =>
    liveReport(root, [rootSync, install("down", 10), shopSynced(wentAt)], { minutes: 20 })
      .findings.filter(({ when }) => when === "now")
      .map(({ rule }) => rule);
  expect(rulesOf(5)).toEqual(["operator-down"]);
  expect(rulesOf(15).sort()).toEqual(["early-wave", "operator-down"]);
});

test("with no known need it is a warning, after a grace", () => {
  const plain = app("shop", [configMap("a")]);
  const objects = [rootSync, install("starting"), syncing(plain, "Succeeded")];
  expect(nowLines(liveReport(app("root", [operator, plain]), objects, { minutes: 0.2 }))).toEqual([]);
  expect(nowLines(liveReport(app("root", [operator, plain]), objects))).toEqual([
    "warning early-wave Deployment/widget-operator > Application/shop",
  ]);
});

test("nothing ran ahead while the gate is closed, or when the operator's state is unknown", () => {
  expect(
    nowLines(
      liveReport(root, [syncing(root, "Running", [result(operator.definition, "Running")]), install("starting")]),
    ),
  ).toEqual([]);
  expect(
    nowLines(
      liveReport(root, [rootSync, install("starting"), shopSynced()], { coverage: { "apps/Deployment": "forbidden" } }),
    ),
  ).toEqual([]);
});
