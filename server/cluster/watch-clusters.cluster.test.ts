import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { KIND } from "@/lib/model/kinds";
import { readRecorded } from "@/server/snapshot/read-recorded";
import { writeSnapshot } from "@/server/snapshot/write-snapshot";
import { minimalCrd, startControlPlane, until } from "@/server/testing/control-plane";
import { startProxy } from "@/server/testing/control-plane-proxy";
import {
  application,
  APPLICATION_CRD,
  configMap,
  contentOf,
  namespace,
  object,
  startWatching,
} from "./testing/watching";

const WIDGET = "example.com/Widget";
const widget = (path, fields) => object("example.com/v1", "Widget", path, fields);
let plane, proxy;
const running = [];

beforeAll(async () => {
  plane = await startControlPlane();
  proxy = await startProxy(plane);
  await plane.installCrds([APPLICATION_CRD, { apiVersion: "example.com/v1", kind: "Widget" }]);
  await plane.apply([
    ...["argocd", "shop", "other"].map(namespace),
    application("argocd/shop", ["example.com/Widget/shop", "/Secret/shop"], {
      source: { helm: { valuesObject: { adminPassword: "canary", replicas: 2 } } },
    }),
    widget("shop/a", { spec: { colour: "canary-red" } }),
    widget("other/b"),
    object("v1", "Secret", "shop/login", { stringData: { password: "canary" } }),
  ]);
});
afterEach(() => {
  for (const watch of running.splice(0)) watch.stop();
  proxy.setFault();
  proxy.requests.length = 0;
});
afterAll(async () => {
  proxy?.stop();
  await plane?.stop();
});

async function start(options = {}) {
  const watch = await startWatching({ kubeconfig: plane.kubeconfig, ...options });
  running.push(watch);
  return watch;
}
const viaProxy = () => plane.writeKubeconfig({ token: plane.token }, { server: proxy.url });

async function expectFreshStart(watch, options) {
  const fresh = await start(options);
  await vi.waitFor(() => expect(contentOf(watch.home())).toEqual(contentOf(fresh.home())), { timeout: 60_000 });
}

describe("reading", () => {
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
});

