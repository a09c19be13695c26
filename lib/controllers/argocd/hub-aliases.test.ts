import { expect, test } from "vitest";
import { destinationCluster } from "@/lib/model/destination";
import { HOME_CLUSTER, refOf } from "@/lib/model/ref";
import { app } from "@/e2e/support/builders/estates";
import { hubAliases } from "./hub-aliases";

const HUB_URL = "https://hub.example.com";

/** The Application `shop`, at home and on `holder`. */
const twins = (holder, atHome, there = atHome) =>
  [
    [HOME_CLUSTER, atHome],
    [holder, there],
  ].map(([cluster, destination]) => {
    const { definition: object } = app("shop", [], { destination: { server: undefined, ...destination } });
    return { ref: refOf(object, cluster), definition: { object } };
  });

test.each([
  ["a name", "hub", { name: "hub" }, []],
  ["a URL", HUB_URL, { server: HUB_URL }, []],
  ["a registered cluster", "hub", { server: HUB_URL }, [{ name: "hub", server: HUB_URL }]],
])("%s under which the hub deploys its own Applications means the home cluster", (_, holder, destination, known) => {
  const informed = [...known, ...hubAliases(twins(holder, destination), known)];
  expect(destinationCluster(destination, informed)).toBe(HOME_CLUSTER);
  expect(destinationCluster({ name: "edge" }, informed)).toBe("edge");
});

test("an Argo CD on another cluster may have Applications of the same names", () => {
  expect(hubAliases(twins("edge", { name: "in-cluster" }), [])).toEqual([]);
  expect(hubAliases(twins("edge", { name: "edge" }, { name: "in-cluster" }), [])).toEqual([]);
});

test("a cluster with a context of its own stays apart", () => {
  expect(hubAliases(twins("hub", { name: "hub" }), [{ name: "hub", context: "hub" }])).toEqual([]);
});
