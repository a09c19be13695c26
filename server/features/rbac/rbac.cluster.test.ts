import { load, loadAll } from "js-yaml";
import { afterAll, beforeAll, expect, it } from "vitest";
import { renderChart } from "@/e2e/support/chart/chart";
import { applyEstate, SPOKE } from "@/e2e/support/chart/estate";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { startControlPlane } from "@/e2e/support/cluster/control-plane";

const cli = builtCli();
const wavegate = (...args) => cli.wavegate(undefined, ...args);

let plane;
beforeAll(async () => {
  plane = await startControlPlane();
  await applyEstate(plane);
});
afterAll(() => plane?.stop());

const rbac = (...args) => wavegate("rbac", "--kubeconfig", plane.adminKubeconfig, ...args);

async function granted(name, ...args) {
  const objects = loadAll(rbac("--service-account", `default/${name}`, ...args).stdout);
  await plane.apply([{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name } }, ...objects]);
  return { objects, kubeconfig: plane.writeKubeconfig({ token: await plane.tokenFor(name) }) };
}

const resourcesOf = (objects) =>
  objects.flatMap(({ rules = [] }) => rules.flatMap(({ resources }) => resources)).sort();
const healthAs = (kubeconfig, ...args) =>
  JSON.parse(wavegate("check", "--format=json", "--kubeconfig", kubeconfig, ...args).stdout).resources;
const doctor = (kubeconfig, ...args) =>
  JSON.parse(wavegate("doctor", "--format=json", "--kubeconfig", kubeconfig, ...args).stdout).diagnoses;
const permissionsOf = (...args) => doctor(...args).find(({ subject }) => subject === "permissions");

it("prints a role that shows all that an admin sees, and holds nothing that goes unused", async () => {
  const { objects, kubeconfig } = await granted("least");
  expect(healthAs(kubeconfig)).toEqual(healthAs(plane.adminKubeconfig));
  expect(permissionsOf(kubeconfig).state).toBe("ok");

  const used = new Set(plane.audit("system:serviceaccount:default:least").flatMap(({ resource }) => resource ?? []));
  // Argo CD's other kinds are not installed here, but the role is ready for the groups that the cluster has.
  expect(resourcesOf(objects).filter((resource) => !used.has(resource))).toEqual(["applicationsets", "argocds"]);
  expect(resourcesOf(objects)).toContain("mice");
  expect(resourcesOf(objects)).not.toContain("secrets");
  expect(new Set(objects[0].rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(["list", "watch"]));
});

it("binds namespaced kinds only in the namespaces that are read", async () => {
  const narrowed = ["-n", "argocd", "-n", "shop"];
  const { kubeconfig } = await granted("narrow", ...narrowed);
  expect(permissionsOf(kubeconfig, ...narrowed).state).toBe("ok");
  expect(permissionsOf(kubeconfig, ...narrowed, "-n", "data").found).toMatch(/^Allowed only in some namespaces/);
  const webs = healthAs(kubeconfig).filter(({ ref }) => ref.kind === "Deployment" && !ref.cluster);
  expect(Object.fromEntries(webs.map(({ ref, actual }) => [ref.namespace, actual]))).toEqual({
    shop: "ready",
    data: "unknown",
  });
});

it("prints the same rules as values for the chart, and names the other destinations", () => {
  const { stdout, stderr } = rbac("--format=helm");
  const release = renderChart({ access: { noAuth: true }, ...load(stdout) });
  expect(resourcesOf(release)).toEqual(resourcesOf(loadAll(rbac().stdout)));
  expect(stderr).toContain(new URL(SPOKE).host);
});

it("sends someone who lacks a kind from doctor to rbac, which says what it could not see", async () => {
  const { kubeconfig } = await plane.addUser("pods", {
    rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["list", "watch"] }],
  });
  expect(permissionsOf(kubeconfig)).toMatchObject({
    state: "missing",
    found: expect.stringContaining("argoproj.io/Application"),
    remedy: expect.stringContaining("wavegate rbac"),
  });
  expect(wavegate("rbac", "--kubeconfig", kubeconfig).stderr).toContain("You may not list argoproj.io/Application");
});
