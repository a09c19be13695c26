import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { KIND } from "@/lib/model/kinds";
import { readRecorded } from "../snapshot/read-recorded";
import { writeSnapshot } from "../snapshot/write-snapshot";
import { until } from "@/e2e/support/cluster/control-plane";
import { startTestCluster, widget, WIDGET } from "@/e2e/support/cluster/test-cluster";
import { application, configMap, contentOf } from "@/e2e/support/cluster/watching";
import { object } from "@/e2e/support/builders/manifests";

const { plane, proxy, start, viaProxy, expectFreshStart } = await startTestCluster();

it("lists the base kinds and those that inventories name, with no secret", async () => {
  const watch = await start();
  expect(watch.home().kubernetesVersion).toMatch(/^v1\./);
  expect(watch.home().served.get(WIDGET)).toEqual({ versions: ["v1"], plural: "widgets", namespaced: true });
  expect(watch.get(WIDGET, "shop/a").kind).toBe("Widget");
  expect(watch.get(KIND.namespace, "shop").apiVersion).toBe("v1");
  expect(watch.coverage(KIND.subscription).state).toBe("not-served");
  expect(watch.coverage(KIND.secret)).toBeUndefined();
  expect(JSON.stringify(contentOf(watch.home()))).not.toContain("canary");
  expect(watch.definitions()[0].object.spec.source.helm.valuesObject.adminPassword).toBe("canary");
});

it("follows changes, and keeps the identity of the rest", async () => {
  const watch = await start();
  const [before, definitions] = [watch.home(), watch.definitions()];
  const listener = vi.fn();
  watch.subscribe(listener);
  await plane.apply([widget("shop/a", { spec: { colour: "canary-red" }, status: { phase: "Ready" } })]);
  await until("the status", () => watch.get(WIDGET, "shop/a").status && listener.mock.calls.length);
  const buckets = (state) => state.kinds.get(WIDGET).namespaces;
  expect(watch.home().structure).toBe(before.structure);
  expect(watch.coverage(WIDGET)).toBe(before.kinds.get(WIDGET).coverage);
  expect(buckets(watch.home()).get("other")).toBe(buckets(before).get("other"));
  expect(buckets(before).get("shop").get("a").status).toBeUndefined();
  expect(watch.definitions()).toBe(definitions);

  await plane.apply([widget("shop/0")]);
  await watch.sees(WIDGET, "shop/0");
  expect(watch.home().structure).not.toBe(before.structure);
  await expectFreshStart(watch);
  await plane.remove([widget("shop/0")]);
  await until("the deletion", () => !watch.get(WIDGET, "shop/0"));
});

it("reads every page of a list, on a server without aggregated discovery too", async () => {
  const aggregated = await start();
  proxy.setFault((request) => {
    request.url = request.url.replace("limit=500", "limit=2");
    request.headers.accept = "application/json";
  });
  const paged = await start({ kubeconfig: viaProxy() });
  expect(proxy.requests).toContain("/apis/apps/v1");
  expect(proxy.requests.some((url) => url.includes("continue="))).toBe(true);
  expect(contentOf(paged.home())).toEqual(contentOf(aggregated.home()));
});

it("judges whole objects, and lists again only the kinds whose scripts changed", async () => {
  const watch = await start({ kubeconfig: viaProxy() });
  proxy.requests.length = 0;
  watch.setJudge({
    fingerprint: (kind) => (kind === WIDGET ? "one" : undefined),
    verdicts: ({ spec }) => ({ one: { health: spec?.colour ? "Degraded" : "Healthy", message: "token=canary" } }),
  });
  await watch.complete();
  expect(watch.get(WIDGET, "shop/a").verdicts).toEqual({ one: { health: "Degraded", message: "token=[redacted]" } });
  expect(proxy.requests.filter((url) => url.includes("limit="))).toEqual(["/apis/example.com/v1/widgets?limit=500"]);
});

it("reads the kinds that Git names, for as long as it does", async () => {
  const watch = await start();
  const unit = { ref: {}, definition: { object: application("argocd/new") } };
  const manifests = [{ object: object("batch/v1", "CronJob", "shop/nightly") }];
  watch.setRenderings([{ clusters: [], units: [{ ...unit, manifests }] }]);
  await watch.complete();
  expect(watch.coverage(KIND.cronJob).state).toBe("listed");
  watch.setRenderings([]);
  expect(watch.coverage(KIND.cronJob)).toBeUndefined();
});

it("finds the namespaces that a limited user may read", async () => {
  const { kubeconfig } = await plane.addUser("limited", { namespaces: ["argocd", "shop"] });
  const watch = await start({ kubeconfig });
  expect(watch.coverage(WIDGET)).toMatchObject({ state: "listed", namespaces: ["argocd", "shop"] });
  expect([...watch.home().kinds.get(WIDGET).namespaces.keys()]).toEqual(["shop"]);
  expect(watch.coverage(KIND.crd)).toMatchObject({
    state: "forbidden",
    error: expect.stringContaining("cannot list"),
  });
});

