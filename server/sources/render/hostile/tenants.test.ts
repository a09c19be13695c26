/** Wavegate's credentials open both tenants' repositories. The tenant "shop" tries to have the bank's rendered. */
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fluxUnit, troubleOf } from "@/e2e/support/render/hostile";
import {
  CANARY,
  chart,
  commitFiles,
  namesOf,
  repository,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  unitNamed,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap, REMOTE } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { basic, serveGit } from "@/e2e/support/render/servers";
import { refOf } from "@/lib/model/ref";
import { LiveDefinitions } from "../model/live-definitions";
import { tenancyOf } from "../walk/tenancy";

const liveOf = (objects) => objects.map((object) => ({ object, cluster: "in-cluster" }));
const readersOf = ({ units }) =>
  units.filter((each) => JSON.stringify(each).includes(CANARY)).map(({ ref }) => ref.name);
const SHARED = { hasTenants: true };

async function gitHost() {
  const root = scratchFolder();
  const { url } = await serveGit(root, basic("me:pw"));
  const config = '[credential]\nhelper = "!f() { echo username=me; echo password=pw; }; f"';
  stubEnvironment("GIT_CONFIG_GLOBAL", join(writeFiles(scratchFolder(), { config }), "config"));
  const publish = (name, files) => commitFiles(repository({}, join(root, "git", name)), files);
  const bankCommit = publish("bank", { "d/a.yaml": configMap(CANARY), "d/kustomization.yaml": "resources: [a.yaml]" });
  const renderer = testRenderer();
  const renderWith = async (options, ...objects) =>
    (await renderer({ offline: false, allowedHosts: ["127.0.0.1"], live: liveOf(objects), ...options }))[0];
  const render = (...objects) => renderWith({}, ...objects);
  return { shop: `${url}/git/shop`, bank: `${url}/git/bank`, bankCommit, publish, render, renderWith };
}

const inNamespace = (namespace, object) => ({ ...object, metadata: { ...object.metadata, namespace } });

