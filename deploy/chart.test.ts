import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { load } from "js-yaml";
import { expect, it } from "vitest";
import { version } from "@/package.json";
import { openAccess } from "@/server/http/access/access";
import { NO_INPUT } from "@/e2e/support/builders/rbac-estates";
import { neededReads } from "@/server/features/rbac/needed-reads";
import { scratchFolder } from "@/e2e/support/render/repository";
import { CHART, ofKind, podOf, renderChart } from "@/e2e/support/chart/chart";
import { layOutPod } from "@/e2e/support/chart/pod";

const access = { tokenSecret: "login" };
const oidc = { issuer: "https://id.example.com", clientId: "wavegate", url: "https://wavegate.example.com" };
const inChart = (file) => load(readFileSync(`${CHART}/${file}`, "utf8"));

it("passes helm lint, at the package's version", () => {
  const args = ["lint", "--strict", CHART, "--set", "image.repository=wavegate,access.noAuth=true"];
  expect(execFileSync("helm", args, { encoding: "utf8" })).toContain("0 chart(s) failed");
  expect(inChart("Chart.yaml").appVersion).toBe(version);
});

it("hands Grafana's sidecar the dashboard", () => {
  const objects = renderChart({ access, grafanaDashboard: { enabled: true } });
  const { metadata, data } = objects.find((object) => object.metadata.name === "wavegate-dashboard");
  expect(metadata.labels.grafana_dashboard).toBe("1");
  expect(JSON.parse(data["wavegate.json"])).toEqual(inChart("dashboard.json"));
});

it("renders without the optional sections, as `helm upgrade --reuse-values` leaves them out", () => {
  const proxy = { addresses: ["127.0.0.1"] };
  const without = { access: { proxy, oidc: null, wallboard: null, everyone: null }, grafanaDashboard: null };
  expect(renderChart(without)).toEqual(renderChart({ access: { proxy } }));
});

it("grants every kind that Wavegate always reads, in the list for its scope", () => {
  const { clusterRules, namespacedRules } = inChart("values.yaml").rbac;
  const isGranted = ({ group, resource, namespaced }) =>
    (namespaced ? namespacedRules : clusterRules).some(
      ({ apiGroups, resources }) => apiGroups.includes(group) && resources.includes(resource),
    );
  const reads = neededReads([NO_INPUT]).get("in-cluster");
  expect(reads.length).toBeGreaterThan(40);
  expect(reads.filter((read) => !isGranted(read))).toEqual([]);
});

it.each([
  [{ access, image: { repository: "" } }, "Set image.repository"],
  [{}, "Choose who may look"],
  [{ access: { ...access, noAuth: true } }, "noAuth cannot be used"],
  [{ access: { ...access, groups: { shop: "all" } } }, "come from a sign-on proxy"],
  [{ access: { proxy: { addresses: ["127.0.0.1"] } }, serviceMonitor: { enabled: true } }, "Prometheus cannot sign on"],
  [{ access: { oidc } }, "Say who may look"],
  [{ access: { oidc: { ...oidc, url: "" }, everyone: "all" } }, "Set access.oidc.url"],
  [{ access: { oidc: { ...oidc, clientId: "" }, everyone: "all" } }, "both issuer and clientId"],
  [{ access: { ...access, wallboard: { projects: ["shop"] } } }, "set access.wallboardTokenSecret"],
  [{ access, ingress: { enabled: true } }, "Set ingress.host"],
  [{ access, argocd: { url: "https://argocd.example.com" } }, "needs argocd.tokenSecret"],
  [{ access, cluster: { contexts: ["in-cluster", "edge"] } }, "set cluster.kubeconfigSecret"],
  [{ access, histroy: {} }, "histroy"],
  [{ access, rbac: { extraApiGroups: ["*"] } }, "read Secrets"],
  [{ access, rbac: { namespacedRules: [{ apiGroups: [""], resources: ["pods", "secrets"] }] } }, "read Secrets"],
  [{ access, rbac: { clusterRules: [{ apiGroups: ["apps", ""], resources: ["*"] }] } }, "read Secrets"],
  [{ access, rbac: { clusterRules: [{ apiGroups: [""], resources: ["pods"], verbs: ["delete"] }] } }, "verbs"],
])("refuses %j", (values, words) => {
  expect(() => renderChart(values)).toThrow(words);
});

async function policyOf(values, mounted = {}) {
  const { args, env } = layOutPod(renderChart(values), scratchFolder(), mounted);
  const accessFile = args.find((arg) => arg.startsWith("--access=")).split("=")[1];
  return { env, ...(await openAccess({ host: "0.0.0.0", port: 0, accessFile }, env)).policy };
}

