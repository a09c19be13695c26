import { expect, test } from "vitest";
import { analyze } from "../analyze";
import { plainText } from "@/lib/model/message";
import { remember } from "../seen";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import {
  NO_ENDPOINTS,
  NO_KIND,
  applied,
  at,
  establishedCrd,
  liveEstate,
  liveReport,
  nowLines,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import {
  configMap,
  crd,
  deployment,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";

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

test("an operator of several workloads is not ready until all are, unless its resource is ready without them", () => {
  const parts = ["cert-manager-webhook", "cert-manager-controller"];
  const certificates = crd("Certificate", "cert-manager.io", { scope: "Namespaced" });
  const workloads = parts.map((name) => deployment(name, {}, { image: `quay.io/jetstack/${name}:v1` }));
  const certManager = app("cert-manager", [certificates, ...workloads], { wave: -1 });
  const certificate = { apiVersion: "cert-manager.io/v1", kind: "Certificate", metadata: { name: "shop" } };
  const pki = app("pki", [certificate]);
  const top = app("root", [certManager, pki]);
  const linesWith = (status) =>
    nowLines(
      liveReport(top, [
        syncing(top, "Succeeded", [result(certManager.definition, "Succeeded"), result(pki.definition, "Running")]),
        syncing(certManager, "Succeeded"),
        { ...certificates, status: establishedCrd().status },
        runningDeployment(parts[0], "cert-manager", "ready"),
        runningDeployment(parts[1], "cert-manager", "starting"),
        syncing(pki, "Succeeded", [result(certificate, "Running")]),
        applied(certificate, "pki", status),
      ]),
    ).filter((line) => line.startsWith("error"));
  expect(linesWith(undefined)).toEqual([expect.stringMatching(/^error early-wave .* > Certificate\/shop$/)]);
  expect(linesWith({ conditions: [{ type: "Ready", status: "True" }] })).toEqual([]);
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

const refusedAt = (minutes, phase = "Retrying") =>
  syncing(shop, phase, [result(widget(), NO_ENDPOINTS("operator"))], { minutes });
const guarded = app("root", [
  app("operator", [widgetCrd(), widgetOperator("operator"), widgetWebhook("operator")], { wave: -1 }),
  shop,
]);
const rootSyncAt = (minutes) =>
  syncing(root, "Succeeded", rootSync.status.operationState.syncResult.resources, { minutes });
const earlyWaveIn = (report) => report.findings.find(({ rule }) => rule === "early-wave");

test("an outage is no early wave, unless the root passes its gate during it", () => {
  const rulesOf = (rootAt, shopAt) =>
    liveReport(root, [rootSyncAt(rootAt), install("down", 10), shopSynced(shopAt)], { minutes: 20 })
      .findings.filter(({ when }) => when === "now")
      .map(({ rule }) => rule);
  expect(rulesOf(0, 5)).toEqual(["operator-down"]);
  expect(rulesOf(0, 15)).toEqual(["operator-down"]);
  expect(rulesOf(15, 15).sort()).toEqual(["early-wave", "operator-down"]);
});

test("a child that syncs by itself and is refused makes an outage an error at once, with no advice on gates", () => {
  const report = liveReport(guarded, [rootSync, install("down", 10), refusedAt(10.2)], { minutes: 10.5 });
  expect(nowLines(report)).toEqual([expect.stringMatching(/^error operator-down .*Widget\/first/)]);
  expect(report.units().find(({ ref }) => ref.name === "shop").state).toBe("failing");
  const after = liveReport(guarded, [rootSync, install("ready", 0), refusedAt(10.2, "Failed")], { minutes: 12 });
  expect(earlyWaveIn(after)).toBeUndefined();
  expect(after.findings.filter(({ when, advice }) => when === "now" && advice)).toEqual([]);
});

test("it dates from when the wave went, through a flap and a new sync", () => {
  const went = Date.parse(at(3));
  const born = (sync) => ({ ...sync, metadata: { ...sync.metadata, creationTimestamp: at(3) } });
  const first = liveEstate(guarded, [rootSync, install("starting"), born(refusedAt(3.5))], { minutes: 4 });
  const seen = remember(first, analyze(first));
  const later = (state, lostAt, syncAt, options) =>
    earlyWaveIn(
      liveReport(guarded, [rootSync, install(state, lostAt), born(refusedAt(syncAt))], { minutes: 9, ...options }),
    );
  expect([
    earlyWaveIn(analyze(first)),
    later("starting", 0, 8),
    later("starting", 0, 8, { seen }),
    later("down", 6, 3.5, { seen }),
  ]).toMatchObject(Array(4).fill({ severity: "error", since: went }));
});

test("an Application that is made anew has no note of the one before", () => {
  const during = liveEstate(root, [rootSync, install("starting"), shopSynced()]);
  const seen = remember(during, analyze(during));
  const anew = shopSynced(10).map((each) => ({ ...each, metadata: { ...each.metadata, creationTimestamp: at(10) } }));
  expect(nowLines(liveReport(root, [rootSync, install("ready"), anew], { seen, minutes: 11 }))).toEqual([]);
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
