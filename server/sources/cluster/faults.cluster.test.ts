import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { KIND } from "@/lib/model/kinds";
import { minimalCrd, until } from "@/e2e/support/cluster/control-plane";
import { startProxy } from "@/e2e/support/cluster/control-plane-proxy";
import { startTestCluster, widget, WIDGET } from "@/e2e/support/cluster/test-cluster";
import { configMap } from "@/e2e/support/cluster/watching";
import { object } from "@/e2e/support/builders/manifests";

const { plane, proxy, start, viaProxy, expectFreshStart } = await startTestCluster();

const refuse = (response, code, headers = {}) =>
  !!response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", code, message: `refused with ${code}` }));
const CONFIG_MAPS = /\/configmaps/;

it.each([
  ["as the response", (response) => refuse(response, 410)],
  ["inside the stream", (response) => !!response.end(`${JSON.stringify({ type: "ERROR", object: { code: 410 } })}\n`)],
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

const PROTOCOLS = [
  ["HTTP/2", {}],
  ["HTTP/1.1", { DISABLE_HTTP2: "1" }],
];

it.each(PROTOCOLS)("notices a server that has gone silent over %s", async (_, env) => {
  await plane.remove([configMap("shop/unheard")]);
  const watch = await start({ kubeconfig: viaProxy(), env, timing: { probePatienceMs: 2500 } });
  proxy.setFault(() => true);
  proxy.silence(/./);
  await watch.connects("lost");
  expect(watch.home().connection.error).toContain("No answer");
  expect(watch.coverage(WIDGET).state).toBe("stale");
  await plane.apply([configMap("shop/unheard")]);
  proxy.setFault();
  await expectFreshStart(watch);
});

it.each(PROTOCOLS)("replaces one watch that has gone silent over %s", async (_, env) => {
  await plane.remove([configMap("shop/late")]);
  const watch = await start({ kubeconfig: viaProxy(), env, timing: { watchSeconds: 1 } });
  await until("the watch", () => proxy.isOpen(/configmaps\?watch/));
  proxy.silence(CONFIG_MAPS);
  await plane.apply([configMap("shop/late")]);
  expect((await watch.sees(KIND.configMap, "shop/late")).kind).toBe("ConfigMap");
});

it.each([
  ["one connection for all watches", { http2: {} }, (count) => count === 1],
  ["more where the server allows few requests on each", { http2: { maxConcurrentStreams: 5 } }, (count) => count > 3],
  ["HTTP/1.1 where the server has no other", {}, (count) => count > 15],
])("uses %s, and misses nothing when they are cut", async (name, options, fits) => {
  const own = await startProxy(plane, options);
  onTestFinished(own.stop);
  const watch = await start({ kubeconfig: viaProxy(own) });
  await until("the watches", () => own.isOpen(/widgets\?watch/) && fits(own.connections()));
  own.cutConnections();
  await plane.apply([configMap(`shop/cut-${name.length}`)]);
  await expectFreshStart(watch);
});

it("goes on when the server sends a connection away, or cuts a list short", async () => {
  // Node 20's HTTP/2 server corrupts its heap if it closes a session while it is reading a request.
  const faults = [
    ({ stream: { session } }) => void setImmediate(() => session.close()),
    (_, response) => cutShort(response),
  ];
  const cutShort = (response) =>
    !!response.writeHead(200).write('{"metadata":{},"items":[]}', () => setImmediate(() => response.stream.close(8)));
  proxy.setFault((request, response) => request.url.includes("configmaps?limit") && faults.pop()?.(request, response));
  const watch = await start({ kubeconfig: viaProxy() });
  await watch.reaches(KIND.configMap, "listed");
  expect(faults).toEqual([]);
  await plane.apply([configMap("shop/sent-away")]);
  await expectFreshStart(watch);
});

it.each([
  ["a token file", (tokenFile) => ({ tokenFile })],
  [
    "an exec plugin",
    (file) => ({
      exec: {
        command: "sh",
        args: ["-c", `printf '{"status":{"token":"%s","expirationTimestamp":"2999-01-01T00:00:00Z"}}' $(cat ${file})`],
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
  proxy.setFault(({ headers }) => void (headers.authorization === `Bearer ${token}` && (headers.authorization += "x")));
  await watch.connects("lost");
  expect(watch.home().connection.error).toContain("may have expired");
  await plane.apply([configMap(`shop/${name}`)]);
  writeFileSync(file, await plane.tokenFor(name));
  await expectFreshStart(watch);
});

it("gives the words of a login plugin that fails", async () => {
  const exec = { command: "sh", args: ["-c", "echo the session has ended >&2; exit 1"] };
  const watch = await start({ kubeconfig: plane.writeKubeconfig({ exec }) });
  expect(watch.home().connection).toMatchObject({
    state: "lost",
    error: expect.stringContaining("session has ended"),
  });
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