it("keeps to the namespaces and projects that it is given", async () => {
  const watch = await start({ namespaces: ["argocd", "other"] });
  expect([...watch.home().kinds.get(WIDGET).namespaces.keys()]).toEqual(["other"]);
  const narrow = await start({ projects: ["billing"] });
  expect(narrow.get(KIND.application, "argocd/shop")).toBeUndefined();
  expect(narrow.coverage(KIND.application).namespaces).toEqual([]);
});

it("maps a hub's destinations to contexts by server, by name and by configuration", async () => {
  const config = JSON.parse(readFileSync(plane.kubeconfig, "utf8"));
  config.clusters.push({ name: "spoke", cluster: { ...config.clusters[0].cluster, server: proxy.url } });
  const context = (name, cluster) => ({ name, context: { cluster, user: "test" } });
  config.contexts.push(
    context("at-url", "spoke"),
    ...["edge", "admin@eu", "unnamed"].map((name) => context(name, "test")),
  );
  const kubeconfig = join(dirname(plane.kubeconfig), "hub");
  writeFileSync(kubeconfig, JSON.stringify(config));
  const remote = application("argocd/remote", ["batch/CronJob"], { destination: { server: `${proxy.url}/` } });
  await plane.apply([remote]);
  const known = [{ name: "europe", context: "admin@eu" }];
  const watch = await start({ kubeconfig, contexts: ["test", "at-url", "edge"], known });
  await plane.remove([remote]);
  expect([...watch.clusters().keys()]).toEqual(["in-cluster", proxy.url, "edge", "europe"]);
  expect(watch.clusters().get("europe").kinds.has(KIND.cronJob)).toBe(false);
  expect(proxy.requests).toContain("/apis/batch/v1/cronjobs?limit=500");
});

it("fills in Argo CD's own verdicts and remote causes, and says when its API fails", async () => {
  const web = { group: "apps", kind: "Deployment", namespace: "far", name: "a" };
  const pod = { kind: "Pod", name: "a-1", parentRefs: [web], health: { status: "Degraded", message: "no image" } };
  const answers = {
    "/api/v1/applications/far": { status: { resources: [{ ...web, health: { status: "Progressing" } }] } },
    "/api/v1/applications/far/resource-tree": { nodes: [web, pod] },
    "/api/v1/applications/far/manifests": { manifests: [JSON.stringify(configMap("far/made"))] },
  };
  const asked = new Set();
  let token = "good";
  const argo = createServer(({ method, url, headers }, response) => {
    asked.add(`${method} ${url}`);
    if (headers.authorization !== `Bearer ${token}`) response.statusCode = 401;
    response.end(JSON.stringify(answers[url.split("?")[0]]));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => argo.close());
  const far = application("argocd/far", ["apps/Deployment/far"], { destination: { name: "unconnected" } });
  await plane.apply([{ ...far, status: { ...far.status, resourceHealthSource: "appTree" } }]);
  onTestFinished(() => plane.remove([far]));

  const argocdUrl = `http://127.0.0.1:${argo.address().port}`;
  await expect(start({ argocdUrl })).rejects.toThrow("ARGOCD_AUTH_TOKEN");
  const watch = await start({ argocdUrl, env: { ARGOCD_AUTH_TOKEN: token }, timing: { argoPollMs: 100 } });
  const health = () => watch.get(KIND.application, "argocd/far").status.resources[0].health;
  expect(health()).toEqual({ status: "Progressing", message: "Pod a-1 is Degraded: no image" });
  expect(watch.clusters()).toBe(watch.clusters());
  expect(await watch.pluginManifests({ name: "far", namespace: "argocd" })).toEqual([configMap("far/made")]);
  expect(asked).toEqual(new Set(Object.keys(answers).map((path) => `GET ${path}?appNamespace=argocd`)));

  token = "rotated";
  await watch.reaches("Argo CD API", "failed");
  expect(health()).toBeUndefined();
  token = "good";
  await until("the verdict", health);
  expect(watch.coverage("Argo CD API")).toBeUndefined();
});

it("writes a snapshot that opens with the same state", async () => {
  const watch = await start();
  const file = join(dirname(plane.kubeconfig), "snapshot.json");
  expect(await writeSnapshot(file, watch.clusters(), 1000)).toEqual([]);
  const [opened] = (await readRecorded(file)).clusters(0).values();
  expect(contentOf(opened)).toEqual({ ...contentOf(watch.home()), state: "recorded" });
  expect(readFileSync(file, "utf8")).not.toContain("canary");
});
