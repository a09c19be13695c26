import { beforeAll, expect, test } from "vitest";
import { HEALTH, loadData } from "@/e2e/support/health/settings";
import { STRICT_APPLICATION_SCRIPT } from "@/lib/controllers/argocd/fixes/health-scripts";
import { checkFor } from "@/lib/controllers/argocd/health/check-for";

const load = (script) => loadData({ [`${HEALTH}argoproj.io_Application`]: script });
let strict;
beforeAll(async () => (strict = await load(STRICT_APPLICATION_SCRIPT)));

const git = { repoURL: "https://git.example.com/a.git", path: "a", targetRevision: "main" };
const destination = { server: "https://kubernetes.default.svc", namespace: "a" };
const source = (more) => ({ source: { ...git, ...more } });
const values = (valuesObject) => source({ helm: { valuesObject } });
const hydrator = (path) => ({ sourceHydrator: { drySource: { ...git, path }, syncSource: { path: "out" } } });
const hydrated = (path, phase) => ({ sourceHydrator: { currentOperation: { phase, ...hydrator(path) } } });
const labelled = (team) => ({ managedNamespaceMetadata: { labels: { team } } });
const syncedWith = (syncResult) => ({ operationState: { phase: "Succeeded", syncResult } });

function healthOf(spec, comparedTo, status = {}) {
  const [verdict] = Object.values(
    strict.judge.verdicts({
      apiVersion: "argoproj.io/v1alpha1",
      kind: "Application",
      metadata: { name: "a", namespace: "argocd" },
      spec: { source: git, destination, ...spec },
      status: {
        health: { status: "Healthy" },
        sync: { status: "Synced", comparedTo: { source: git, destination, ...comparedTo } },
        ...status,
      },
    }),
  );
  return verdict.health;
}

test.each([
  ["a revision", source({ targetRevision: "v2" }), {}],
  ["an inline value", values({ image: { tag: "v2" } }), values({ image: { tag: "v1" } })],
  ["a value set to false", values({ a: 1, webhook: false }), values({ a: 1 })],
  ["a list set to empty", values({ a: 1, tolerations: [] }), values({ a: 1 })],
  ["a removed value", values({ a: 1 }), values({ a: 1, b: 2 })],
  ["removed values", {}, values({ webhook: false })],
  ["a value that becomes a map", values({ image: { tag: "v1" } }), values({ image: "v1" })],
  ["values as text", source({ helm: { values: "a: 2" } }), source({ helm: { values: "a: 1" } })],
  ["the order of files", source({ helm: { valueFiles: ["a", "b"] } }), source({ helm: { valueFiles: ["b", "a"] } })],
  ["an image", source({ kustomize: { images: ["a:2"] } }), {}],
  ["a switch", source({ directory: { recurse: true } }), {}],
  ["a further source", { sources: [git, { ...git, path: "b" }] }, { sources: [git] }],
  ["one source fewer", { sources: [git] }, { sources: [git, { ...git, path: "b" }] }],
  ["several sources for one", { sources: [git] }, {}],
  ["the namespace", { destination: { ...destination, namespace: "b" } }, {}],
  ["the cluster", { destination: { name: "edge", namespace: "a" } }, {}],
  ["what is ignored", {}, { ignoreDifferences: [{ kind: "Deployment", jsonPointers: ["/spec"] }] }],
  ["the namespace's labels", { syncPolicy: labelled("b") }, {}, syncedWith(labelled("a"))],
  ["the dry source", hydrator("b"), {}, hydrated("a", "Hydrated")],
  ["a dry source that is being hydrated", hydrator("b"), {}, hydrated("b", "Hydrating")],
])("the check that fix writes holds after a change of %s", (_, spec, comparedTo, status) => {
  expect(healthOf(spec, comparedTo, status)).toBe("Progressing");
});

// Argo CD writes comparedTo from Go structs, which drop what is empty and add empty parts of their own.
test.each([
  ["equal values", values({ a: [{ b: false }], c: {} }), values({ a: [{ b: false }], c: {} })],
  ["empty settings", source({ chart: "", helm: { skipCrds: false, parameters: [] } }), {}],
  ["an added jsonnet", source({ directory: { recurse: true } }), source({ directory: { recurse: true, jsonnet: {} } })],
  ["several sources", { sources: [git] }, { source: { repoURL: "" }, sources: [git] }],
  ["an empty list of sources", { sources: [] }, {}],
  ["an inferred server", { destination: { name: "edge" } }, { destination: { name: "edge", server: "https://edge" } }],
  ["synced labels", { syncPolicy: labelled("a") }, {}, syncedWith(labelled("a"))],
  ["a hydrated source", hydrator("a"), {}, hydrated("a", "Hydrated")],
])("it passes with %s", (_, spec, comparedTo, status) => {
  expect(healthOf(spec, comparedTo, status)).toBe("Healthy");
});

test("a check that compares only revisions is known to pass an old status", async () => {
  const { instance } = await load(`local sync = (obj.status or {}).sync or {}
if sync.status ~= "Synced" or sync.comparedTo.source.targetRevision ~= obj.spec.source.targetRevision then
  return { status = "Progressing" }
end
return obj.status.health`);
  const stale = (each) => checkFor(each, "argoproj.io", "Application").passesStaleStatus;
  expect([stale(instance), stale(strict.instance)]).toEqual([true, false]);
});