it("writes an access file that Wavegate takes, for a proxy", async () => {
  const proxy = { addresses: ["10.42.0.0/16"], userHeader: "X-Auth-Request-User", signOutUrl: "/oauth2/sign_out" };
  const groups = { platform: "all", shop: { projects: ["shop"] } };
  const policy = await policyOf({ access: { proxy, groups } });
  expect(policy).toMatchObject({ proxy: { signOutUrl: proxy.signOutUrl, userHeader: "x-auth-request-user" }, groups });
  expect([policy.everyone, policy.proxy.isAt("10.42.1.1"), policy.proxy.isAt("10.43.1.1")]).toEqual([
    undefined,
    true,
    false,
  ]);
});

it("writes an access file that Wavegate takes, for OIDC and a limited wallboard", async () => {
  const shop = { projects: ["shop"] };
  const own = { ...oidc, url: "", clientSecretName: "client", caConfigMap: "company", sessionHours: 4 };
  const values = {
    access: { oidc: own, everyone: shop, wallboard: shop, wallboardTokenSecret: "wall" },
    ingress: { enabled: true, host: "waves.example.com" },
  };
  const policy = await policyOf(values, {
    client: { "client-secret": "hush" },
    wall: { token: "sixteen-characters" },
    company: { "ca.crt": rootCertificates[0] },
  });
  expect(policy).toMatchObject({ everyone: shop, wallboard: shop, env: { WAVEGATE_OIDC_CLIENT_SECRET: "hush" } });
  expect(policy.oidc.home.href).toBe("https://waves.example.com/");
});

it("keeps the Pod when only the groups change", () => {
  const podWith = (groups) => ofKind(renderChart({ access: { oidc, groups } }), "Deployment");
  expect(podWith({ a: "all" })).toEqual(podWith({ b: "all" }));
});

it("takes the values that `helm upgrade --reuse-values` brings from a release without OIDC", () => {
  const older = { ...access, oidc: null, everyone: null, wallboard: null };
  expect(renderChart({ access: older })).toEqual(renderChart({ access }));
});

it("keeps the history's claim when it is uninstalled", () => {
  const { annotations } = ofKind(renderChart({ access }), "PersistentVolumeClaim").metadata;
  expect(annotations).toEqual({ "helm.sh/resource-policy": "keep" });
});

it("fetches nothing until hosts are allowed", () => {
  const args = (allowHosts) => podOf(renderChart({ access, sources: { allowHosts } })).containers[0].args;
  expect(args([])).toContain("--offline");
  expect(args(["*.example.com"]).filter((arg) => /offline|allow/.test(arg))).toEqual(["--allow-host=*.example.com"]);
});

it("sends viewers through a sidecar, and Prometheus past it with the token", () => {
  const objects = renderChart({
    access: { ...access, proxy: { addresses: ["127.0.0.1"] } },
    service: { targetPort: 4180 },
    extraContainers: [{ name: "proxy", image: "proxy" }],
    serviceMonitor: { enabled: true },
  });
  const [endpoint] = ofKind(objects, "ServiceMonitor").spec.endpoints;
  const targetOf = (port) => ofKind(objects, "Service").spec.ports.find(({ name }) => name === port).targetPort;
  expect([targetOf("http"), targetOf(endpoint.port)]).toEqual([4180, "wavegate"]);
  expect(endpoint.authorization.credentials).toEqual({ name: "login", key: "token" });
  expect(podOf(objects).containers.map(({ name }) => name)).toEqual(["wavegate", "proxy"]);
});

it("makes no claim without persistence", () => {
  for (const history of [{ enabled: false }, { persistence: { enabled: false } }]) {
    const objects = renderChart({ access, history });
    expect(ofKind(objects, "PersistentVolumeClaim")).toBeUndefined();
    expect(podOf(objects).volumes.find(({ name }) => name === "history").emptyDir).toEqual({});
  }
});

it("agrees with the Dockerfile on the user, the port and the folders that are written", () => {
  const dockerfile = readFileSync(new URL("../Dockerfile", import.meta.url), "utf8");
  const argumentOf = (instruction) => new RegExp(`^${instruction} (.*)`, "m").exec(dockerfile)[1];
  const { securityContext, containers } = podOf(renderChart({ access }));
  const [{ ports, volumeMounts }] = containers;
  // Under runAsNonRoot, the kubelet starts no image whose user is a name or 0.
  expect([securityContext.runAsNonRoot, Number(argumentOf("USER")) > 0]).toEqual([true, true]);
  expect(Number(argumentOf("EXPOSE"))).toBe(ports[0].containerPort);
  const writable = volumeMounts.filter(({ readOnly }) => !readOnly).map(({ mountPath }) => mountPath);
  expect(argumentOf("ENV").match(/(?<==)\S+/g)).toEqual(writable);
});