describe("under Argo CD", () => {
  const project = (name, sourceRepos, namespace, spec = {}) => ({
    apiVersion: "argoproj.io/v1alpha1",
    kind: "AppProject",
    metadata: { name, namespace: "argocd" },
    spec: { sourceRepos, destinations: [{ server: "*", namespace }], ...spec },
  });
  const app = (name, repoURL, project, path = "d") => application(name, { repoURL, path }, { project });

  it("a tenant's units, and the units in them, keep to its project", async () => {
    const { shop, bank, publish, render } = await gitHost();
    const set = (name) => ({
      ...inNamespace("shop", app(name, "", "")),
      kind: "ApplicationSet",
      spec: {
        generators: [{ git: { repoURL: bank, files: [{ path: "d/a.yaml" }] } }],
        template: { metadata: { name: "{{metadata.name}}" }, spec: { project: "{{kind}}" } },
      },
    });
    publish("shop", {
      "base/kustomization.yaml": { resources: [`${bank}//d`] },
      "units/all.yaml": [
        app("child", bank, "platform"),
        inNamespace("shop", app("child-at-home", bank, "platform")),
        set("set"),
        fluxUnit("GitRepository", "bank", { url: bank }),
        fluxUnit("Kustomization", "flux", { sourceRef: { kind: "GitRepository", name: "bank" }, path: "d" }),
      ],
    });
    const rendering = await render(
      project("platform", ["*"], "*"),
      project("shop", [shop], "shop", { sourceNamespaces: ["shop"] }),
      app("direct", bank, "shop"),
      application(
        "values",
        [
          { repoURL: shop, path: "base", helm: { valueFiles: ["$bank/d/a.yaml"] } },
          { repoURL: bank, ref: "bank" },
        ],
        { project: "shop" },
      ),
      app("base", shop, "shop", "base"),
      app("holder", shop, "shop", "units"),
      inNamespace("shop", app("borrowed", bank, "platform")),
    );
    expect(JSON.stringify(rendering)).not.toContain(CANARY);
    const refused = ["direct", "base", "child", "set", "flux"].map((name) => troubleOf(unitNamed(rendering, name)));
    expect(refused).toEqual(refused.map(() => expect.stringContaining(`does not permit ${bank}`)));
    for (const name of ["borrowed", "child-at-home"])
      expect(troubleOf(unitNamed(rendering, name))).toContain("no project platform that admits the namespace shop");
  });

  it("a root that may create Applications gives each its own project, before the cluster has it", async () => {
    const { shop, bank, publish, render } = await gitHost();
    publish("shop", { "d/bank.yaml": app("bank", bank, "bank") });
    const names = async (spec) => {
      const projects = [project("root", [shop], "argocd", spec), project("bank", [bank], "bank")];
      return namesOf(unitNamed(await render(...projects, app("root", shop, "root")), "bank"));
    };
    expect(await names({})).toEqual([CANARY]);
    expect(await names({ namespaceResourceBlacklist: [{ group: "argoproj.io", kind: "*" }] })).toEqual([]);
  });

  it("AppProjects that cannot be read leave an Application only what is public", async () => {
    const { bank, renderWith } = await gitHost();
    const kinds = new Map([["argoproj.io/AppProject", { coverage: { state: "forbidden" } }]]);
    for (const options of [{ destinations: new Map([["in-cluster", { kinds }]]) }, { config: SHARED }]) {
      const rendering = await renderWith(options, app("direct", bank, "shop"));
      expect([readersOf(rendering), troubleOf(rendering.units[0])]).toEqual([
        [],
        expect.stringContaining("its AppProject"),
      ]);
    }
  });

  it("with no cluster, the working folder's projects hold", async () => {
    const { shop, bank, publish, renderWith } = await gitHost();
    publish("shop", { "d/a.yaml": [project("shop", ["*"], "*"), app("child", bank, "bank")] });
    const folder = repository({
      "apps/all.yaml": [
        ...[project("shop", [shop], "default"), project("bank", [bank], "default")],
        ...[app("bank", bank, "bank"), app("thief", bank, "shop"), app("holder", shop, "shop")],
      ],
    });
    const rendering = await renderWith({ folder, roots: [{ path: "apps" }], config: SHARED });
    expect([readersOf(rendering), unitNamed(rendering, "holder").leftOut.length]).toEqual([["bank"], 2]);
  });

  it("a status opens a private host only if a tenant could not have written it to that end", async () => {
    const { bank, renderWith } = await gitHost();
    const isCalled = async (sourceRepos, namespace, config = {}) => {
      const forged = { ...inNamespace(namespace, app("a", bank, "shop")), status: { sync: { status: "Synced" } } };
      const bounds = project("shop", sourceRepos, "shop", { sourceNamespaces: ["shop"] });
      return readersOf(await renderWith({ allowedHosts: undefined, config }, bounds, forged)).length > 0;
    };
    expect([await isCalled(["*"], "shop"), await isCalled(["*"], "argocd", SHARED)]).toEqual([false, false]);
    expect([await isCalled([bank], "shop", SHARED), await isCalled(["*"], "argocd")]).toEqual([true, true]);
  });
});

