import fc from "fast-check";
import { expect, it } from "vitest";
import { ClusterStore } from "./store";

const KIND = "example.com/Widget";
const widget = fc
  .record({ namespace: fc.constantFrom("x", "y"), name: fc.constantFrom("a", "b", "c"), phase: fc.nat(2) })
  .map(({ phase, ...metadata }) => ({ apiVersion: "example.com/v1", kind: "Widget", metadata, status: { phase } }));
const keyOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;
const objectsOf = (state) =>
  [...(state.kinds.get(KIND)?.namespaces.values() ?? [])].flatMap((bucket) => [...bucket.values()]);

it("gives states that hold the right objects, in order, and never change afterwards", () => {
  const step = fc.tuple(fc.constantFrom("put", "delete", "replace", "read"), widget);
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
      const store = new ClusterStore("test", () => {});
      const model = new Map();
      const given = [];
      for (const [action, object] of [...steps, ["read"]]) {
        if (action === "read") given.push([store.state("a"), [...model.keys()].sort().map((key) => model.get(key))]);
        else if (action === "delete") {
          store.delete(KIND, object.metadata.namespace, object.metadata.name);
          model.delete(keyOf(object));
        } else {
          if (action === "replace") model.clear();
          if (action === "replace") store.replace(KIND, undefined, [object]);
          else store.put(KIND, object);
          model.set(keyOf(object), object);
        }
      }
      for (const [state, expected] of given) expect(objectsOf(state)).toEqual(expected);
    }),
  );
});

it("takes a new list of the same objects as no change", () => {
  const store = new ClusterStore("test", () => {});
  const objects = fc.sample(widget, 1);
  store.replace(KIND, undefined, objects);
  store.setCoverage(KIND, { state: "listed" });
  const before = store.state("a");
  store.replace(KIND, undefined, structuredClone(objects));
  store.setCoverage(KIND, { state: "listed" });
  expect(store.state("a")).toBe(before);
});

it("keeps the structure through a status, a requested sync and a dropped watch, and through nothing more", () => {
  const store = new ClusterStore("test", () => {});
  const [object] = fc.sample(widget, 1);
  const nudged = { ...object.metadata, annotations: { "argocd.argoproj.io/refresh": "normal" } };
  function reshapes(change) {
    const { structure } = store.state("a");
    change();
    return store.state("a").structure !== structure;
  }
  expect(reshapes(() => store.put(KIND, object))).toBe(true);
  expect(reshapes(() => store.setCoverage(KIND, { state: "listed" }))).toBe(true);
  expect(reshapes(() => store.put(KIND, { ...object, status: { phase: "new" } }))).toBe(false);
  expect(reshapes(() => store.put(KIND, { ...object, metadata: nudged, operation: { sync: {} } }))).toBe(false);
  expect(reshapes(() => store.setCoverage(KIND, { state: "stale", error: "cut" }))).toBe(false);
  expect(reshapes(() => store.setCoverage(KIND, { state: "forbidden" }))).toBe(true);
  expect(reshapes(() => store.put(KIND, { ...object, spec: { secretName: "a" } }))).toBe(true);
});
