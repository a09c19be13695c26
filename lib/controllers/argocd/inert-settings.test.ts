import { expect, test } from "vitest";
import { alarmsOf, app } from "@/e2e/support/builders/estates";
import { annotated, configMap } from "@/e2e/support/builders/manifests";

const hook = (type) => annotated(configMap("seed"), { "argocd.argoproj.io/hook": type });

test("automated sync never runs an Application that holds only hooks", () => {
  expect(alarmsOf(app("seed", [hook("PostSync")]))).toEqual(["warning inert-setting > Application/seed"]);
  expect(alarmsOf(app("seed", [hook("PostSync"), configMap("a")]))).toEqual([]);
  expect(alarmsOf(app("seed", [hook("PostDelete")]))).toEqual([]);
  expect(alarmsOf(app("seed", [hook("PostSync")], { syncPolicy: { automated: undefined } }))).toEqual([]);
});