describe("under Flux", () => {
  const source = (namespace, name, url, commit) => ({
    ...fluxUnit("GitRepository", name, { url }, namespace),
    status: commit && { artifact: { revision: `main@sha1:${commit}` } },
  });
  const unit = (namespace, name, sourceRef, reason = "DependencyNotReady") => ({
    ...fluxUnit("Kustomization", name, { sourceRef: { kind: "GitRepository", ...sourceRef }, path: "d" }, namespace),
    status: { conditions: [{ type: "Ready", status: "False", reason }] },
  });

  it("a tenant gets what the cluster has fetched for it, and no more", async () => {
    const { shop, bank, bankCommit, publish, render } = await gitHost();
    const toBank = { name: "own", namespace: "bank" };
    const shopCommit = publish("shop", {
      "d/kustomization.yaml": { resources: ["child.yaml", `${bank}//d`] },
      "d/child.yaml": [unit("bank", "child", toBank), unit("flux-system", "admin", toBank)],
    });
    const rendering = await render(
      source("bank", "own", bank, bankCommit),
      unit("bank", "bank", { name: "own" }),
      unit("partner", "allowed", toBank),
      source("shop", "own", shop, shopCommit),
      unit("shop", "shop", { name: "own" }),
      source("shop", "never-fetched", bank),
      unit("shop", "never-fetched", { name: "never-fetched" }),
      source("shop", "moved", `${bank}/`, shopCommit),
      unit("shop", "moved", { name: "moved" }),
      unit("shop", "denied", toBank, "AccessDenied"),
    );
    const reading = rendering.units.filter((each) => namesOf(each).includes(CANARY)).map(({ ref }) => ref.name);
    expect(reading).toEqual(["bank", "allowed"]);
    expect(namesOf(unitNamed(rendering, "shop"))).toEqual(["child", "admin"]);
    const alone = await render(source("shop", "s", bank), unit("shop", "u", { name: "s" }));
    expect(troubleOf(alone.units[0])).toContain("only once the cluster has fetched it");
  });

  it("the working folder and the stand-ins are open only to a tenant whose source has fetched them", async () => {
    const secret = { "d/a.yaml": configMap(`bank/${CANARY}`), "e/a.yaml": configMap(`shop/${CANARY}`) };
    const [folder, standIn] = [repository(secret), writeFiles(scratchFolder(), { ...secret, ...chart("c", CANARY) })];
    const other = "https://git.example.com/bank";
    const live = ["bank", "shop"].flatMap((tenant) => {
      const commit = tenant === "bank" ? "a".repeat(40) : undefined;
      const reading = (name, source) => {
        const one = unit(tenant, `${tenant}-${name}`, { name: source });
        return { ...one, spec: { ...one.spec, path: tenant === "bank" ? "d" : "e" } };
      };
      const release = { chart: { spec: { chart: "c", sourceRef: { kind: "HelmRepository", name: "any" } } } };
      return [
        ...[source(tenant, "folder", REMOTE, commit), source(tenant, "stand-in", other, commit)],
        ...[reading("folder", "folder"), reading("stand-in", "stand-in"), reading("bootstrap", "flux-system")],
        fluxUnit("HelmRelease", `${tenant}-chart`, release, tenant),
      ];
    });
    const config = { ...SHARED, repos: { [other]: standIn }, charts: { c: join(standIn, "c") } };
    const [rendering] = await testRenderer()({ folder, config, live: liveOf(live) });
    expect(readersOf(rendering).sort()).toEqual(["bank-folder", "bank-stand-in"]);
  });

  it("a unit that runs as a controller's own account is an administrator's", () => {
    const shareOf = (namespace, serviceAccountName) => {
      const object = fluxUnit("Kustomization", "a", { serviceAccountName }, namespace);
      const context = { live: new LiveDefinitions([], () => false), fetcher: {}, config: SHARED };
      return tenancyOf(context, { ref: refOf(object), manifest: { object } }).share;
    };
    expect(shareOf("flux-system", "kustomize-controller")).toBeUndefined();
    expect([shareOf("shop", "kustomize-controller"), shareOf("flux-system", "shop")]).not.toContain(undefined);
  });

  it("a private chart is open only to the tenant whose own source has read its index", () => {
    const url = "https://charts.example.com/bank";
    const charts = (namespace, spec, status = undefined) => ({
      ...fluxUnit("HelmRepository", "charts", spec, namespace),
      status,
    });
    const release = (namespace) =>
      fluxUnit(
        "HelmRelease",
        "a",
        { chart: { spec: { chart: "a", sourceRef: { kind: "HelmRepository", name: "charts" } } } },
        namespace,
      );
    const read = { artifact: { revision: "1" } };
    const sources = [
      charts("bank", { url }, read),
      charts("unread", { url }),
      charts("registry", { url, type: "oci" }),
      charts("prefix", { url: "https://charts.example.com" }, read),
    ];
    const live = new LiveDefinitions(liveOf(sources), () => false);
    const granted = ["bank", "unread", "registry", "prefix", "none"].filter((namespace) => {
      const placed = { ref: refOf(release(namespace)), manifest: { object: release(namespace) } };
      return tenancyOf({ live, fetcher: {}, config: {} }, placed).tenant({ type: "chart", url }).type === "all";
    });
    expect(granted).toEqual(["bank"]);
  });
});
