import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkFor } from "@/lib/controllers/argocd/health/check-for";
import { objectOf } from "@/e2e/support/health/believe";
import { instanceFor } from "@/lib/controllers/argocd/settings/instance-for";
import { plainText } from "@/lib/model/message";
import { refOf } from "@/lib/model/ref";
import { parseManifests } from "@/lib/kube/manifests";
import { loadArgoSettings } from "./load-argo-settings";
import { Sandbox } from "./lua/sandbox";
import { argoCm, clustersOf, HEALTH, loadData, renderingOf } from "@/e2e/support/health/settings";

const says = (status) => `return { status = "${status}" }`;
const block = (entries) => JSON.stringify(entries);
const healthOf = (judge, key) => Object.values(judge.verdicts(objectOf(key)) ?? {}).map(({ health }) => health);
const inGit = (parts, more = {}) => loadArgoSettings({ rendering: renderingOf(parts), clusters: new Map(), ...more });

function chartUnit(values, targetRevision = "7.8.2") {
  const spec = { source: { chart: "argo-cd", targetRevision }, destination: { namespace: "gitops" } };
  const object = objectOf("argoproj.io/Application", { spec }, { name: "argo-cd" });
  const unread = [{ type: "chart", name: "argo-cd", values }];
  return { ref: refOf(object), definition: { object }, manifests: [], unread, failures: [] };
}

