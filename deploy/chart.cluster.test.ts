import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { repository } from "@/e2e/support/cli/repository";
import { scratchFolder } from "@/e2e/support/render/repository";
import { basic, serveGit } from "@/e2e/support/render/servers";
import { startControlPlane } from "@/e2e/support/cluster/control-plane";
import { ofKind, podOf, renderChart } from "@/e2e/support/chart/chart";
import { applyEstate, MOUSE, SHOP, SPOKE } from "@/e2e/support/chart/estate";
import { layOutPod } from "@/e2e/support/chart/pod";
import { startServing } from "@/e2e/support/chart/running";

const CLI = resolve(process.env.WAVEGATE_DIST ?? "dist", "wavegate.mjs");
const TOKEN = "a-token-for-the-tests";
const SIGNED_IN = { authorization: `Bearer ${TOKEN}` };
const SECRETS = {
  login: { token: TOKEN },
  television: { token: "a-token-for-the-wallboard" },
};
const access = { tokenSecret: "login" };
const rbac = { extraApiGroups: ["example.com"] };

let plane;
beforeAll(async () => {
  plane = await startControlPlane();
  const monitoring = ["ServiceMonitor", "PrometheusRule"];
  await plane.installCrds(monitoring.map((kind) => ({ apiVersion: "monitoring.coreos.com/v1", kind })));
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await plane.apply([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "wavegate", labels } }]);
  await applyEstate(plane);
});
afterAll(() => plane?.stop());

/** Applies a release, and gives the way to start its container as its ServiceAccount. */
async function install(release, values, secrets = SECRETS) {
  const objects = renderChart(values, { release });
  await plane.apply(objects);
  const account = podOf(objects).serviceAccountName;
  const token = await plane.tokenFor(account, "wavegate");
  const root = scratchFolder();
  const { args, env } = layOutPod(objects, root, secrets);
  const environment = { PATH: process.env.PATH, KUBECONFIG: plane.writeKubeconfig({ token }), ...env };
  const start = () => startServing([process.execPath, CLI, ...args], environment);
  return { objects, root, start, user: `system:serviceaccount:wavegate:${account}` };
}

async function may(user, verb, resource, namespace = undefined) {
  const spec = { user, resourceAttributes: { verb, resource, namespace } };
  const { body } = await plane.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", { spec });
  return body.status.allowed;
}

const namesOf = ({ units }) => units.map(({ ref }) => ref.name).sort();
const unreadOf = ({ clusters }) =>
  clusters.flatMap(({ gaps }) => gaps).filter(({ coverage }) => ["forbidden", "failed"].includes(coverage.state));

it("runs with the chart's arguments, on its ServiceAccount's token, and only reads", async () => {
  const { objects, root, start, user } = await install("wavegate", {
    access: { ...access, wallboardTokenSecret: "television" },
    ingress: { enabled: true, host: "wavegate.example.com", tlsSecret: "tls" },
    serviceMonitor: { enabled: true },
    prometheusRule: { enabled: true },
    config: { stuckAfterSeconds: 600 },
    rbac,
  });
  const wavegate = await start();

  const { startupProbe, livenessProbe, readinessProbe } = podOf(objects).containers[0];
  for (const probe of [startupProbe, livenessProbe, readinessProbe])
    expect((await wavegate.get(probe.httpGet.path)).status).toBe(200);
  expect((await wavegate.get("/api/v1/estate")).status).toBe(401);
  expect((await wavegate.get("/api/v1/wallboard", { authorization: `Bearer ${SECRETS.television.token}` })).ok).toBe(
    true,
  );

  const estate = await wavegate.json("estate", SIGNED_IN);
  expect(namesOf(estate)).toEqual(["data", "edge", "shop"]);
  expect([...unreadOf(estate), ...estate.notices]).toEqual([]);
  const { nodes } = await wavegate.json("unit?id=Application/argocd/shop", SIGNED_IN);
  expect(nodes.find(({ ref }) => ref.kind === "Deployment").actual.state).toBe("ready");

  const [scraped] = ofKind(objects, "ServiceMonitor").spec.endpoints;
  const metrics = await (await wavegate.get(scraped.path, SIGNED_IN)).text();
  expect(metrics).toContain('wavegate_cluster_connected{destination="in-cluster"} 1');

  expect(await wavegate.stop()).toBe(0);
  expect(existsSync(join(root, "var/lib/wavegate/history.db"))).toBe(true);
  const requests = plane.audit(user).filter(({ resource }) => resource);
  expect(new Set(requests.map(({ verb }) => verb))).toEqual(new Set(["list", "watch"]));
  for (const verb of ["get", "list", "watch"]) expect(await may(user, verb, "secrets", "shop")).toBe(false);
  for (const verb of ["create", "patch", "delete"]) expect(await may(user, verb, "pods", "shop")).toBe(false);
});

