import { expect, test } from "vitest";
import { changesStructure } from "./structure-change";

const running = (image, revision = "1") => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop", annotations: { "deployment.kubernetes.io/revision": revision } },
  spec: { template: { spec: { containers: [{ name: "main", image }] } } },
});

test.each([
  ["example.com/web:1", "example.com/web:2", false],
  ["example.com:5000/web:1", "example.com:5000/web@sha256:0123", false],
  ["quay.io/jetstack/cert-manager-controller:v1.15.0", "quay.io/jetstack/cert-manager-controller:v1.16.0", false],
  ["example.com:5000/web", "example.com:5000/cert-manager-controller", true],
  ["quay.io/argoproj/argocd:v2.14.0", "quay.io/argoproj/argocd:v3.0.0", true],
  ["ghcr.io/fluxcd/kustomize-controller:v1.6.0", "ghcr.io/fluxcd/kustomize-controller:v1.7.0", true],
  ["ghcr.io/fluxcd/helm-controller:v1.4.0", "ghcr.io/fluxcd/helm-controller:v1.5.0", true],
])("a rollout from %s to %s is a change of structure: %s", (from, to, isStructural) => {
  expect(changesStructure(running(from), running(to, "2"))).toBe(isStructural);
});
