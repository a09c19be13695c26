import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { withoutValues } from "@/lib/kube/secrets";
import { changeOf, claim, pruning, withOptions } from "@/e2e/support/builders/changes";
import { reportOf } from "@/e2e/support/builders/estates";
import { estateOf as flux, kustomization, release } from "@/e2e/support/builders/flux";
import { annotated, asHook, configMap, job, object, secret, widget, widgetCrd } from "@/e2e/support/builders/manifests";

const refusalsIn = ({ findings }) =>
  findings.filter(({ rule }) => rule === "apply-refused").map(({ severity, reason }) => `${severity} ${reason}`);
const edited = (old, fresh, options = {}) =>
  refusalsIn(changeOf(pruning("shop", [old]), pruning("shop", [fresh]), options));
const IMMUTABLE = ["error immutable-field"];

const sized = (storage, spec = {}) => claim("data", { resources: { requests: { storage } }, ...spec });
const set = (spec) => object("apps/v1", "StatefulSet", "db", { spec });
const templated = (storage, spec = {}) =>
  set({ volumeClaimTemplates: [{ metadata: { name: "data" }, spec: sized(storage, spec).spec }] });
const binding = (name) =>
  object("rbac.authorization.k8s.io/v1", "RoleBinding", "b", { roleRef: { kind: "Role", name } });
const pod = (container) => object("v1", "Pod", "p", { spec: { containers: [container] } });
const volume = (nodeAffinity) => object("v1", "PersistentVolume", "v", { spec: { nodeAffinity } });
const service = (spec) => object("v1", "Service", "web", { spec });
const fixed = (data) => withoutValues(object("v1", "Secret", "s", { immutable: true, ...data }));
const seed = (image) => job("seed", { image });

test.each([
  ["a Job's template", seed("a"), seed("b"), IMMUTABLE],
  ["a hook's template", asHook("Sync", seed("a")), asHook("Sync", seed("b")), []],
  ["Replace=true alone", seed("a"), withOptions("Replace=true", seed("b")), IMMUTABLE],
  ["Force=true", seed("a"), withOptions("Force=true", seed("b")), []],
  ["a claim that grows", sized("1Gi"), sized("2Gi"), []],
  ["a claim that shrinks", sized("1Gi"), sized("1G"), IMMUTABLE],
  ["another class", claim("data", { storageClassName: "a" }), claim("data", { storageClassName: "b" }), IMMUTABLE],
  ["a class that is spelled out", claim(), claim("data", { storageClassName: "b" }), ["warning immutable-field"]],
  ["a claim template", templated("1Gi"), templated("2Gi"), IMMUTABLE],
  ["the same template, spelled otherwise", templated("1Gi"), templated("1024Mi", { volumeMode: "Filesystem" }), []],
  ["a default that is spelled out", set({}), set({ podManagementPolicy: "OrderedReady" }), []],
  ["a roleRef, which Argo CD reconciles", binding("a"), binding("b"), []],
  ["a roleRef, on the server", binding("a"), withOptions("ServerSideApply=true", binding("b")), IMMUTABLE],
  ["a Pod's arguments", pod({ args: ["a"] }), pod({ args: ["b"] }), IMMUTABLE],
  ["a Pod's image", pod({ image: "a" }), pod({ image: "b" }), []],
  ["a volume's first node", volume(undefined), volume({ required: "a" }), []],
  ["a volume's next node", volume({ required: "a" }), volume({ required: "b" }), IMMUTABLE],
  ["a balancer's class", service({ loadBalancerClass: "a" }), service({ loadBalancerClass: "b" }), IMMUTABLE],
  ["an address that goes with the type", service({ clusterIP: "None" }), service({ type: "ExternalName" }), []],
  ["an immutable Secret's keys", fixed({ data: { a: "" } }), fixed({ stringData: { b: "" } }), IMMUTABLE],
  ["the same keys as stringData", fixed({ data: { a: "" } }), fixed({ stringData: { a: "" } }), []],
  ["SOPS on a ConfigMap", configMap("c"), { ...configMap("c"), sops: {} }, ["warning not-decrypted"]],
  ["a large custom resource", widget(), { ...widget(), spec: { a: "x".repeat(270_000) } }, ["error too-large"]],
  [
    "an immutable ConfigMap",
    { ...configMap("c", { a: "1" }), immutable: true },
    { ...configMap("c", { a: "2" }), immutable: true },
    IMMUTABLE,
  ],
])("an update with %s", (_, old, fresh, wanted) => expect(edited(old, fresh)).toEqual(wanted));

test("the cluster settles what it chose", () => {
  const named = (storageClassName) => claim("shop/data", { storageClassName });
  expect(edited(claim(), named("fast"), { live: [named("fast")] })).toEqual([]);
  expect(edited(claim(), named("fast"), { live: [named("slow")] })).toEqual(IMMUTABLE);
  expect(edited(sized("1Gi"), sized("2Gi"), { live: [claim("shop/data", sized("5Gi").spec)] })).toEqual(IMMUTABLE);
});

test("Flux replaces what it is told to force", () => {
  const moved = (spec) =>
    refusalsIn(changeOf(...["a", "b"].map((image) => flux([[kustomization("jobs", spec), seed(image)]]))));
  expect(moved({})).toEqual(IMMUTABLE);
  expect(moved({ force: true })).toEqual([]);
});

