import { expect, test } from "vitest";
import { app, estateOf, lineOf } from "@/e2e/support/builders/estates";
import { certManagerChart, issuer } from "@/e2e/support/builders/manifests";
import { analyze } from "@/lib/analysis/analyze";

test("a root that one of its children manages stays the root, whatever their names", () => {
  const estate = estateOf(app("root", [app("argocd", [issuer()]), app("tls", [], { unread: [certManagerChart()] })]));
  const [root, argocd] = estate.rendering.units;
  argocd.manifests.push(root.definition);
  const report = analyze(estate);
  expect(report.plan().map(({ ref }) => ref.name)).toEqual(["root", "argocd", "tls"]);
  expect(report.findings.map(lineOf)).toEqual(["warning unordered Application/tls > ClusterIssuer/self-signed"]);
});
