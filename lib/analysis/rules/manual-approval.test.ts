import { expect, test } from "vitest";
import { app, linesOf } from "@/e2e/support/builders/estates";
import { script, subscription } from "@/e2e/support/builders/manifests";

const manual = subscription("grafana-operator", { installPlanApproval: "Manual" });

test("is a note alone, and a warning beside an Automatic neighbour", () => {
  expect(linesOf(app("ops", [manual]))).toEqual([
    "note manual-approval Subscription/grafana-operator > Subscription/grafana-operator",
  ]);
  expect(linesOf(app("ops", [manual, subscription("volsync")]))).toEqual([
    "warning manual-approval Subscription/grafana-operator > Subscription/grafana-operator Subscription/volsync",
  ]);
});

test("a Job that approves the plan needs no person", () => {
  expect(linesOf(app("ops", [manual, script("go", "oc patch installplan $PLAN -p approved")]))).toEqual([]);
});
