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
