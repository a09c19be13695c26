import { describe, expect, test } from "vitest";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import {
  condition,
  crd,
  object,
  START,
  validatingWebhook,
  webhookServer,
  withSpec,
  withStatus,
} from "@/e2e/support/cluster/objects";
import { apiActual } from "./api";
import { workloadsBehind } from "./services";
import { judged, liveOf, type Setting } from "@/e2e/support/readiness";

const hook = { name: "hook", namespace: "shop", at: START };
const { configuration, ...down } = webhookServer(hook, "example.com");
const up = Object.values(webhookServer({ ...hook, readyAt: START }, "example.com")).slice(1);

describe("an admission webhook", () => {
  test("needs an endpoint, and is followed to its workload", () => {
    expect(judged(configuration, up).state).toBe("ready");
    expect(judged(configuration, Object.values(down)).chain).toEqual([
      "ValidatingWebhookConfiguration",
      "Service",
      "Deployment",
    ]);
    expect(workloadsBehind("shop", "hook", liveOf(up).cluster("in-cluster"))).toMatchObject([
      { kind: "Deployment", name: "hook" },
    ]);
  });

  test("needs a CA", () => {
    const bare = validatingWebhook({
      name: "bare",
      at: START,
      hook: "a.b.c",
      group: "b.c",
      service: hook,
      caBundle: "",
    });
    expect(judged(bare, up)).toMatchObject({ state: "failed", summary: expect.stringContaining("has no CA") });
  });

  test("is a leftover only once its Service has been missing for a while", () => {
    expect(judged(configuration, [], { minutes: 1 })).toMatchObject({ state: "progressing", command: undefined });
    expect(judged(configuration)).toMatchObject({ state: "failed", destroys: expect.stringContaining("every check") });
  });

  test("is unknown behind a URL or an unread Service, and harmless if it fails open", () => {
    expect(judged({ ...configuration, webhooks: [{ clientConfig: { url: "https://example.com" } }] }).state).toBe(
      "unknown",
    );
    expect(judged(configuration, up, { coverage: { Service: "forbidden" } }).state).toBe("unknown");
    expect(
      judged({ ...configuration, webhooks: [{ failurePolicy: "Ignore", clientConfig: { service: hook } }] }).state,
    ).toBe("ready");
  });
});

describe("an API", () => {
  const widgets = crd("example.com/v1", "Widget", "widgets", START);
  const stateAt = (version: string, objects: KubeObject[], setting?: Setting, group = "example.com") =>
    apiActual({ group, kind: "Widget", name: "a" }, version, liveOf(objects, setting)).state;

  test("is served by an established CRD, at the versions that it serves", () => {
    expect([stateAt("v1", [widgets]), stateAt("v2", [widgets])]).toEqual(["ready", "failed"]);
    expect(stateAt("v1", [crd("example.com/v1", "Widget", "widgetry", START)])).toBe("ready");
    expect(stateAt("v1", [withStatus(widgets, { conditions: [] })])).toBe("progressing");
  });

  test("is absent only if nothing that was not read could serve it", () => {
    expect(stateAt("v1", [])).toBe("absent");
    expect(stateAt("v1", [], { coverage: { [KIND.crd]: "forbidden" } })).toBe("unknown");
    expect(stateAt("v1", [], { coverage: { [KIND.apiService]: "forbidden" } }, "route.openshift.io")).toBe("unknown");
  });

  test("needs its conversion webhook only for a version that is not the stored one", () => {
    const converted = withSpec(widgets, {
      versions: [
        { name: "v1", served: true, storage: true },
        { name: "v2", served: true },
      ],
      conversion: { strategy: "Webhook", webhook: { clientConfig: { service: hook, caBundle: "eA==" } } },
    });
    expect([stateAt("v1", [converted]), stateAt("v2", [converted]), stateAt("v2", [converted, ...up])]).toEqual([
      "ready",
      "failed",
      "ready",
    ]);
    expect(judged(converted).command).toContain('"strategy":"None"');
  });

  test("can come from an APIService, which is followed to its server", () => {
    const aggregated = (available: boolean) =>
      object(
        "apiregistration.k8s.io/v1",
        "APIService",
        { name: "v1.example.com", at: START },
        {
          spec: { group: "example.com", service: hook },
          status: { conditions: [condition("Available", available, "", START)] },
        },
      );
    expect(stateAt("v1", [aggregated(true)])).toBe("ready");
    expect(judged(aggregated(false), Object.values(down)).chain).toEqual(["APIService", "Service", "Deployment"]);
    expect(judged(aggregated(false)).command).toBe("kubectl delete apiservice.apiregistration.k8s.io v1.example.com");
  });
});
