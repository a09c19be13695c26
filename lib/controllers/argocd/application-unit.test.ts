import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { app, estateOf } from "@/e2e/support/builders/estates";
import { configMap, secret } from "@/e2e/support/builders/manifests";
import { exclusionsOf } from "./settings/exclusions";

const EDGE = "https://edge.example.com";

test.each([
  [{ server: EDGE }, ["Secret"]],
  [{ server: undefined, name: "edge" }, ["Secret"]],
  [{ server: undefined, name: "in-cluster" }, ["ConfigMap"]],
  [{ server: "https://other.example.com" }, ["Secret", "ConfigMap"]],
])("exclusions for single clusters leave the destination %j with %j", (destination, kinds) => {
  const config = { clusters: [{ name: "edge", server: EDGE }] };
  const estate = estateOf(app("shop", [configMap("a"), secret("b")], { destination }), { config });
  estate.argocd.instances[0].excludes = exclusionsOf({
    exclusions: [
      { kinds: ["ConfigMap"], clusters: ["https://edge.*"] },
      { kinds: ["Secret"], clusters: ["https://kubernetes.default.svc"] },
    ],
  });
  const [{ waves }] = analyze(estate).plan();
  expect(waves[0].resources.map(({ kind }) => kind)).toEqual(kinds);
});
