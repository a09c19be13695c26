import { expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { estateOf, kustomization, release } from "@/e2e/support/builders/flux";
import { object } from "@/e2e/support/builders/manifests";
import { plainText } from "@/lib/model/message";
import { repository, testRenderer } from "@/e2e/support/render/repository";
import { application } from "@/e2e/support/builders/argocd";

const issuer = object("cert-manager.io/v1", "ClusterIssuer", "public");
const certManager = {
  repoURL: "https://charts.example.com",
  chart: "cert-manager",
  helm: { values: "installCRDs: true" },
};

async function findingsOf(files) {
  const folder = repository({ "clusters/prod/units.yaml": kustomization("flux-side"), ...files });
  const renderings = await testRenderer()({ folder });
  expect(renderings).toHaveLength(1);
  const { findings } = analyze({ ...estateOf([]), rendering: renderings[0] });
  return findings.map(({ rule, cause, advice }) => [rule, cause?.kind, plainText(advice)]);
}

it("has a Kustomization need what an Application installs", async () => {
  const files = { "flux-side/issuer.yaml": issuer, "argo/app.yaml": application("tls", certManager) };
  expect(await findingsOf(files)).toEqual([["unordered", "Application", expect.stringContaining("Flux cannot wait")]]);
});

it("has an Application need what a HelmRelease installs", async () => {
  const files = {
    "flux-side/tls.yaml": release("flux-system/cert-manager", { values: { installCRDs: true } }),
    "argo/app.yaml": application("issuers", "issuers"),
    "issuers/issuer.yaml": issuer,
  };
  expect(await findingsOf(files)).toEqual([["unordered", "HelmRelease", expect.not.stringContaining("dependsOn")]]);
});
