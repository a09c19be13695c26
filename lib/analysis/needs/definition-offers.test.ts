import { describe, expect, test } from "vitest";
import { alarmsOf, app, STRICT } from "@/e2e/support/builders/estates";
import { chart, inWave, object, skippingDryRun } from "@/e2e/support/builders/manifests";

const names = { kind: "Shop" };

describe.each([
  [
    "gatekeeper",
    "templates.gatekeeper.sh",
    "ConstraintTemplate",
    { crd: { spec: { names } } },
    "constraints.gatekeeper.sh",
  ],
  ["kro", "kro.run", "ResourceGraphDefinition", { schema: names }, "kro.run"],
  ["kro", "kro.run", "ResourceGraphDefinition", { schema: { ...names, group: "example.com" } }, "example.com"],
  [
    "crossplane",
    "apiextensions.crossplane.io",
    "CompositeResourceDefinition",
    { group: "example.com", names: { kind: "XShop" }, claimNames: names },
    "example.com",
  ],
  ["kratix", "platform.kratix.io", "Promise", { api: { spec: { group: "example.com", names } } }, "example.com"],
])("%s: %s/%s", (operator, group, kind, spec, definedGroup) => {
  const definer = object(`${group}/v1`, kind, "shops", { spec });
  const shop = object(`${definedGroup}/v1`, "Shop", "main");
  const alarms = (...contents) =>
    alarmsOf(app("root", [app(operator, [], { wave: -1, unread: [chart(operator)] }), app("shops", contents)]), {
      checks: STRICT,
    });

  test("is no CRD to the dry run, though its operator comes first", () => {
    expect(alarms(definer, inWave(1, shop))).toEqual([`error dry-run-blocked ${kind}/shops > Shop/main`]);
  });

  test("cannot come after what it defines", () => {
    expect(alarms(skippingDryRun(shop), inWave(1, definer))).toEqual([`error deadlock ${kind}/shops > Shop/main`]);
  });
});
