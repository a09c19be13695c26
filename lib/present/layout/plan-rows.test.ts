import { expect, test } from "vitest";
import { estateOf, kustomization } from "@/e2e/support/builders/flux";
import { configMap } from "@/e2e/support/builders/manifests";
import { diffRevisions } from "@/lib/features/diff/judge-merge";
import { planRows } from "./plan-rows";

test("a unit that the merge harms without touching it has a row, ahead of the harmless ones", () => {
  const root = kustomization("root", { prune: true });
  const [cache, shop] = [
    kustomization("cache", { prune: true }),
    kustomization("shop", { dependsOn: [{ name: "cache" }] }),
  ];
  const base = estateOf([
    [root, cache, shop],
    [cache, configMap("default/a")],
    [shop, configMap("default/b")],
  ]);
  const head = estateOf([
    [root, shop],
    [shop, configMap("default/b")],
  ]);
  const told = (cards) => cards.map(({ ref, mark }) => `${ref.name} ${mark.tone}`);
  expect(
    planRows(diffRevisions([base], [head])).map(({ ref, mark, waves, bystanders }) => [
      `${ref.name} ${mark.word}`,
      waves.flatMap(({ cards }) => told(cards)),
      told(bystanders),
    ]),
  ).toEqual([
    ["shop is not changed", [], ["shop bad"]],
    ["root syncs", ["cache unknown"], []],
    ["cache is deleted", ["a unknown"], []],
  ]);
});
