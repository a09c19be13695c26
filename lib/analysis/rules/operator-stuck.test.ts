import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { app } from "@/e2e/support/builders/estates";
import { applied, liveReport, result, syncing } from "@/e2e/support/builders/live-estates";
import { configMap, inWave, subscription } from "@/e2e/support/builders/manifests";

const stuck = applied(subscription("grafana-operator"), "ops");

test("a Subscription that no unit manages is diagnosed too", () => {
  expect(liveReport([], [stuck], { minutes: 30 }).findings).toMatchObject([
    { rule: "operator-stuck", severity: "error", reason: "no-operator-group", cause: { name: "grafana-operator" } },
  ]);
});

test("the install and the sync that waits for it are one story", () => {
  const unit = app("ops", [subscription("grafana-operator"), inWave(1, configMap("a"))]);
  const report = liveReport(unit, [stuck, syncing(unit, "Running", [result(stuck, "Running")])], { minutes: 30 });
  expect(report.findings.map(({ rule }) => rule).sort()).toEqual(["operator-stuck", "stuck-sync"]);
  expect(report.stories()).toMatchObject([{ rule: "operator-stuck", heldUp: { resources: 1 } }]);
  expect(plainText(report.units()[0].status)).toBe("waiting at wave 0");
});
