import { expect, test } from "vitest";
import { alarmsOf, app, linesOf } from "@/e2e/support/builders/estates";
import {
  certManagerChart,
  chart,
  inWave,
  issuer,
  object,
  subscription,
  widget,
  widgetCrd,
} from "@/e2e/support/builders/manifests";

const BLOCKED = "error dry-run-blocked Subscription/cert-manager > ClusterIssuer/self-signed";
const contents = [subscription("cert-manager"), inWave(1, issuer())];

test("a later wave does not help a kind whose CRD comes at run time", () => {
  expect(linesOf(app("tls", contents))).toEqual([BLOCKED]);
});

test.each([
  ["3.0", true],
  ["3.1", false],
])("on %s the Application's own skip option leaves it blocked: %s", (version, blocked) => {
  const unit = app("tls", contents, { syncPolicy: { syncOptions: ["SkipDryRunOnMissingResource=true"] } });
  expect(linesOf(unit, { version }).includes(BLOCKED)).toBe(blocked);
});

test("a CRD in a child Application does not count", () => {
  const root = app("root", [app("crds", [widgetCrd()], { wave: -1 }), widget()]);
  expect(linesOf(root)).toEqual([
    "error dry-run-blocked CustomResourceDefinition/widgets.widgets.example.com > Widget/first",
  ]);
});

test("a CRD in the same Application spares the dry run, from any wave or an unread chart", () => {
  expect(linesOf(app("shop", [inWave(5, widgetCrd()), widget()]))).toEqual([]);
  expect(linesOf(app("tls", [inWave(1, issuer())], { unread: [certManagerChart()] })).join()).not.toContain("dry-run");
});

test("an unread source beside it could hold the CRD", () => {
  expect(linesOf(app("tls", contents, { unread: [chart("house-bundle")] }))).not.toContain(BLOCKED);
});

test("a guess from a package's name is never an error", () => {
  const provider = object("pkg.crossplane.io/v1", "Provider", "aws", {
    spec: { package: "xpkg.upbound.io/upbound/provider-aws-s3:v1" },
  });
  const unit = app("cloud", [provider, inWave(1, object("aws.upbound.io/v1beta1", "ProviderConfig", "default"))]);
  expect(alarmsOf(unit)).toEqual(["warning dry-run-blocked Provider/aws > ProviderConfig/default"]);
});

test("an XRD brings its kinds at run time", () => {
  const xrd = object("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", "xwidgets.widgets.example.com", {
    spec: { names: { kind: "XWidget" }, claimNames: { kind: "Widget" } },
  });
  expect(alarmsOf(app("cloud", [xrd, inWave(1, widget())]))).toEqual([
    "error dry-run-blocked CompositeResourceDefinition/xwidgets.widgets.example.com > Widget/first",
  ]);
});

test("an unread source spares the error only if it could hold the CRD", () => {
  const url = { type: "url", name: "https://example.com/a.json", reason: "Offline." };
  expect(alarmsOf(app("tls", contents, { unread: [url] }))).not.toContain(BLOCKED);
  expect(alarmsOf(app("tls", contents, { unread: [{ ...url, dataOnly: true }] }))).toEqual([BLOCKED]);
  expect(alarmsOf([app("tls", contents), app("crds", [], { unread: [url] })])).toEqual([]);
});
