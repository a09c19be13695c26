import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startEngine } from "@/server/engine/engine";
import { packageFile } from "@/server/base/package-file";
import { PLANTED, writeTenants } from "@/e2e/support/builders/tenants";
import { apiClient } from "@/e2e/support/http/api";
import { metricsOf } from "./metrics";

const tenants = writeTenants();
let engine, estate, findings;

beforeAll(async () => {
  engine = await startEngine(tenants.recorded);
  await vi.waitUntil(() => engine.isReady(), 60_000);
  const api = apiClient({ engine });
  estate = await api.json("estate");
  ({ findings } = await api.json("findings"));
});
afterAll(async () => {
  await engine.close();
  tenants.remove();
});

const scrape = async (scope) => (await apiClient({ engine }, scope).get("/metrics")).text();
const samples = (text, name) => text.split("\n").filter((line) => new RegExp(`^wavegate_${name}[ {]`).test(line));
const sum = (text, name) => samples(text, name).reduce((total, line) => total + Number(line.split(" ").at(-1)), 0);

function estateOf(names, fields = {}) {
  const refs = names.map((name) => ({ group: "argoproj.io", kind: "Application", namespace: "argocd", name }));
  const units = refs.map((ref) => ({
    id: `Application/argocd/${ref.name}`,
    ref,
    cluster: "in-cluster",
    state: "failing",
    ...fields,
  }));
  const alarms = refs.map((unit) => ({ when: "now", severity: "error", rule: "early-wave", unit }));
  return [{ ...estate, units }, alarms];
}

it("counts the units, and the errors and warnings about now", async () => {
  const text = await scrape();
  const alarms = findings.filter(({ when, severity }) => when === "now" && severity !== "note");
  expect(alarms.length).toBeGreaterThan(0);
  expect(alarms.length).toBeLessThan(findings.length);
  expect([sum(text, "findings"), sum(text, "unit_findings")]).toEqual([alarms.length, alarms.length]);
  expect(sum(text, "units")).toBe(estate.units.length);
  expect(text).toContain('unit="Application/argocd/shop",project="shop",destination="in-cluster"');
  expect(text).not.toMatch(PLANTED);
});

it("has a series for every tile of the wallboard", async () => {
  const { tiles } = await apiClient({ engine }).json("wallboard");
  const units = samples(await scrape(), "unit_trouble").map((line) => /unit="(.*?)"/.exec(line)[1]);
  expect(tiles.length).toBeGreaterThan(0);
  expect(units).toEqual(tiles.map(({ id }) => id));
});

it("gives a limited viewer only their own units", async () => {
  const text = await scrape([{ projects: ["shop"] }]);
  expect(text).toContain("Application/argocd/shop");
  expect(text).not.toContain("zebra");
});

it("bounds the series, keeps the worst, and still counts all", async () => {
  const text = await metricsOf(...estateOf(Array.from({ length: 5000 }, (_, at) => `unit-${at}`)));
  expect(samples(text, "unit_findings")).toHaveLength(200);
  expect(samples(text, "unit_findings")[0]).toContain('/unit-0"');
  expect([sum(text, "unit_findings_omitted"), sum(text, "findings")]).toEqual([4800, 5000]);
});

it("keeps a name inside its label", async () => {
  const [line] = samples(await metricsOf(...estateOf(["a"], { project: '\\"} 1\nup 0\r\u001b' })), "unit_findings");
  expect(line).toContain(String.raw`project="\\\"} 1\nup 0",`);
});

it("raises nothing for a silenced unit", async () => {
  const text = await metricsOf(...estateOf(["a"], { silenced: { reason: "Known.", until: Infinity } }));
  expect([sum(text, "findings"), sum(text, "unit_trouble")]).toEqual([0, 0]);
  expect(text).toContain('wavegate_units{state="silenced"} 1');
});

it("says nothing about a partial view", async () => {
  const text = await metricsOf({ ...estate, loading: ["Pods"] }, findings);
  expect(samples(text, "ready")).toEqual(["wavegate_ready 0"]);
  expect([...samples(text, "units"), ...samples(text, "findings")]).toEqual([]);
});

it("has no series where there is nothing to count", async () => {
  const text = await metricsOf({ ...estate, clusters: [] }, []);
  expect([...samples(text, "findings"), ...samples(text, "cluster_connected")]).toEqual([]);
});

it("has series only for the clusters that it was given", async () => {
  const gaps = [{ kind: "Pod", coverage: { state: "stale" } }];
  const clusters = [
    { id: "in-cluster", connection: { state: "lost" }, gaps },
    { id: "named-by-a-tenant", gaps: [] },
  ];
  const text = await metricsOf({ ...estate, clusters }, []);
  expect(samples(text, "cluster_connected")).toEqual(['wavegate_cluster_connected{destination="in-cluster"} 0']);
  expect(text).toContain('wavegate_unread_kinds{destination="in-cluster",state="stale"} 1');
});

it("has the metrics that the docs list, among them all that the alert rules use", async () => {
  const namesIn = (text) => new Set(text.match(/\bwavegate_\w+/g));
  const served = namesIn(await scrape());
  const named = (file) => namesIn(readFileSync(packageFile(file), "utf8"));
  expect(named("docs/monitoring.md")).toEqual(served);
  expect([...served]).toEqual(expect.arrayContaining([...named("deploy/chart/alerts.yaml")]));
});

it("exports every series, label and state that the Grafana dashboard asks for", async () => {
  const clusters = [{ id: "in-cluster", connection: { state: "live" }, gaps: [] }];
  const text = await metricsOf({ ...estate, clusters }, findings);
  const { panels, templating } = JSON.parse(readFileSync(packageFile("deploy/chart/dashboard.json"), "utf8"));
  const queries = [
    ...panels.flatMap(({ targets }) => targets.map(({ expr, legendFormat = "" }) => `${expr} ${legendFormat}`)),
    ...templating.list.filter(({ type }) => type === "query").map(({ query }) => query),
  ];
  expect(queries.length).toBeGreaterThan(10);
  for (const query of queries) {
    const exported = samples(text, /wavegate_(\w+)/.exec(query)[1]).join("\n");
    expect(exported, query).not.toBe("");
    const uses = query.matchAll(/(\w+)=~?"|by \((.*?)\)|{{(\w+)}}|, (\w+)\)$/g);
    const labels = [...uses].flatMap((groups) => groups.slice(1).find(Boolean).split(", "));
    // Prometheus adds the job.
    for (const label of labels.filter((name) => name !== "job")) expect(exported, query).toContain(`${label}="`);
    for (const state of /state=~?"(.*?)"/.exec(query)?.[1].split("|") ?? []) expect(exported).toContain(`"${state}"`);
  }
});
