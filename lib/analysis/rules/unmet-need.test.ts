import { expect, test } from "vitest";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import {
  NO_ENDPOINTS,
  applied,
  establishedCrd,
  liveReport,
  nowLines,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { widget, widgetCrd, widgetOperator, widgetWebhook } from "@/e2e/support/builders/manifests";

const operator = app("operator", [widgetCrd(), widgetOperator("operator"), widgetWebhook("operator")]);
const shop = app("shop", [widget()]);
const server = [
  establishedCrd(),
  runningDeployment("widget-operator", "operator", "starting"),
  applied(widgetOperator("operator")[2], "operator"),
  applied(widgetWebhook("operator")),
];
const refused = (message) => syncing(shop, "Retrying", [result(widget(), message)], { retryCount: 3 });
const UNMET = "error unmet-need Deployment/widget-operator > Widget/first";

test("an apply that is refused for want of an unordered provider, with the retries left", () => {
  const report = liveReport(
    [operator, shop],
    [syncing(operator, "Succeeded"), server, refused(NO_ENDPOINTS("operator"))],
    { minutes: 0.5 },
  );
  expect(nowLines(report)).toEqual([UNMET]);
  expect(wordsOf(report.findings[0])).toContain("Argo CD has 3 retries left");
});

test("traces a provider that no unit manages from the refusal", () => {
  expect(nowLines(liveReport(shop, [server, refused(NO_ENDPOINTS("operator"))]))).toEqual([UNMET]);
  expect(nowLines(liveReport(shop, [server, refused('namespaces "shop" not found')]))).toEqual([
    "error unmet-need Namespace/shop > Widget/first",
  ]);
});

test("a refusal proves a need that no manifest shows, which makes an ordered wave an early one", () => {
  const root = app("root", [app("operator", [widgetCrd(), widgetOperator("operator")], { wave: -1 }), shop]);
  expect(nowLines(liveReport(root, [server, refused(NO_ENDPOINTS("operator"))]))).toEqual([
    UNMET.replace("unmet-need", "early-wave"),
  ]);
});

test("a webhook that denies on the merits is no ordering fault", () => {
  expect(nowLines(liveReport(shop, [server, refused('admission webhook "x" denied the request: too big')]))).toEqual([
    "error stuck-sync Widget/first > Application/shop",
  ]);
});

test("a webhook that has outlived its server is the cause, and no order is advised", () => {
  const objects = [establishedCrd(), applied(widgetWebhook("operator"), ""), refused(NO_ENDPOINTS("operator"))];
  const [story] = liveReport(shop, objects, { minutes: 30, coverage: { Service: "listed" } }).stories();
  expect(story).toMatchObject({ cause: { kind: "ValidatingWebhookConfiguration" }, advice: undefined });
  expect(wordsOf(story)).toContain("has outlived its server");
});
