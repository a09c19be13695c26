import { expect, it } from "vitest";
import { holdsCrdOf, passesCrd } from "./crd-order";

/** A unit with one resource in each wave, from 0. */
function unitOf(...resources) {
  const unit = { waves: [] };
  unit.waves = resources.map((resource, wave) => ({
    resources: [
      Object.assign(resource, {
        ref: resource.ref ?? { group: resource.kind.split("/")[0] },
        unit,
        wave: { phase: "Sync", wave },
      }),
    ],
  }));
  return unit;
}

const widget = () => ({ kind: "example.com/Widget" });
const crd = () => ({
  kind: "apiextensions.k8s.io/CustomResourceDefinition",
  object: { spec: { group: "example.com", names: { kind: "Widget" } } },
});

it("keeps an Application with CRDs ahead of the one that uses them", () => {
  const [definer, other, user] = [crd(), { kind: "ConfigMap" }, widget()].map((held) => ({
    kind: "argoproj.io/Application",
    child: unitOf(held),
  }));
  unitOf(definer, other, user);
  expect([passesCrd(definer, 3), passesCrd(user, -1)]).toEqual([true, true]);
  expect([passesCrd(definer, 1), passesCrd(user, 1), passesCrd(other, -1), passesCrd(other, 3)]).not.toContain(true);
  expect([holdsCrdOf(definer.child, user.child), holdsCrdOf(user.child, definer.child)]).toEqual([true, false]);
});

it("knows the CRDs of a chart that only the catalog describes", () => {
  const standIn = { kind: crd().kind, ref: { group: "apiextensions.k8s.io", name: "*.example.com" } };
  expect(holdsCrdOf(unitOf(standIn), unitOf(widget()))).toBe(true);
});
