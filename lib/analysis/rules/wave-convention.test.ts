import { expect, test } from "vitest";
import { app, linesOf, reportOf } from "@/e2e/support/builders/estates";
import { inWave, widget, widgetCrd } from "@/e2e/support/builders/manifests";

const config = {
  waves: [
    { name: "CRDs", wave: -2, resources: [{ kind: "CustomResourceDefinition" }] },
    { name: "Apps", wave: 0 },
  ],
};

test("reports what is outside its named wave", () => {
  expect(linesOf(app("shop", [widgetCrd()]), { config })).toEqual([
    "warning wave-convention > CustomResourceDefinition/widgets.widgets.example.com",
  ]);
});

test("labels the waves", () => {
  const report = reportOf(app("shop", [inWave(-2, widgetCrd()), widget()]), { config });
  expect(report.findings).toEqual([]);
  expect(report.units()[0].waves.map(({ name }) => name)).toEqual(["CRDs", "Apps"]);
});

test("a kind in capitals selects as well", () => {
  const waves = [{ name: "CRDs", wave: -2, resources: [{ kind: "CUSTOMRESOURCEDEFINITION" }] }];
  expect(linesOf(app("shop", [widgetCrd()]), { config: { waves } })).toHaveLength(1);
});
