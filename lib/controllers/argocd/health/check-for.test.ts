import { expect, test } from "vitest";
import { parseKindKey } from "@/lib/model/ref";
import { checkFor, countsAsMissing } from "./check-for";
import { argoCd } from "@/e2e/support/health/believe";

const check = (instance, key) => checkFor(instance, parseKindKey(key).group, parseKindKey(key).kind);
const custom = (key, proves = "readiness") => ({ key, scriptId: key, carrier: {}, probe: () => ({ proves }) });
const withChecks = (...customChecks) => ({ ...argoCd("3.5"), customChecks });

test.each([
  ["2.14", "apiextensions.k8s.io/CustomResourceDefinition", "none", "nothing"],
  ["3.0", "apiextensions.k8s.io/CustomResourceDefinition", "built-in", "readiness"],
  ["2.7", "cert-manager.io/ClusterIssuer", "none", "nothing"],
  ["2.10", "cert-manager.io/ClusterIssuer", "built-in", "readiness"],
  ["3.0", "ec2.aws.crossplane.io/VPC", "none", "nothing"],
  ["3.1", "ec2.aws.crossplane.io/VPC", "built-in", "nothing"],
  ["3.1", "pkg.crossplane.io/Provider", "built-in", "readiness"],
  ["3.5", "apps/Deployment", "built-in", "readiness"],
  ["3.5", "Service", "built-in", "nothing"],
  ["3.5", "argoproj.io/Application", "none", "nothing"],
  ["3.5", "argoproj.io/ApplicationSet", "built-in", "nothing"],
  ["3.5", "operators.coreos.com/Subscription", "built-in", "nothing"],
  ["3.5", "gateway.networking.k8s.io/Gateway", "built-in", "unknown"],
  ["3.5", "pulumi.com/Stack", "none", "nothing"],
])("on %s, %s has a check of origin %s that proves %s", (version, key, origin, proves) => {
  expect(check(argoCd(version), key)).toMatchObject({ origin, proves });
});

test("a wildcard takes over from an exact built-in check in the release that removed it", () => {
  const key = "sql.cnrm.cloud.google.com/SQLInstance";
  expect(check(argoCd("3.2"), key)).toMatchObject({ label: "built-in Lua", passesStaleStatus: true });
  expect(check(argoCd("3.3"), key)).toMatchObject({
    label: "built-in Lua: *.cnrm.cloud.google.com/*",
    passesStaleStatus: false,
  });
});

test("an exact key beats a wildcard, which beats every built-in check and misses core kinds", () => {
  const instance = withChecks(custom("*/*"), custom("apps/Deployment"));
  const labels = ["apps/Deployment", "cert-manager.io/Issuer", "Pod"].map((key) => check(instance, key).label);
  expect(labels).toEqual(["argocd-cm: apps/Deployment", "argocd-cm: */*", "built-in"]);
  expect(check(instance, "Pod")).toBe(check(instance, "Pod"));
});

test("overlapping wildcards prove what the weaker one does", () => {
  expect(check(withChecks(custom("*"), custom("a.io/*", "nothing")), "a.io/B").proves).toBe("nothing");
});

test("no script makes a Subscription prove readiness", () => {
  const key = "operators.coreos.com/Subscription";
  expect(check(withChecks(custom(key)), key)).toMatchObject({ origin: "custom", proves: "nothing" });
});

test("up to 3.3 an absent resource counts if it has a Go check or an exact entry", () => {
  const customizedKeys = new Set(["a.io/B", "c.io/*", "argoproj.io/Application"]);
  const keys = ["apps/Deployment", "a.io/B", "c.io/D", "cert-manager.io/Issuer", "argoproj.io/Application"];
  const counted = (version) =>
    keys.filter((key) => countsAsMissing({ ...argoCd(version), customizedKeys }, ...key.split("/")));
  expect(counted("3.3")).toEqual(["apps/Deployment", "a.io/B"]);
  expect(counted("3.4")).toEqual([]);
});
