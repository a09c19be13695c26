/** Each dump is a state that a real application controller produced from the repository beside it. */
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { checkFor } from "@/lib/controllers/argocd/health/check-for";
import { believe } from "@/e2e/support/health/believe";
import { plainText } from "@/lib/model/message";
import { trimLive } from "@/lib/kube/redact/trim-live";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { loadYaml } from "@/lib/base/yaml/documents";
import { loadEstates } from "@/server/engine/load-estates";
import { loadArgoSettings } from "./load-argo-settings";
import { clustersOf } from "@/e2e/support/health/settings";

const FIXTURES = join(import.meta.dirname, "../../../e2e/fixtures/argocd");
const MINUTE = 60_000;

const dumpText = (state) => readFileSync(join(FIXTURES, `${state}.yaml`), "utf8");
const objectsOf = (state) => loadYaml(dumpText(state)).items;
const applicationIn = (state, name) =>
  objectsOf(state).find(({ kind, metadata }) => kind === "Application" && metadata.name === name);

async function analysed(state, later = 0) {
  // A copy, so that the commit of this checkout is not taken for that of the repository.
  const folder = mkdtempSync(join(tmpdir(), "wavegate-real-argocd-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const repo = join(folder, "repo");
  cpSync(join(FIXTURES, state, "../repo"), repo, { recursive: true });
  const latest = Math.max(
    ...dumpText(state)
      .match(/\d{4}-\d\d-\d\dT[\d:]+Z/g)
      .map(Date.parse),
  );
  const [estate] = await loadEstates({
    repo,
    repos: { "https://git.example.com/trial.git": repo },
    snapshot: join(FIXTURES, `${state}.yaml`),
    now: latest + later,
    offline: true,
    cacheDir: join(folder, "cache"),
  });
  const shown = view(analyze(estate), UNLIMITED);
  const { findings } = shown.findings();
  return {
    instance: estate.argocd.instances[0],
    errors: findings.filter(({ when, severity }) => when === "now" && severity === "error"),
    rules: findings.map(({ rule }) => rule),
    believed: (name) => shown.resources().find(({ ref }) => `${ref.kind}/${ref.name}` === name).believed,
  };
}

test("every verdict that Argo CD stored is the one that Wavegate works out by itself", async () => {
  const objects = objectsOf("checks/stored-health");
  const { settings, judge } = await loadArgoSettings({ clusters: clustersOf(...objects) });
  const stored = applicationIn("checks/stored-health", "samples").status.resources;
  const pairs = stored.map(({ kind, name, health }) => {
    const object = objects.find((candidate) => candidate.kind === kind && candidate.metadata.name === name);
    const own = believe({ ...trimLive(object), verdicts: judge.verdicts(object) }, settings.instances[0]);
    const comparesText = kind === "Dialect" || kind === "Open";
    return [
      [kind, name, own.health, comparesText && plainText(own.message)],
      [kind, name, health ? (health.status ?? "Unknown") : "NoCheck", comparesText && health.message],
    ];
  });
  expect(pairs).toHaveLength(16);
  expect(pairs.map(([own]) => own)).toEqual(pairs.map(([, real]) => real));
});

describe("an early wave", () => {
  test("Argo CD passed the Subscription, and the operator's webhook refused the next wave", async () => {
    const { errors, believed } = await analysed("early-wave/refused");
    expect(believed("Subscription/widget-operator")).toBe("Healthy");
    expect(errors).toMatchObject([
      { rule: "early-wave", cause: { kind: "Subscription" }, subjects: [{ kind: "Widget" }] },
    ]);
  });

  test("once a retry has succeeded, only the leaky gate is left", async () => {
    const { errors, rules } = await analysed("early-wave/recovered");
    expect(errors).toEqual([]);
    expect(rules).toContain("leaky-gate");
  });
});

describe("a stuck wave", () => {
  test("a short wait is no finding", async () => {
    expect((await analysed("stuck-wave/waiting")).errors).toEqual([]);
  });

  test.each([
    ["waiting", 10 * MINUTE, /cannot pull its image/],
    ["fix-queued", 10 * MINUTE, /queued/],
    ["given-up", 0, /given up/],
  ])("%s", async (state, later, words) => {
    const { errors } = await analysed(`stuck-wave/${state}`, later);
    expect(errors).toMatchObject([{ rule: "stuck-sync", cause: { kind: "Deployment", name: "widget-operator" } }]);
    expect(errors[0].detail).toMatch(words);
  });
});

describe("an app of apps, whose first child has yet to make its operator ready", () => {
  test.each([
    ["no-check", "nothing", "NoCheck", true],
    ["health-check", "health", "Healthy", true],
    ["strict-check", "readiness", "Progressing", false],
    ["strict-check-unhealthy", "readiness", "Progressing", false],
  ])("%s proves %s and sees %s", async (name, proves, health, wentAhead) => {
    const state = `app-of-apps/${name}`;
    expect(applicationIn(state, "widgets") !== undefined).toBe(wentAhead);
    const { instance, errors, rules, believed } = await analysed(state);
    expect(checkFor(instance, "argoproj.io", "Application").proves).toBe(proves);
    expect(believed("Application/operator")).toBe(health);
    expect(rules.includes("leaky-gate")).toBe(wentAhead);
    expect(errors.map(({ rule }) => rule)).toEqual(wentAhead ? ["early-wave"] : []);
  });

  test("under the strict check it settles with no error", async () => {
    const { errors, believed } = await analysed("app-of-apps/strict-check-settled");
    expect([errors, believed("Application/operator"), believed("Application/widgets")]).toEqual([
      [],
      "Healthy",
      "Healthy",
    ]);
  });
});
