import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { kustomization, release } from "@/e2e/support/builders/flux";
import {
  countCalls,
  repository,
  scratchFolder,
  testRenderer,
  unitNamed,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap, object } from "@/e2e/support/builders/manifests";
import { randomFolder } from "@/e2e/support/render/random-kustomizations";
import { parseManifests } from "@/lib/kube/manifests";
import { memoryStorage } from "@/server/base/files/storage";
import { Tree } from "@/server/base/files/tree";
import { AgingCache, Memo } from "@/server/base/memo";
import { unlessBroken } from "@/server/base/source-errors";
import { simpleBuild } from "./simple-build";

const patch = (target, spec, head = {}) => ({
  target,
  patch: JSON.stringify({ apiVersion: "any/v1", kind: "Any", metadata: { name: "_" }, spec, ...head }),
});
const labelled = (base, labels) => ({ ...base, metadata: { ...base.metadata, labels } });

const FILES = {
  "app/kustomization.yaml": { resources: ["all.yaml", "inner"] },
  "app/all.yaml": [
    release("old/web", { values: { list: [{ name: "a" }], deep: { kept: 1, changed: 1 } } }),
    labelled(release("db"), { defaults: "off" }),
    object("v1", "Namespace", "_"),
    object("storage.k8s.io/v1", "StorageClass", "fast"),
    object("cert-manager.io/v1", "ClusterIssuer", "public"),
    object("apps/v1", "Deployment", "api", { spec: { template: { spec: { containers: [{ name: "a" }] } } } }),
  ],
  "app/inner/kustomization.yaml": { namespace: "inner", resources: ["a.yaml"] },
  "app/inner/a.yaml": configMap("a"),
  "extra/kustomization.yaml": {
    apiVersion: "kustomize.config.k8s.io/v1alpha1",
    kind: "Component",
    resources: ["b.yaml"],
    patches: [patch({ kind: "HelmRelease" }, { timeout: "1m", interval: "1m" })],
  },
  "extra/b.yaml": release("cache"),
};

/** An image that nothing uses changes no object, but only the program can build it. */
const NEEDS_PROGRAM = { images: [{ name: "unused", newTag: "v1" }] };

async function build(spec, files = {}) {
  const folder = repository({ ...FILES, ...files, "clusters/prod/app.yaml": kustomization("app", spec) });
  const [rendering] = await testRenderer()({ folder });
  const { manifests, failures } = unitNamed(rendering, "app");
  expect(failures).toEqual([]);
  return Object.fromEntries(manifests.map((one) => [`${one.object.kind} ${one.object.metadata.name}`, one.object]));
}

it("builds namespaces, components and merge patches as kustomize does, with no program", async () => {
  const calls = countCalls();
  const spec = {
    targetNamespace: "shop",
    components: ["../extra"],
    patches: [
      patch({ kind: "HelmRelease", name: "web" }, { values: { list: [{ name: "b" }], deep: { changed: 2 } } }),
      patch({ group: "helm.toolkit.fluxcd.io", labelSelector: "defaults notin (off, no)" }, { timeout: "9m" }),
      patch({ labelSelector: "defaults=off" }, { suspend: true }),
    ],
  };
  const built = await build(spec);
  expect(calls()).toEqual([]);
  expect(built["HelmRelease web"].spec.values).toEqual({ list: [{ name: "b" }], deep: { kept: 1, changed: 2 } });
  expect(built).toEqual(await build({ ...spec, ...NEEDS_PROGRAM }));
  expect(calls()).toEqual(["kustomize"]);
});

const containers = { template: { spec: { containers: [{ name: "b" }] } } };
const binding = object("rbac.authorization.k8s.io/v1", "RoleBinding", "reader", {
  subjects: [{ kind: "ServiceAccount", name: "default" }],
});

it.each([
  ["a patch of a built-in kind", { patches: [patch({ kind: "Deployment" }, containers)] }, {}],
  ["a patch that deletes", { patches: [patch({ kind: "HelmRelease" }, { values: null })] }, {}],
  ["a name that is a pattern", { patches: [patch({ kind: "HelmRelease", name: "w.*" }, { timeout: "9m" })] }, {}],
  ["a namespace that a subject takes too", { targetNamespace: "shop" }, { "app/inner/a.yaml": binding }],
])("leaves %s to kustomize", async (_, spec, files) => {
  const calls = countCalls();
  await build(spec, files);
  expect(calls()).toEqual(["kustomize"]);
});

/** An empty map or namespace in metadata means the same as none. */
function comparable({ object }) {
  const entries = Object.entries(object.metadata).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return { ...object, metadata: Object.fromEntries(entries) };
}

it("gives what kustomize gives, for every generated folder that it takes", () => {
  const seed = Number(process.env.SEED ?? 14);
  const taken = fc.sample(randomFolder, { seed, numRuns: 800 }).flatMap((generated, at) => {
    const entries = Object.entries(generated).map(([path, text]) => [`${at}/${path}`, text.replaceAll("ID", `${at}`)]);
    const tree = new Tree(memoryStorage(new Map(entries.map(([path, text]) => [path, Buffer.from(text)]))));
    const built = unlessBroken(() =>
      simpleBuild({ cache: new AgingCache(), memo: new Memo() }, tree, "", { resources: [`${at}`] }),
    );
    return built?.isProved ? [{ at, files: Object.fromEntries(entries), manifests: built.contents.manifests }] : [];
  });
  expect(taken.length).toBeGreaterThan(100);

  // One call builds them all, since most of a call's time goes into loading a schema.
  const top = { "kustomization.yaml": { resources: taken.map(({ at }) => `./${at}`) } };
  const folder = writeFiles(scratchFolder(), Object.assign(top, ...taken.map(({ files }) => files)));
  const { stdout, stderr } = spawnSync("kustomize", ["build", folder], { encoding: "utf8" });
  expect(stderr).toBe("");
  const byId = (manifests) =>
    Object.fromEntries(
      manifests
        .map(comparable)
        .map((one) => [[one.apiVersion, one.kind, one.metadata.namespace, one.metadata.name], one]),
    );
  expect(byId(taken.flatMap(({ manifests }) => manifests))).toEqual(
    byId(parseManifests(stdout, { file: "" }).manifests),
  );
});
