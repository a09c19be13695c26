import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { STRICT, app, wordsOf } from "@/e2e/support/builders/estates";
import {
  applied,
  at,
  liveReport,
  nowLines,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { asHook, configMap, deployment, inWave, job, secret, usingSecret } from "@/e2e/support/builders/manifests";

const shop = app("shop", [deployment("db"), inWave(1, configMap("a"))]);
const db = runningDeployment("db", "shop", "starting");
const waiting = (options = {}) => syncing(shop, "Running", [result(db, "Running")], options);
const STUCK = "error stuck-sync Deployment/db > Application/shop";

test("a gate that stays closed for longer than the limit", () => {
  expect(nowLines(liveReport(shop, [waiting(), db], { minutes: 4 }))).toEqual([]);
  expect(nowLines(liveReport(shop, [waiting(), db], { minutes: 6 }))).toEqual([STUCK]);
  expect(nowLines(liveReport(shop, [waiting(), db], { minutes: 2, config: { stuckAfterSeconds: 60 } }))).toEqual([
    STUCK,
  ]);
  expect(
    liveReport(shop, [waiting(), db])
      .units()[0]
      .waves.map(({ state }) => state),
  ).toEqual(["waiting", "not-started"]);
});

test("follows the wait through an app of apps, and tells it once", () => {
  const root = app("root", [shop, app("web", [], { wave: 1 })]);
  const report = liveReport(root, [syncing(root, "Running", [result(shop.definition, "Running")]), waiting(), db], {
    minutes: 6,
    checks: STRICT,
  });
  expect(nowLines(report)).toEqual([STUCK.replace("shop", "root"), STUCK]);
  expect(report.stories()).toHaveLength(1);
  expect(report.stories()[0].heldUp.units.map((id) => id.split("/").at(-1))).toEqual(["root", "shop", "web"]);
});

test("says when a pushed fix is queued behind it", () => {
  const [finding] = liveReport(shop, [waiting({ sync: { revision: "bbbbbbbb" } }), db], { minutes: 6 }).findings;
  expect(wordsOf(finding)).toContain("Commit bbbbbbb is queued behind this sync");
  expect(plainText(finding.remedy.command)).toBe("argocd app terminate-op argocd/shop");
});

test("a sync that gave up is stuck at once, unless all has come right since", () => {
  const failed = (options) => syncing(shop, "Failed", [result(configMap("a"), "field is immutable")], options);
  const rest = [runningDeployment("db", "shop", "ready"), applied(configMap("a"), "shop")];
  const [finding] = liveReport(shop, [failed({}), rest], { minutes: 1 }).findings;
  expect(wordsOf(finding)).toContain("exists. Argo CD has given up, and will not try this revision again.");
  expect(
    nowLines(
      liveReport(shop, [failed({ sync: { status: "Synced" }, status: { health: { status: "Healthy" } } }), rest]),
    ),
  ).toEqual([]);
});

test("an Application that cannot be compared cannot start", () => {
  const conditions = [{ type: "ComparisonError", message: "repository not found", lastTransitionTime: at(0) }];
  expect(
    wordsOf(liveReport(shop, [applied(shop.definition, "argocd", { conditions })], { minutes: 6 }).findings[0]),
  ).toContain("repository not found");
});

test("a deadlock that the live sync has run into is about now, and leads the story", () => {
  const unit = app("shop", [deployment("db", {}, usingSecret("key")), inWave(1, configMap("key"), secret("key"))]);
  const report = liveReport(unit, [waiting(), db], { minutes: 6 });
  expect(report.stories()).toMatchObject([{ rule: "deadlock", when: "now" }]);
});

const refusing = (phase, error) => [
  syncing(shop, phase, [result(db, error)]),
  runningDeployment("db", "shop", "ready"),
];
const stuckOf = (report) => report.findings.find(({ rule }) => rule === "stuck-sync");

test("an error that no retry can cure shows at once, and one that may pass does not", () => {
  const immutable = 'Deployment.apps "db" is invalid: spec.selector: Invalid value: {}: field is immutable';
  const finding = stuckOf(liveReport(shop, refusing("Retrying", immutable), { minutes: 0.2 }));
  expect(wordsOf(finding)).toContain("A workload's selector cannot be changed.");
  expect(plainText(finding.remedy.command)).toBe("kubectl -n shop delete deployment db");
  expect(stuckOf(liveReport(shop, refusing("Retrying", "exceeded quota: team"), { minutes: 0.2 }))).toBeUndefined();
});

test.each([
  'Deployment.apps "db" is invalid: spec.replicas: Invalid value: -1',
  'no matches for kind "Deployment" in version "extensions/v1beta1"',
  "an error that nobody has seen before",
])("neither another sync nor another order is offered for %j", (error) => {
  const { findings } = liveReport(shop, refusing("Failed", error));
  expect(findings.map(({ rule }) => rule)).toEqual(["stuck-sync"]);
  expect(JSON.stringify(findings)).not.toContain("argocd app sync");
});

test("a hook that is gone while the sync waits for it", () => {
  const hook = asHook("PreSync", job("certs"));
  const unit = app("edge", [hook]);
  const running = { ...result(hook, "Running"), syncPhase: "PreSync", hookType: "PreSync" };
  const options = { minutes: 6, coverage: { "batch/Job": "listed" } };
  const finding = stuckOf(liveReport(unit, [syncing(unit, "Running", [running])], options));
  expect(wordsOf(finding)).toContain("ttlSecondsAfterFinished");
  expect(plainText(finding.remedy.command)).toBe("argocd app terminate-op argocd/edge");
});

test("a sync window is the cause of a pause, and no resource", () => {
  const paused = waiting({ message: "Sync operation blocked by sync window" });
  expect(stuckOf(liveReport(shop, [paused, db], { minutes: 6 }))).toMatchObject({
    severity: "warning",
    cause: { kind: "AppProject" },
  });
});
