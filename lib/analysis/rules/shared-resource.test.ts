import { expect, test } from "vitest";
import { alarmsIn, changeOf, pruning } from "@/e2e/support/builders/changes";
import { linesOf } from "@/e2e/support/builders/estates";
import { asHook, configMap } from "@/e2e/support/builders/manifests";

const settings = (value, path = "settings") => configMap(path, { value });
const both = (a, b, options = {}) => [pruning("a", [a]), pruning("b", [b], options)];
const FIGHT = ["warning shared-resource Application/b > ConfigMap/settings"];

test.each([
  ["different contents", both(settings("1"), settings("2")), FIGHT],
  ["the same contents", both(settings("1"), settings("1", "shop/settings")), []],
  ["other namespaces", both(settings("1"), settings("2", "other/settings")), []],
  [
    "other clusters",
    both(settings("1"), settings("2"), { destination: { server: "https://edge.example.com", namespace: "shop" } }),
    [],
  ],
  ["hooks", both(asHook("Sync", settings("1")), asHook("Sync", settings("2"))), []],
  [
    "one unit",
    pruning("a", [settings("1"), settings("2", "shop/settings")]),
    ["warning shared-resource > ConfigMap/settings"],
  ],
])("two manifests of one name, with %s", (_, apps, wanted) =>
  expect(linesOf(apps).filter((line) => line.includes("shared"))).toEqual(wanted),
);

test("a change reports the fight that it starts, and not one that goes on", () => {
  const fighting = both(settings("1"), settings("2"));
  expect(alarmsIn(changeOf(both(settings("1"), settings("1")), fighting))).toEqual(FIGHT);
  expect(alarmsIn(changeOf(fighting, both(settings("1"), settings("3"))))).toEqual([]);
});

test("a second object starts a new fight between the same units", () => {
  const over = (value) => both([settings("1"), settings("1", "more")], [settings("2"), settings(value, "more")]);
  expect(alarmsIn(changeOf(over("1"), over("2")))).toEqual([expect.stringContaining("ConfigMap/more")]);
});
