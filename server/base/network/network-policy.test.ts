/** These only ask the policy, with a resolver of their own. Nothing here opens a socket. */
import { expect, it } from "vitest";
import { LiveDefinitions } from "@/server/sources/render/model/live-definitions";
import { application } from "@/e2e/support/builders/argocd";
import { checkedAddresses, checkHost, repositoryKey } from "./network-policy";
import { syncedRepositories } from "@/server/sources/render/walk/synced-repositories";

const ask = (hostname, policy = {}, found = [], isProxied = false) =>
  checkedAddresses(
    { resolver: { addressesOf: async () => found }, ...policy },
    { named: { hostname, port: "443" }, isProxied },
  );

it("matches allowed hosts by pattern and port", () => {
  const check = (hostname) => () =>
    checkHost({ allowedHosts: ["*.example.com", "git.example.org:22"] }, { hostname, port: "443" });
  expect(check("a.example.com")).not.toThrow();
  expect(check("a.example.com.example.net")).toThrow("not among");
  expect(check("git.example.org")).toThrow("not among");
});

it.each(
  `127.0.0.1 0x7f.1 2130706433 017700000001 0 10.1.2.3 172.16.0.1 192.168.0.1. 100.64.0.1 198.18.0.1 224.0.0.1 [::] [::1]
  [::ffff:7f00:1] [::7f00:1] [64:ff9b::a00:1] [2002:a00:1::] [fd12::1] [fec0::1]`.split(/\s+/),
)("calls %s only if it is listed", async (hostname) => {
  await expect(ask(hostname)).rejects.toMatchObject({ hint: expect.stringContaining(`--allow-host ${hostname}`) });
  expect(await ask(hostname, { allowedHosts: ["*"] })).toHaveLength(1);
});

it.each(["169.254.169.254", "0xa9fea9fe", "[::ffff:a9fe:a9fe]", "[64:ff9b::a9fe:a9fe]", "[fd00:ec2::254]"])(
  "never calls %s",
  (hostname) => expect(ask(hostname, { allowedHosts: ["*"] })).rejects.toThrow("is never called"),
);

it("wants every address of a name to be public", async () => {
  const found = ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"];
  expect(await ask("a.example.com", {}, found)).toEqual(found);
  await expect(ask("a.example.com", {}, [...found, "10.0.0.1"])).rejects.toThrow("private address");
});

it("leaves a name to a proxy only if the host is vouched for", async () => {
  await expect(ask("inside", {}, [], true)).rejects.toThrow("--allow-host");
  expect(await ask("inside", { knownHosts: new Set(["inside"]) }, [], true)).toEqual([]);
  await expect(ask("inside", { allowedHosts: ["inside"] })).rejects.toThrow("not found");
});

it("takes a repository for synced only on a controller's word", () => {
  const url = (name) => `https://git.example.com/${name}`;
  const app = (name, status) => ({ ...application(name, { repoURL: url(name), path: "d" }), status });
  const flux = (apiVersion, kind, name, spec, status) => ({
    ...{ apiVersion: `${apiVersion}.toolkit.fluxcd.io/v1`, kind, spec, status },
    metadata: { name, namespace: "flux-system", generation: 2 },
  });
  const stored = (name, observedGeneration) =>
    flux(
      "source",
      "GitRepository",
      name,
      { url: url(name) },
      {
        artifact: { revision: "main" },
        conditions: [{ type: "ArtifactInStorage", status: "True", observedGeneration }],
      },
    );
  const release = (chart, status) =>
    flux(
      "helm",
      "HelmRelease",
      chart,
      { chart: { spec: { chart, sourceRef: { kind: "HelmRepository", name: "r" } } } },
      status,
    );
  const objects = [
    app("new", undefined),
    app("failed", { sync: { status: "Unknown", comparedTo: { source: { repoURL: url("failed") } } } }),
    app("edited", { sync: { status: "Synced", comparedTo: { source: { repoURL: url("before") } } } }),
    stored("current", 2),
    stored("repointed", 1),
    flux("source", "HelmRepository", "r", { type: "oci", url: "oci://git.example.com/r" }, {}),
    release("installed", { lastAttemptedRevision: "1.0.0", lastAttemptedGeneration: 2 }),
    release("wished", {}),
  ];
  const live = new LiveDefinitions(
    objects.map((object) => ({ object, cluster: "in-cluster" })),
    () => false,
  );
  expect(syncedRepositories(live)).toEqual(
    new Set(["before", "current", "r", "r/installed"].map((name) => repositoryKey(url(name)))),
  );
});