describe("where settings are found", () => {
  test("nowhere: the defaults, and no Lua engine", async () => {
    const start = vi.spyOn(Sandbox, "start");
    const { settings } = await inGit({});
    expect(settings.instances).toMatchObject([{ settingsFrom: "nowhere", versionFrom: "the newest known" }]);
    expect(start).not.toHaveBeenCalled();
  });

  test("split keys override the block field by field, and `all` is */*", async () => {
    const { judge, problems } = await loadData({
      "resource.customizations": block({ "a.io/B": { "health.lua": says("Missing"), "health.lua.useOpenLibs": true } }),
      [`${HEALTH}a.io_B`]: 'return { status = ("dedargeD"):reverse() }',
      [`${HEALTH}all`]: says("Suspended"),
    });
    expect(["a.io/B", "c.io/D", "Pod"].map((key) => healthOf(judge, key))).toEqual([["Degraded"], ["Suspended"], []]);
    expect(problems).toEqual([]);
  });

  test("an ArgoCD resource, whose extraConfig wins", async () => {
    const resourceHealthChecks = [{ group: "a.io", kind: "B" }, { kind: "Pod" }].map((entry) => ({
      ...entry,
      check: says("Missing"),
    }));
    const spec = { version: "v2.13.1", resourceHealthChecks, extraConfig: { [`${HEALTH}a.io_B`]: says("Degraded") } };
    const { settings, judge } = await inGit({ settings: [{ object: objectOf("argoproj.io/ArgoCD", { spec }) }] });
    expect([healthOf(judge, "a.io/B"), healthOf(judge, "Pod")]).toEqual([["Degraded"], ["Missing"]]);
    expect(settings.instances[0]).toMatchObject({ namespace: "shop", version: { major: 2, minor: 13 } });
  });

  test.each([
    ["directly", (values) => values],
    ["through a wrapper", (values) => ({ "argo-cd": values })],
  ])("the values of a chart that was not rendered, %s", async (_, wrap) => {
    const params = { "applicationsetcontroller.enable.progressive.syncs": true };
    const values = wrap({ configs: { cm: { [`${HEALTH}a.io_B`]: says("Degraded") }, params } });
    const { settings, judge } = await inGit({ units: [chartUnit(values)] });
    expect(healthOf(judge, "a.io/B")).toEqual(["Degraded"]);
    expect(settings.instances).toMatchObject([
      {
        namespace: "gitops",
        progressiveSyncs: true,
        version: { major: 2, minor: 14 },
        carrier: { form: "chart-values" },
      },
    ]);
  });

  test("the cluster beats the repository, and the flag beats both", async () => {
    const template = { spec: { containers: [{ image: "quay.io/argoproj/argocd:v3.1.4" }] } };
    const metadata = { name: "argocd-application-controller", namespace: "gitops" };
    const clusters = clustersOf(argoCm({}, "gitops"), objectOf("apps/StatefulSet", { spec: { template } }, metadata));
    const units = [chartUnit({ configs: { cm: { [`${HEALTH}a.io_B`]: says("Degraded") } } })];
    const [live] = (await inGit({ units }, { clusters })).settings.instances;
    expect(live).toMatchObject({ settingsFrom: "cluster", version: { major: 3, minor: 1 }, customChecks: [] });
    const [flagged] = (await inGit({ units }, { clusters, version: { major: 2, minor: 9 } })).settings.instances;
    expect(flagged).toMatchObject({ version: { minor: 9 }, versionFrom: "--argocd-version" });
  });

  test("several instances each keep their own checks and Applications", async () => {
    const parameters = { data: { "application.namespaces": "team-*, /^lab\\d$/" } };
    const clusters = clustersOf(
      argoCm({ [`${HEALTH}a.io_B`]: says("Degraded") }, "apps-cd"),
      objectOf("ConfigMap", parameters, { name: "argocd-cmd-params-cm", namespace: "apps-cd" }),
      argoCm({}),
    );
    const { settings } = await loadArgoSettings({ clusters });
    const owner = (namespace, status?) =>
      instanceFor(settings, objectOf("argoproj.io/Application", { status }, { namespace }));
    const owners = [
      owner("apps-cd"),
      owner("team-a"),
      owner("lab1"),
      owner("x"),
      owner("x", { controllerNamespace: "apps-cd" }),
    ];
    expect(owners.map(({ namespace }) => namespace)).toEqual(["apps-cd", "apps-cd", "apps-cd", "argocd", "apps-cd"]);
    expect(settings.instances.map((instance) => checkFor(instance, "a.io", "B").origin)).toEqual(["none", "custom"]);
  });

  test("a tenant's instance does not govern the root Applications", async () => {
    const object = objectOf("argoproj.io/Application", {}, { name: "root", namespace: "argocd" });
    const manifests = [{ object: argoCm({ [`${HEALTH}a.io_B`]: says("Degraded") }, "teams") }];
    const unit = {
      ref: refOf(object),
      definition: { object, source: { file: "a" } },
      manifests,
      unread: [],
      failures: [],
    };
    const { settings } = await inGit({ units: [unit] });
    expect(instanceFor(settings, object)).toMatchObject({ namespace: "argocd", customChecks: [] });
  });

  test("exclusions count for the clusters that they name", async () => {
    const exclusions = [
      { apiGroups: ["*.io"], kinds: ["B"], clusters: ["*"] },
      { kinds: ["C"], clusters: ["https://edge*"] },
    ];
    const { excludes } = (await loadData({ "resource.exclusions": block(exclusions) })).instance;
    expect([excludes("a.io", "B"), excludes("a.io", "C"), excludes("a.io", "C", "https://edge-1")]).toEqual([
      true,
      false,
      true,
    ]);
  });
});