describe("faults", () => {
  const refuse = (response, code, headers = {}) =>
    !!response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", code, message: `refused with ${code}` }));
  const CONFIG_MAPS = /\/configmaps/;

  it.each([
    ["as the response", (response) => refuse(response, 410)],
    [
      "inside the stream",
      (response) => !!response.end(`${JSON.stringify({ type: "ERROR", object: { code: 410 } })}\n`),
    ],
  ])("lists again after a 410 %s", async (_, expire) => {
    await plane.apply([configMap("shop/missed")]);
    const watch = await start({ kubeconfig: viaProxy() });
    await until("the watch", () => proxy.isOpen(/configmaps\?watch/));
    proxy.silence(CONFIG_MAPS);
    await plane.remove([configMap("shop/missed")]);
    proxy.setFault((request, response) => {
      if (!CONFIG_MAPS.test(request.url)) return false;
      return request.url.includes("watch=") ? expire(response) : proxy.setFault();
    });
    proxy.cut(CONFIG_MAPS);
    await until("the deletion", () => !watch.get(KIND.configMap, "shop/missed"));
    expect(proxy.requests.filter((url) => url.includes("configmaps?limit"))).toHaveLength(2);
    await expectFreshStart(watch);
  });

  it("waits as long as a 429 says, and spoils only that kind", async () => {
    const watch = await start({ kubeconfig: viaProxy() });
    await until("the watch", () => proxy.isOpen(/configmaps\?watch/));
    const tries = [];
    proxy.setFault((request, response) => {
      return CONFIG_MAPS.test(request.url) && tries.push(Date.now()) && refuse(response, 429, { "Retry-After": "1" });
    });
    proxy.cut(CONFIG_MAPS);
    await until("a second try", () => tries.length > 1);
    expect(tries[1] - tries[0]).toBeGreaterThan(900);
    expect(watch.coverage(KIND.configMap)).toMatchObject({ state: "stale", error: "refused with 429" });
    expect(watch.coverage(WIDGET).state).toBe("listed");
    await plane.apply([configMap("shop/throttled")]);
    proxy.setFault();
    await expectFreshStart(watch);
  });

  it("notices a server that has gone silent", async () => {
    const watch = await start({ kubeconfig: viaProxy(), timing: { probePatienceMs: 1500 } });
    proxy.setFault(() => true);
    proxy.silence(/./);
    await watch.connects("lost");
    expect(watch.home().connection.error).toContain("No answer");
    expect(watch.coverage(WIDGET).state).toBe("stale");
    await plane.apply([configMap("shop/unheard")]);
    proxy.setFault();
    await expectFreshStart(watch);
  });

  it("replaces one watch that has gone silent", async () => {
    const watch = await start({ kubeconfig: viaProxy(), timing: { watchSeconds: 1 } });
    await until("the watch", () => proxy.isOpen(/configmaps\?watch/));
    proxy.silence(CONFIG_MAPS);
    await plane.apply([configMap("shop/late")]);
    expect((await watch.sees(KIND.configMap, "shop/late")).kind).toBe("ConfigMap");
  });

  it.each([
    ["a token file", (tokenFile) => ({ tokenFile })],
    [
      "an exec plugin",
      (file) => ({
        exec: {
          command: "sh",
          args: [
            "-c",
            `printf '{"status":{"token":"%s","expirationTimestamp":"2999-01-01T00:00:00Z"}}' $(cat ${file})`,
          ],
        },
      }),
    ],
  ])("says when a token is refused, and picks up the next from %s", async (source, userFor) => {
    const name = source.replaceAll(" ", "-");
    const { token } = await plane.addUser(name);
    const file = join(dirname(plane.kubeconfig), name);
    writeFileSync(file, `${token}\n`);
    const watch = await start({ kubeconfig: plane.writeKubeconfig(userFor(file), { server: proxy.url }) });
    // The server remembers a good token for ten seconds, so the proxy spoils it in the place of time.
    proxy.setFault(
      ({ headers }) => void (headers.authorization === `Bearer ${token}` && (headers.authorization += "x")),
    );
    await watch.connects("lost");
    expect(watch.home().connection.error).toContain("may have expired");
    await plane.apply([configMap(`shop/${name}`)]);
    writeFileSync(file, await plane.tokenFor(name));
    await expectFreshStart(watch);
  });

  it("forgets what it may no longer read, and reads it again when it may", async () => {
    const { kubeconfig, bindings } = await plane.addUser("revoked");
    const watch = await start({ kubeconfig, timing: { watchSeconds: 1 } });
    await plane.remove(bindings);
    await watch.reaches(KIND.namespace, "forbidden");
    expect(watch.get(KIND.namespace, "shop")).toBeUndefined();
    await expectFreshStart(watch, { kubeconfig });
    await plane.apply(bindings);
    await expectFreshStart(watch);
  });

  it("follows a CRD that is added and deleted", async () => {
    const crd = minimalCrd({ apiVersion: "operators.coreos.com/v1alpha1", kind: "Subscription" });
    const watch = await start();
    await plane.apply([crd, object("operators.coreos.com/v1alpha1", "Subscription", "shop/a")]);
    await watch.sees(KIND.subscription, "shop/a");
    await expectFreshStart(watch);
    await plane.remove([crd]);
    await watch.reaches(KIND.subscription, "not-served");
    expect(watch.get(KIND.subscription, "shop/a")).toBeUndefined();
    await expectFreshStart(watch);
  });

  it("calls the kinds of a dead aggregated API unknown, not absent", async () => {
    const service = { namespace: "shop", name: "missing" };
    const spec = { group: "cert-manager.io", version: "v1", service, groupPriorityMinimum: 1, versionPriority: 1 };
    const api = object("apiregistration.k8s.io/v1", "APIService", "v1.cert-manager.io", { spec });
    const watch = await start();
    await plane.apply([api]);
    await watch.reaches("cert-manager.io/Issuer", "failed");
    expect(watch.coverage("cert-manager.io/Issuer").error).toContain("does not answer");
    expect(watch.coverage(WIDGET).state).toBe("listed");
    await plane.remove([api]);
    await watch.reaches("cert-manager.io/Issuer", "not-served");
    await expectFreshStart(watch);
  });

  it("reads around a dead conversion webhook where it can, and else names it", async () => {
    const kind = "external-secrets.io/SecretStore";
    const crd = minimalCrd({ apiVersion: "external-secrets.io/v1beta1", kind: "SecretStore" });
    const [old] = crd.spec.versions;
    const webhook = {
      conversionReviewVersions: ["v1"],
      clientConfig: { service: { namespace: "shop", name: "missing" } },
    };
    const storing = (stored, conversion = { strategy: "Webhook", webhook }) => {
      const versions = ["v1beta1", "v1"].map((name) => ({ ...old, name, storage: name === stored }));
      return plane.apply([{ ...crd, spec: { ...crd.spec, versions, conversion } }]);
    };
    await plane.apply([crd, object("external-secrets.io/v1beta1", "SecretStore", "shop/vault")]);
    await storing("v1beta1");
    const watch = await start();
    expect(watch.get(kind, "shop/vault").apiVersion).toBe("external-secrets.io/v1beta1");
    await storing("v1");
    await until("the failure", () => /conversion webhook/.test(watch.coverage(kind).error));
    expect(watch.coverage(WIDGET).state).toBe("listed");
    await storing("v1", { strategy: "None" });
    await watch.reaches(kind, "listed");
    await expectFreshStart(watch);
  });

  it("keeps what it knew, as stale, through a restart of the API server", async () => {
    const watch = await start();
    await plane.stopApiServer();
    await watch.connects("lost");
    expect(watch.coverage(WIDGET).state).toBe("stale");
    expect(watch.get(WIDGET, "shop/a")).toBeDefined();
    await plane.startApiServer();
    await plane.apply([widget("shop/after-restart")]);
    await expectFreshStart(watch);
  });

  it("has only read, and never a Secret", async () => {
    await start();
    const entries = plane.audit();
    expect(new Set(entries.map(({ verb }) => verb))).toEqual(new Set(["get", "list", "watch"]));
    expect(entries.filter(({ uri }) => /\/secrets\b/.test(uri))).toEqual([]);
  });
});
