import { expect, test } from "vitest";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { bulky, byContent } from "./cells";
import { Pass } from "./pass";

const LISTED = { state: "listed" };
const structure = { restoreLinks() {} };

/** ConfigMaps as `namespace/name` → object. */
function estateOf(objects, now = 0, coverage = LISTED) {
  const namespaces = new Map();
  for (const [path, object] of Object.entries(objects)) {
    const [namespace, name] = path.split("/");
    namespaces.set(namespace, new Map(namespaces.get(namespace)).set(name, object));
  }
  return { now, clusters: new Map([[HOME_CLUSTER, { kinds: new Map([["ConfigMap", { coverage, namespaces }]]) }]]) };
}

function cells() {
  const runs = [];
  const size = byContent((name, { live }) => {
    runs.push(name);
    return { size: live.cluster(HOME_CLUSTER).get("ConfigMap", "shop", name)?.size ?? 0 };
  });
  const total = (_, tracker) => {
    runs.push("total");
    return tracker.read(size, "a").size + tracker.read(size, "b").size;
  };
  return { runs, size, total };
}

const [one, two] = [{ size: 1 }, { size: 2 }];

test("a change runs only the cells that read it, and stops where the result is the same", () => {
  const { runs, total } = cells();
  const first = new Pass(structure, estateOf({ "shop/a": one, "shop/b": two }));
  expect(first.read(total)).toBe(3);
  runs.length = 0;

  const second = new Pass(structure, estateOf({ "shop/a": one, "shop/b": { size: 2, noise: true } }), first);
  expect([second.read(total), runs.splice(0)]).toEqual([3, ["b"]]);
  const third = new Pass(structure, estateOf({ "shop/a": one }), second);
  expect([third.read(total), runs.splice(0)]).toEqual([1, ["b", "total"]]);
});

test("a list sees objects come and go, in one namespace or in all", () => {
  const count = (namespace, { live }) => live.cluster(HOME_CLUSTER).list("ConfigMap", namespace).length;
  let pass;
  const counts = [{}, { "shop/a": one }, { "shop/a": one, "bank/a": one }, { "bank/a": one }].map((objects) => {
    pass = new Pass(structure, estateOf(objects), pass);
    return `${pass.read(count, "shop")} of ${pass.read(count, undefined)}`;
  });
  expect(counts).toEqual(["0 of 0", "1 of 1", "1 of 2", "0 of 1"]);
});

test("a result that looked at the clock changes as its deadline is crossed, either way", () => {
  const isLate = (_, { live }) => live.hasLasted(0, 60);
  let pass;
  const answers = [0, 59, 60, 90, 30].map((now) => (pass = new Pass(structure, estateOf({}, now), pass)).read(isLate));
  expect(answers).toEqual([false, false, true, true, false]);
});

test("a pass that has been overtaken still answers for its own moment", () => {
  const { total } = cells();
  const first = new Pass(structure, estateOf({ "shop/a": one }));
  const second = new Pass(structure, estateOf({ "shop/a": two }), first);
  const third = new Pass(structure, estateOf({ "shop/a": two, "shop/b": two }), second);
  expect([third, first, second].map((pass) => pass.read(total))).toEqual([4, 1, 2]);
});

test("a change that a cell's dependent slept through is not lost", () => {
  const { size, total } = cells();
  const first = new Pass(structure, estateOf({ "shop/a": one }));
  first.read(total);
  const second = new Pass(structure, estateOf({ "shop/a": two }), first);
  second.read(size, "a");
  expect(new Pass(structure, second.estate, second).read(total)).toBe(2);
});

test("a change of coverage runs the cells that asked about it", () => {
  const knows = (_, { live }) => live.cluster(HOME_CLUSTER).knows("ConfigMap", "shop");
  let pass;
  const answers = [LISTED, { state: "forbidden" }, { state: "stale" }].map((coverage) =>
    (pass = new Pass(structure, estateOf({}, 0, coverage), pass)).read(knows),
  );
  expect(answers).toEqual([true, false, true]);
});

test("of many bulky results, those that nobody asks for any more are let go", () => {
  const runs = [];
  const page = bulky((key) => (runs.push(key), { key }));
  const keys = Array.from({ length: 300 }, (_, key) => key);
  let pass = new Pass(structure, estateOf({}));
  for (const key of keys) pass.read(page, key);
  for (let count = 0; count < 5; count++) {
    pass = new Pass(structure, pass.estate, pass);
    for (const key of keys.slice(0, 150)) pass.read(page, key);
  }
  expect(runs.splice(0)).toEqual(keys);
  expect([pass.read(page, 200), runs]).toEqual([{ key: 200 }, [200]]);
});
