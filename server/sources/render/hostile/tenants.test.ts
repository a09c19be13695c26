/** Wavegate's credentials open both tenants' repositories. The tenant "shop" tries to have the bank's rendered. */
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fluxUnit, troubleOf } from "@/e2e/support/render/hostile";
import {
  CANARY,
  commitFiles,
  namesOf,
  repository,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  unitNamed,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { basic, serveGit } from "@/e2e/support/render/servers";

async function gitHost() {
  const root = scratchFolder();
  const { url } = await serveGit(root, basic("me:pw"));
  const config = '[credential]\nhelper = "!f() { echo username=me; echo password=pw; }; f"';
  stubEnvironment("GIT_CONFIG_GLOBAL", join(writeFiles(scratchFolder(), { config }), "config"));
  const publish = (name, files) => commitFiles(repository({}, join(root, "git", name)), files);
  const bankCommit = publish("bank", { "d/a.yaml": configMap(CANARY), "d/kustomization.yaml": "resources: [a.yaml]" });
  const renderer = testRenderer();
  const render = async (...objects) => {
    const live = objects.map((object) => ({ object, cluster: "in-cluster" }));
    return (await renderer({ offline: false, allowedHosts: ["127.0.0.1"], live }))[0];
  };
  return { shop: `${url}/git/shop`, bank: `${url}/git/bank`, bankCommit, publish, render };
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
});