const version = (name, fields = [], more = {}) => {
  const spec = { type: "object", properties: Object.fromEntries(fields.map((field) => [field, { type: "string" }])) };
  return {
    name,
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: "object", properties: { spec } } },
    ...more,
  };
};
const crdWith = (...versions) => widgetCrd({ versions });
const using = (spec, name = "v1") => ({ ...widget("shop/first", name), spec });

test("a stored version cannot go until the cluster has stopped listing it", () => {
  const both = crdWith(version("v1", [], { storage: false }), version("v2"));
  const stored = (...storedVersions) => ({ live: [{ ...both, status: { storedVersions } }] });
  expect(edited(crdWith(version("v1")), crdWith(version("v2")))).toEqual(["error stored-version-removed"]);
  expect(edited(both, crdWith(version("v2")), stored("v1", "v2"))).toEqual(["error stored-version-removed"]);
  expect(edited(both, crdWith(version("v2")), stored("v2"))).toEqual([]);
});

test.each([
  [undefined, ["warning unknown-field"]],
  ["Skip", ["error unknown-field"]],
  ["CreateReplace", []],
])("a new field, where upgrade.crds is %s", (crds, wanted) => {
  const estate = (fields) =>
    flux([
      [release("shop/widgets", { upgrade: { crds } }), crdWith(version("v1", fields))],
      [kustomization("users"), using(Object.fromEntries(fields.map((field) => [field, "x"])))],
    ]);
  expect(refusalsIn(changeOf(estate(["size"]), estate(["size", "colour"])))).toEqual(wanted);
});

test("a field or a version that no CRD has", () => {
  const shop = (resource, syncOptions = []) =>
    pruning("shop", [crdWith(version("v1", ["size"])), resource], { syncPolicy: { syncOptions } });
  const after = (...fresh) => refusalsIn(changeOf(shop(using({})), shop(...fresh)));
  expect(after(using({ size: "x" }))).toEqual([]);
  expect(after(using({ colour: "x" }))).toEqual(["warning unknown-field"]);
  expect(after(using({ colour: "x" }), ["ServerSideApply=true"])).toEqual(["error unknown-field"]);
  expect(refusalsIn(reportOf(shop(using({ colour: "x" }), ["ServerSideApply=true"])))).toEqual(["error unknown-field"]);
  expect(refusalsIn(reportOf(shop(using({ colour: "x" }))))).toEqual([]);
  expect(after(using({}, "v2"))).toEqual(["error version-not-served"]);
});

test("where Git holds no CRD, the cluster's is in force", () => {
  const live = [crdWith(version("v1")), using({})];
  expect(edited(using({}), using({}, "v2"), { live })).toEqual(["error version-not-served"]);
  expect(edited(using({}), using({ size: "x" }), { live })).toEqual([]);
});

const large = configMap("large", { text: "é".repeat(140_000) });

test.each([
  [large, [], ["error too-large"]],
  [large, ["ServerSideApply=true"], []],
  [withOptions("ServerSideApply=false", large), ["ServerSideApply=true"], ["error too-large"]],
  [withOptions("Replace=true", large), [], []],
])("too large for a client-side apply, on a rebuild: %#", (manifest, syncOptions, wanted) => {
  expect(refusalsIn(reportOf(pruning("shop", [manifest], { syncPolicy: { syncOptions } })))).toEqual(wanted);
});

test("an encrypted Secret needs the decryption of its own Kustomization, on a rebuild and in a change", () => {
  const estate = (decryption) => {
    const child = kustomization("mail", { decryption });
    return flux([
      [kustomization("root"), child],
      [child, { ...secret("mail/login"), sops: {} }],
    ]);
  };
  const sops = { provider: "sops" };
  expect(refusalsIn(analyze(estate(sops)))).toEqual([]);
  expect(refusalsIn(analyze(estate(undefined)))).toEqual(["error not-decrypted"]);
  expect(refusalsIn(changeOf(estate(sops), estate(undefined)))).toEqual(["error not-decrypted"]);
  expect(refusalsIn(changeOf(estate(undefined), estate(undefined)))).toEqual([]);
});

test.each([
  ["other/keys", {}, ["error sealed-elsewhere"]],
  ["shop/renamed", {}, ["error sealed-elsewhere"]],
  ["shop/renamed", { "sealedsecrets.bitnami.com/namespace-wide": "true" }, []],
  ["other/keys", { "sealedsecrets.bitnami.com/cluster-wide": "true" }, []],
])("a SealedSecret that moves to %s with %o", (path, scope, wanted) => {
  const sealed = (at) =>
    annotated(object("bitnami.com/v1alpha1", "SealedSecret", at, { spec: { encryptedData: { a: "Ag" } } }), scope);
  expect(edited(sealed("shop/keys"), sealed(path))).toEqual(wanted);
});

test("neither a new key nor a new scope seals the old ciphertext again", () => {
  const sealed = (at, encryptedData) => object("bitnami.com/v1alpha1", "SealedSecret", at, { spec: { encryptedData } });
  const movedTo = (fresh) => edited(sealed("shop/keys", { a: "Ag" }), fresh);
  const wide = { "sealedsecrets.bitnami.com/cluster-wide": "true" };
  expect(movedTo(sealed("other/keys", { a: "Ag", b: "Bg" }))).toEqual(["error sealed-elsewhere"]);
  expect(movedTo(annotated(sealed("other/keys", { a: "Ag" }), wide))).toEqual(["error sealed-elsewhere"]);
  expect(movedTo(sealed("other/keys", { a: "Cg" }))).toEqual([]);
});
