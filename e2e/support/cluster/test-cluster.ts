import { afterAll, afterEach, expect, vi } from "vitest";
import { startControlPlane } from "./control-plane";
import { startProxy } from "./control-plane-proxy";
import { application, APPLICATION_CRD, contentOf, startWatching } from "./watching";
import { namespace, object } from "@/e2e/support/builders/manifests";

export const WIDGET = "example.com/Widget";
export const widget = (path, fields = {}) => object("example.com/v1", "Widget", path, fields);

/** A control plane with one Application and its Widgets, for the length of a test file. Watches end with their test. */
export async function startTestCluster() {
  const plane = await startControlPlane();
  const proxy = await startProxy(plane, { http2: {} });
  const running = [];
  afterEach(() => {
    for (const watch of running.splice(0)) watch.stop();
    proxy.setFault();
    proxy.requests.length = 0;
  });
  afterAll(async () => {
    proxy.stop();
    await plane.stop();
  });

  async function start(options = {}) {
    const watch = await startWatching({ kubeconfig: plane.kubeconfig, ...options });
    running.push(watch);
    return watch;
  }
  const viaProxy = ({ url } = proxy) => plane.writeKubeconfig({ token: plane.token }, { server: url });

  async function expectFreshStart(watch, options) {
    const fresh = await start(options);
    await vi.waitFor(() => expect(contentOf(watch.home())).toEqual(contentOf(fresh.home())), { timeout: 60_000 });
  }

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
  return { plane, proxy, start, viaProxy, expectFreshStart };
}
