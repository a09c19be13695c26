import { describe, expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { alarmsIn, changeOf, claim, pruning, teardownOf, withOptions } from "@/e2e/support/builders/changes";
import { lineOf, STRICT, wordsOf } from "@/e2e/support/builders/estates";
import { estateOf as flux, kustomization, release } from "@/e2e/support/builders/flux";
import {
  annotated,
  chart,
  configMap,
  deployment,
  namespace,
  object,
  widget,
  widgetCrd,
} from "@/e2e/support/builders/manifests";

const keep = (manifest) => annotated(manifest, { "helm.sh/resource-policy": "keep" });
const severitiesOf = (...change) =>
  changeOf(...change)
    .findings.filter(({ rule }) => rule === "data-loss")
    .map(({ severity }) => severity);
const settings = configMap("settings");

describe("Argo CD", () => {
  test.each([
    ["no protection", claim(), {}, ["warning"]],
    ["Prune=false", withOptions("Prune=false", claim()), {}, []],
    ["Prune=false for the Application", claim(), { syncOptions: ["Prune=false"] }, []],
    ["Prune=confirm", withOptions("Prune=confirm", claim()), {}, ["note"]],
    ["Delete=false", withOptions("Delete=false", claim()), {}, ["warning"]],
    ["Helm's keep", keep(claim()), {}, ["warning"]],
    ["pruning off", claim(), { automated: {} }, []],
    ["a manual sync", claim(), { automated: undefined }, []],
  ])("a pruned claim with %s", (_, pruned, syncPolicy, wanted) => {
    const shop = (contents) => pruning("shop", [settings, ...contents], { syncPolicy });
    expect(severitiesOf(shop([pruned]), shop([]))).toEqual(wanted);
  });

  test.each([
    ["no protection", claim(), {}, ["error"]],
    ["Prune=false", withOptions("Prune=false", claim()), {}, ["error"]],
    ["Delete=false", withOptions("Delete=false", claim()), {}, []],
    ["Delete=confirm", withOptions("Delete=confirm", claim()), {}, ["warning"]],
    ["Helm's keep", keep(claim()), {}, []],
    ["no finalizer", claim(), { finalizers: [] }, []],
    ["a CRD in its place", widgetCrd(), {}, []],
  ])("a renamed Application, with %s", (_, held, options, wanted) => {
    const root = (name) => pruning("root", [pruning(name, [held], options)]);
    expect(severitiesOf(root("old"), root("new"))).toEqual(wanted);
  });

  test("nothing is pruned where everything would be, unless allowEmpty says so", () => {
    const emptied = (automated) => [[claim()], []].map((held) => pruning("shop", held, { syncPolicy: { automated } }));
    expect(severitiesOf(...emptied({ prune: true }))).toEqual([]);
    expect(severitiesOf(...emptied({ prune: true, allowEmpty: true }))).toEqual(["warning"]);
  });

  test("a new Application takes over first only behind a gate that holds, ahead of the prune", () => {
    const root = (name) =>
      pruning("root", [pruning(name, [claim()])], { syncPolicy: { syncOptions: ["PruneLast=true"] } });
    expect(severitiesOf(root("old"), root("new"))).toEqual(["error"]);
    expect(severitiesOf(root("old"), root("new"), { checks: STRICT })).toEqual([]);
  });

  test("a Namespace takes a protected claim of another Application", () => {
    const shop = pruning("shop", [withOptions("Prune=false,Delete=false", claim())]);
    const report = changeOf(
      [pruning("base", [settings, namespace("shop")]), shop],
      [pruning("base", [settings]), shop],
    );
    expect(alarmsIn(report)).toEqual([
      "error data-loss Namespace/shop > PersistentVolumeClaim/data ConfigMap/settings Namespace/shop",
    ]);
  });

  test.each([
    [
      "that is still mounted",
      [claim()],
      [deployment("web", { volumes: [{ persistentVolumeClaim: { claimName: "data" } }] })],
      ["error"],
    ],
    [
      "whose class retains",
      [claim("data", { storageClassName: "safe" })],
      [object("storage.k8s.io/v1", "StorageClass", "safe", { reclaimPolicy: "Retain" })],
      ["note"],
    ],
    ["of a database", [object("postgresql.cnpg.io/v1", "Cluster", "db")], [settings], ["warning"]],
    [
      "of an abandoned bucket",
      [object("s3.aws.upbound.io/v1", "Bucket", "b", { spec: { deletionPolicy: "Orphan" } })],
      [settings],
      [],
    ],
  ])("a pruned store %s", (_, pruned, kept, wanted) => {
    expect(severitiesOf(pruning("shop", [...pruned, ...kept]), pruning("shop", kept))).toEqual(wanted);
  });

  test("a claim that is replaced on every sync is lost when its neighbour changes", () => {
    const shop = (value) =>
      pruning("shop", [withOptions("Force=true,Replace=true", claim()), configMap("settings", { value })]);
    expect(severitiesOf(shop("a"), shop("b"))).toEqual(["error"]);
    expect(severitiesOf(shop("a"), shop("a"))).toEqual([]);
  });

  test("the cluster tells of a claim that an unknown kind owns, and of a protection that Git lacks", () => {
    const owner = { ...widget("shop/first"), metadata: { name: "first", namespace: "shop", uid: "1" } };
    const owned = {
      ...claim(),
      metadata: { name: "data", namespace: "shop", ownerReferences: [{ kind: "Widget", name: "first", uid: "1" }] },
    };
    const sides = [pruning("shop", [settings, widget()]), pruning("shop", [settings])];
    expect(alarmsIn(changeOf(...sides))).toEqual([]);
    expect(alarmsIn(changeOf(...sides, { live: [owner, owned] }))).toEqual([
      "warning data-loss Widget/first > PersistentVolumeClaim/data",
    ]);
    expect(alarmsIn(changeOf(...sides, { live: [withOptions("Prune=false", owner), owned] }))).toEqual([]);
  });

  test("what was not read is neither passed in silence nor called lost", () => {
    const unread = { unread: [chart("wiki")] };
    const root = (...children) => pruning("root", [settings, ...children]);
    expect(changeOf(root(pruning("wiki", [], unread)), root()).findings).toMatchObject([
      { severity: "warning", reason: "unread" },
    ]);
    expect(severitiesOf(root(pruning("wiki", [], { ...unread, finalizers: [] })), root())).toEqual([]);
    expect(changeOf(pruning("wiki", [claim()]), pruning("wiki", [], unread)).findings).toMatchObject([
      { severity: "warning", uncertain: true },
    ]);
    expect(
      severitiesOf(
        pruning("wiki", [claim(), settings]),
        pruning("wiki", [settings], { failures: [{ message: "Bad." }] }),
      ),
    ).toEqual([]);
  });

  test("an unread chart that moves to another namespace may leave its data behind", () => {
    const wiki = (name, syncPolicy = {}) =>
      pruning("wiki", [], { unread: [chart("wiki")], destination: { namespace: name }, syncPolicy });
    expect(severitiesOf(wiki("a"), wiki("b"))).toEqual(["warning"]);
    expect(severitiesOf(wiki("a", { automated: {} }), wiki("b", { automated: {} }))).toEqual([]);
  });

  test("a composite's definition takes its claims", () => {
    const spec = { group: "example.com", names: { kind: "XStore" }, claimNames: { kind: "Store" } };
    const xrd = object("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", "xstores.example.com", {
      spec,
    });
    const store = object("example.com/v1", "Store", "orders");
    expect(severitiesOf(pruning("shop", [xrd, store]), pruning("shop", [store]))).toEqual(["error"]);
  });

  test("the words name the empty successor, every object to protect, and the unit that moves", () => {
    const wordsFor = (...sides) =>
      changeOf(...sides)
        .findings.map((one) => wordsOf(one) + plainText(one.advice))
        .join();
    const root = (...held) => pruning("root", [settings, ...held]);
    expect(wordsFor(root(claim("a")), root(claim("b")))).toContain("PersistentVolumeClaim b is new and starts empty");
    const shop = pruning("shop", [claim("a"), claim("b")]);
    expect(wordsFor(root(shop), root())).toContain("protect PersistentVolumeClaim b too");
    expect(wordsFor(root(shop), root(pruning("team", [shop])))).toContain("First annotate Application shop with");
  });

  test("a teardown only notes what it deletes", () => {
    expect(teardownOf(pruning("shop", [claim()])).findings.map(lineOf)).toEqual([
      "note data-loss Application/shop > PersistentVolumeClaim/data",
    ]);
  });
});

describe("Flux", () => {
  const root = kustomization("root", { prune: true });
  const data = claim("shop/data");
  const under = (...units) => flux([[root, ...units.map(([unit]) => unit)], ...units]);
  const marked = (key, value) => annotated(data, { [`kustomize.toolkit.fluxcd.io/${key}`]: value });

  test.each([
    [{ prune: true }, data, ["error"]],
    [{ prune: false }, data, []],
    [{ prune: false, deletionPolicy: "Delete" }, data, ["error"]],
    [{ prune: true, deletionPolicy: "Orphan" }, data, []],
    [{ prune: true, suspend: true }, data, []],
    [{ prune: true }, marked("prune", "Disabled"), []],
    [{ prune: true }, keep(data), ["error"]],
  ])("a renamed Kustomization with %o", (spec, held, wanted) => {
    expect(severitiesOf(under([kustomization("old", spec), held]), under([kustomization("new", spec), held]))).toEqual(
      wanted,
    );
  });

  test("a protection that comes in the same merge is too late", () => {
    const [old, fresh] = ["old", "new"].map((name) => kustomization(name, { prune: true }));
    expect(severitiesOf(under([old, data]), under([fresh, marked("prune", "disabled")]))).toEqual(["error"]);
    expect(severitiesOf(under([old, data]), under([kustomization("old", { prune: false })]))).toEqual(["warning"]);
  });

  test("an object moves safely to a unit that applies it first", () => {
    const [to, from] = ["to", "from"].map((name) => kustomization(name, { prune: true }));
    const waiting = kustomization("from", { prune: true, dependsOn: [{ name: "to" }] });
    expect(severitiesOf(under([from, data], [to]), under([from], [to, data]))).toEqual(["error"]);
    expect(severitiesOf(under([waiting, data], [to]), under([waiting], [to, data]))).toEqual([]);
    expect(severitiesOf(under([from, data]), flux([[root, data]]))).toEqual([]);
  });

  test.each([
    [{ releaseName: "other" }, data, ["error"]],
    [{ storageNamespace: "other" }, data, ["error"]],
    [{ targetNamespace: "shop", releaseName: "wiki" }, data, []],
    [{ releaseName: "other" }, keep(data), []],
  ])("a HelmRelease that gains %o", (spec, held, wanted) => {
    expect(severitiesOf(under([release("shop/wiki"), held]), under([release("shop/wiki", spec), held]))).toEqual(
      wanted,
    );
  });

  test.each([
    [{ enabled: true }, []],
    [{ enabled: true, keep: false }, ["error"]],
  ])("an unread cert-manager chart with the CRD values %o is uninstalled", (crds, wanted) => {
    const users = [kustomization("users"), object("cert-manager.io/v1", "ClusterIssuer", "ca")];
    const installed = under([release("shop/cert-manager")], users);
    installed.rendering.units[1].unread[0].values = { crds };
    expect(severitiesOf(installed, under(users))).toEqual(wanted);
  });

  test("Helm deletes a CRD of its templates with its objects, and none of its crds folder", () => {
    const users = [kustomization("users"), widget("shop/first")];
    const dropped = (generated) => [
      under([release("shop/widgets"), { object: widgetCrd(), source: { file: "crd.yaml", generated } }], users),
      under(users),
    ];
    expect(severitiesOf(...dropped(true))).toEqual(["error"]);
    expect(severitiesOf(...dropped(false))).toEqual([]);
  });
});
