import { expect, test } from "vitest";
import { app, estateOf } from "@/e2e/support/builders/estates";
import { widget, widgetCrd, widgetOperator, widgetWebhook } from "@/e2e/support/builders/manifests";
import { regressions } from "./diff-alternatives";
import { diffRevisions } from "./judge-merge";

test("moving CRDs ahead of their operator is no regression, though the operator stays unordered", () => {
  const operator = [widgetOperator("operator"), widgetWebhook("operator")];
  const estate = (...apps) => [estateOf([app("root", [...apps, app("shop", [widget()])])])];
  const diff = diffRevisions(
    estate(app("operator", [widgetCrd(), operator])),
    estate(app("crds", [widgetCrd()], { wave: -1 }), app("operator", [operator])),
  );
  expect(regressions(diff)).toEqual([]);
  expect(diff.findings.changed).toMatchObject([{ before: { rule: "unordered" }, after: { rule: "leaky-gate" } }]);
});
