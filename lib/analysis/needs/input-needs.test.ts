import { expect, test } from "vitest";
import { alarmsOf, app, STRICT } from "@/e2e/support/builders/estates";
import { configMap, inWave, object } from "@/e2e/support/builders/manifests";

const project = (name = "plumbing") => object("argoproj.io/v1alpha1", "AppProject", name, {}, "argocd");

function inProject(name, unit) {
  unit.definition.spec.project = name;
  return unit;
}

const keys = (wave, name = "plumbing") => inProject(name, app("keys", [configMap("keys")], { wave }));

function set(wave, ...generated) {
  const definition = inWave(wave, object("argoproj.io/v1alpha1", "ApplicationSet", "addons", { spec: {} }, "argocd"));
  return { definition, contents: generated, unread: [], failures: [] };
}

test("an Application ahead of its project holds a gate that waits for it, and no other", () => {
  const root = (wave) => app("root", [project(), keys(wave)]);
  expect(alarmsOf(root(-1), { checks: STRICT })).toEqual(["error deadlock AppProject/plumbing > Application/keys"]);
  expect(alarmsOf(root(-1))).toEqual([]);
  expect(alarmsOf(root(0), { checks: STRICT })).toEqual([]);
});

test.each([
  ["is `default`", app("root", [project("default"), keys(-1, "default")]), {}],
  ["is not in the repository", app("root", [configMap("later"), keys(-1)]), {}],
  ["is the root's own", inProject("plumbing", app("root", [project(), keys(-1)])), {}],
  ["is applied with the root", app("root", [project(), keys(-1)]), { bootstrap: [project()] }],
  ["is kept by an Application of a root set", set(0, inProject("plumbing", app("projects", [project()]))), {}],
])("a project is no need if it %s", (_, root, options) => {
  expect(alarmsOf(root, { checks: STRICT, ...options })).toEqual([]);
});

test("an ApplicationSet ahead of its Applications' project is Degraded, with no custom check", () => {
  const root = (wave) => app("root", [project(), set(wave, keys())]);
  expect(alarmsOf(root(-1))).toEqual(["error deadlock AppProject/plumbing > ApplicationSet/addons"]);
  expect(alarmsOf(root(0))).toEqual([]);
});

test("one Application of a set can bring the project of the others", () => {
  const root = app("root", [set(-1, app("projects", [project()]), keys()), configMap("later")]);
  expect(alarmsOf(root)).toEqual([]);
});
