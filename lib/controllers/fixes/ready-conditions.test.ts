import { expect, it } from "vitest";
import { readyConditionsOf } from "./ready-conditions";

it.each([
  ["", "ConfigMap"],
  ["", "Secret"],
  ["apps", "Deployment"],
  ["rbac.authorization.k8s.io", "Role"],
])("offers no health expression for %s %s, which has no Ready condition", (group, kind) => {
  expect(readyConditionsOf({ group, kind, name: "any" })).toBeUndefined();
});