describe("problems", () => {
  async function problemsIn(lines) {
    const folder = mkdtempSync(join(tmpdir(), "wavegate-settings-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "argo.yaml"), lines.join("\n"));
    const { manifests } = parseManifests(lines.join("\n"), { file: "argo.yaml" });
    return (await inGit({ bootstrap: manifests }, { folder })).settings.problems;
  }
  const CONFIG_MAP = ["apiVersion: v1", "kind: ConfigMap", "metadata: { name: argocd-cm }", "data:"];

  test("a wildcard in resourceHealthChecks gets an extraConfig form that works", async () => {
    const head = ["apiVersion: argoproj.io/v1beta1", "kind: ArgoCD", "metadata: { name: main }"];
    const entry = [
      "spec:",
      "  resourceHealthChecks:",
      "    - kind: B",
      "      group: '*.io'",
      "      check: return {}",
    ];
    const [problem] = await problemsIn([...head, ...entry]);
    expect(problem).toMatchObject({ severity: "error", subject: { kind: "ArgoCD" }, source: { line: 7 } });
    const form = plainText(problem.advice).split("\n\n")[1].replace("-- the script", says("Degraded"));
    const { judge, settings } = await inGit({
      bootstrap: parseManifests([...head, form].join("\n"), { file: "a" }).manifests,
    });
    expect([healthOf(judge, "a.io/B"), settings.problems]).toEqual([["Degraded"], []]);
  });

  test("a fault in a script or in the block is placed on its line of the file", async () => {
    const script = [`  ${HEALTH}a.io_B: |`, "    local a = 1", "", "    return a +* 2"];
    const badBlock = ["  resource.customizations: |", "    c.io/D: {}", "    *.io/*:", "      health.lua: return {}"];
    const problems = await problemsIn([...CONFIG_MAP, ...script, ...badBlock]);
    expect(problems.map(({ reason, source }) => [reason, source.line])).toEqual([
      ["bad-block", 11],
      ["syntax:a.io/B", 8],
    ]);
    expect(plainText(problems[0].advice)).toContain("Put quotes around");
  });

  test.each([
    [`${HEALTH}a_b_C`, "error"],
    ["resource.customizations.helth.a.io_B", "error"],
    ["resource.customizations.useOpenLibs.a.io_B", "error"],
    [`${HEALTH}a.io/B`, "error"],
    [`${HEALTH}a.io.B`, "warning"],
  ])("the key %s is an %s, and spoils no other", async (key, severity) => {
    const { problems, judge } = await loadData({ [key]: says("Missing"), [`${HEALTH}Pod`]: says("Degraded") });
    expect(problems).toMatchObject([{ severity }]);
    expect(healthOf(judge, "Pod")).toEqual(["Degraded"]);
  });

  test("two wildcards are a warning once a kind in use matches both", async () => {
    const entries = { "*.io/*": { "health.lua": says("Missing") }, "a.*": { "health.lua": says("Degraded") } };
    const settings = argoCm({ "resource.customizations": block(entries) });
    const among = async (key) =>
      (await loadArgoSettings({ clusters: clustersOf(settings, objectOf(key)) })).settings.problems;
    expect(await among("c.io/D")).toEqual([]);
    expect(await among("a.io/B")).toMatchObject([{ severity: "warning", reason: "wildcards-overlap:*.io/*,a.*" }]);
  });

  test("a script that fails only on a live object is reported with that object", async () => {
    const data = { [`${HEALTH}a.io_B`]: `if obj.odd then error("boom") end\n${says("Missing")}` };
    const odd = objectOf("a.io/B", { odd: true });
    const { judge, problems } = await loadData(data);
    const { settings } = await loadArgoSettings({
      clusters: clustersOf(argoCm(data), { ...odd, verdicts: judge.verdicts(odd) }),
    });
    expect(problems).toEqual([]);
    expect(settings.problems.map(({ message }) => plainText(message))).toEqual([
      "In ConfigMap argocd-cm, the health check for a.io/B fails at its line 1 on B a: boom.",
    ]);
  });
});

test("nothing is rebuilt, and no script runs again, until something changes", async () => {
  const data = { [`${HEALTH}a.io_B`]: says("Suspended") };
  const [first, second, edited] = [
    await loadData(data),
    await loadData({ ...data }),
    await loadData({ [`${HEALTH}a.io_B`]: says("Healthy") }),
  ];
  expect(second.settings).toBe(first.settings);
  expect(second.judge).toBe(first.judge);
  expect(edited.judge.fingerprint("a.io/B")).not.toBe(first.judge.fingerprint("a.io/B"));

  const run = vi.spyOn(Sandbox.prototype, "run");
  for (const resourceVersion of ["1", "1", "2"])
    first.judge.verdicts(objectOf("a.io/B", {}, { uid: "u", resourceVersion }));
  expect(run).toHaveBeenCalledTimes(2);
});