it("has a Pod that the restricted Pod Security Standard admits", async () => {
  const create = (spec) =>
    plane.request("POST", "/api/v1/namespaces/wavegate/pods?dryRun=All&fieldValidation=Strict", {
      ...{ apiVersion: "v1", kind: "Pod", metadata: { name: "one" } },
      spec,
    });
  const spec = podOf(renderChart({ access }));
  expect((await create(spec)).status).toBe(201);
  expect((await create({ ...spec, securityContext: {} })).text).toContain("violates PodSecurity");
});

it("says which kind its role lacks", async () => {
  const wavegate = await (await install("plain", { access })).start();
  const unread = unreadOf(await wavegate.json("estate", SIGNED_IN));
  expect(unread.map(({ kind }) => kind)).toEqual([`example.com/${MOUSE.kind}`]);
});

it("splits a fleet by project, and by namespace with a narrower role", async () => {
  const cluster = { projects: ["shop"], namespaces: ["argocd", "shop"] };
  const { start, user } = await install("shop", { access, cluster, rbac });
  const estate = await (await start()).json("estate", SIGNED_IN);
  expect(namesOf(estate)).toEqual(["shop"]);
  expect(unreadOf(estate)).toEqual([]);
  expect([await may(user, "list", "pods", "shop"), await may(user, "list", "pods", "data")]).toEqual([true, false]);
});

it("splits a fleet by destination, with a context for it", async () => {
  // One server plays both, so the spoke's user must not see the hub's Applications.
  const spoke = await plane.addUser("spoke", {
    rules: [{ apiGroups: ["apps"], resources: ["*"], verbs: ["list", "watch"] }],
  });
  const tokens = { hub: plane.token, spoke: spoke.token };
  const kubeconfig = {
    clusters: [{ name: "test", cluster: { server: plane.url, "certificate-authority": plane.caFile } }],
    users: Object.entries(tokens).map(([name, token]) => ({ name, user: { token } })),
    contexts: Object.keys(tokens).map((name) => ({ name, context: { cluster: "test", user: name } })),
  };
  const values = {
    access,
    cluster: { kubeconfigSecret: "fleet", contexts: ["hub", "spoke"], destinations: [SPOKE] },
    config: { clusters: [{ name: "edge", server: SPOKE, context: "spoke" }] },
  };
  const { start } = await install("edge", values, { ...SECRETS, fleet: { config: JSON.stringify(kubeconfig) } });
  const estate = await (await start()).json("estate", SIGNED_IN);
  expect(namesOf(estate)).toEqual(["edge"]);
  expect(estate.clusters.find(({ id }) => id === "edge")).toMatchObject({ connection: { state: "live" } });
});

it("fetches a private repository with the credentials that it is given", async () => {
  const source = repository({ "shop/all.json": JSON.stringify({ apiVersion: "v1", kind: "List", items: SHOP }) });
  const served = scratchFolder();
  execFileSync("git", ["clone", "--quiet", "--bare", source.folder, join(served, "shop.git")]);
  const git = await serveGit(served, basic("robot:password"));
  await applyEstate(plane, { repoURL: `${git.url}/shop.git` });

  const values = { access, rbac, sources: { allowHosts: [git.host], credentialsSecret: "git" } };
  const credentials = { "git-credentials": `http://robot:password@${git.host}\n` };
  const { start } = await install("git", values, { ...SECRETS, git: credentials });
  const { units } = await (await start()).json("estate", SIGNED_IN);
  expect(units.find(({ ref }) => ref.name === "shop").contents).toBe("git");
});
