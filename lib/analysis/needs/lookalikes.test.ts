import { expect, test } from "vitest";
import { alarmsOf, app, linesOf, reportOf, wordsOf } from "@/e2e/support/builders/estates";
import { chart, issuer, object, subscription, widget } from "@/e2e/support/builders/manifests";

test.each([
  ["widgets-operator", widget()],
  ["acme-suite", widget()],
  ["cluster-kube-descheduler-operator", object("operator.openshift.io/v1", "KubeDescheduler", "first")],
  ["costmanagement-metrics-operator", object("costmanagement-metrics-cfg.openshift.io/v1", "Config", "first")],
])("the unknown package %s is guessed to bring the kind beside it", (name, resource) => {
  expect(linesOf(app("a", [subscription(name), resource]))).toEqual([
    `warning dry-run-blocked Subscription/${name} > ${resource.kind}/first`,
  ]);
});

test.each([
  ["a kind of the platform", [subscription("network-observer"), object("network.openshift.io/v1", "Egress", "a")]],
  ["a kind of a known operator", [subscription("acme-suite"), issuer()]],
  ["one of two packages", [subscription("acme-suite"), subscription("other-suite"), widget()]],
])("no guess is made for %s", (_, contents) => {
  expect(alarmsOf(app("a", contents))).toEqual([]);
});

test.each([
  ["main", "xpkg.upbound.io/upbound/provider-terraform:v1", "tf.upbound.io"],
  ["crossplane-provider-aws", "registry.example.com/mirrored:v1", "aws.crossplane.io"],
])("the Provider %s of %s is guessed to serve %s", (name, image, group) => {
  const provider = object("pkg.crossplane.io/v1", "Provider", name, { spec: { package: image } });
  expect(alarmsOf(app("a", [provider, object(`${group}/v1`, "ProviderConfig", "default")]))).toEqual([
    `warning dry-run-blocked Provider/${name} > ProviderConfig/default`,
  ]);
});

test("an unread chart with a telling name is named in a note", () => {
  const { findings } = reportOf([app("tools", [], { unread: [chart("widgets-operator")] }), app("shop", [widget()])]);
  expect(findings.map(({ severity }) => severity)).toEqual(["note"]);
  expect(wordsOf(findings[0])).toContain("that is widgets-operator in Application tools");
});
