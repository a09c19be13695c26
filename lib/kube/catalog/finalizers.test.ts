import { expect, test } from "vitest";
import { finalizerNamed, finalizerOfKind } from "./finalizers";

test.each([
  ["finalizers.fluxcd.io", "helm.toolkit.fluxcd.io/HelmRelease", "helm-controller"],
  ["finalizers.fluxcd.io", "source.toolkit.fluxcd.io/GitRepository", "source-controller"],
  ["finalizers.fluxcd.io", "image.toolkit.fluxcd.io/ImagePolicy", undefined],
  ["group.ingress.k8s.aws/shop", "networking.k8s.io/Ingress", "aws-load-balancer-controller"],
  ["post-delete-finalizer.argocd.argoproj.io/cleanup", "argoproj.io/Application", "argo-cd"],
  ["example.com/hold", "keda.sh/ScaledObject", undefined],
])("%s on a %s is cleared by %s", (name, kind, by) => {
  expect(finalizerNamed(name, kind)?.by).toBe(by);
});

test("a kind gets a finalizer only if its operator adds one", () => {
  expect(finalizerOfKind("ceph.rook.io/CephCluster")?.by).toBe("rook-ceph");
  expect(finalizerOfKind("cert-manager.io/Certificate")).toBeUndefined();
});
