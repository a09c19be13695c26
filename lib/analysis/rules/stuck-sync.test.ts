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
import { configMap, deployment, inWave, secret, usingSecret } from "@/e2e/support/builders/manifests";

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
  expect(wordsOf(finding)).toContain("field is immutable. Argo CD has given up, and will not try this revision again.");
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
