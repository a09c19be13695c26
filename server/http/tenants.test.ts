/** Whatever belongs only to another tenant can change without changing a byte of what a limited viewer gets. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Libsql from "libsql";
import { afterEach, expect, it, vi } from "vitest";
import { companyAt, MOMENTS, platformPlan, tenantPlan, UNIT_IDS, urlOf } from "@/e2e/support/builders/random-tenants";
import { historyInPlace } from "@/e2e/support/history/history-in-place";
import { BOUNDS } from "@/e2e/support/history/moments";
import { apiClient } from "@/e2e/support/http/api";
import { clustersOf } from "@/e2e/support/readiness";
import { scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { KIND } from "@/lib/model/kinds";

import { Analysis } from "@/server/engine/analysis";
import { EstateLoader } from "@/server/engine/estate-loader";
import { NO_LIVE_INPUT } from "@/server/engine/live-input";
import { staleNotices } from "@/server/engine/stale-notices";
import { createRenderer } from "@/server/sources/render/renderer";
import { ROUTES } from "./routes";

const SCOPES = [[{ projects: ["shop*"] }], [{ namespaces: ["shop"] }]];
const DEFINITIONS = ["Application", "ApplicationSet", "AppProject", "Kustomization", "GitRepository"];

afterEach(() => vi.useRealTimers());

/** The engine's own steps, taken at once for each moment in turn. */
function engineOf(company) {
  const folder = scratchFolder();
  const { hasWorkingFolder, readsProjects } = company.platform;
  const options = { offline: true, repo: hasWorkingFolder ? join(folder, "platform") : undefined };
  const repos = Object.fromEntries(["platform", "shop", "bank"].map((owner) => [urlOf(owner), join(folder, owner)]));
  const config = { ...DEFAULT_CONFIG, repos, roots: [{ path: "root.yaml" }], hasTenants: true };
  const [analysis, listeners] = [new Analysis(), []];
  let clusters, definitions, latest;
  const live = { ...NO_LIVE_INPUT, clusters: () => clusters, definitions: () => definitions };
  const loader = new EstateLoader(options, createRenderer({ cacheFolder: join(folder, "cache") }), live);
  const history = historyInPlace(Libsql, { file: join(folder, "history.db"), exhaustive: true, ...BOUNDS });
  const engine = {
    options,
    latest: () => latest,
    isReady: () => true,
    subscribe: (listener) => listeners.push(listener),
    status() {
      const hostNotices = staleNotices([latest.estate.rendering]);
      return { example: false, loading: [], notices: hostNotices, hostNotices, roots: [], canReview: false };
    },
  };
  async function advanceTo(moment) {
    const { repositories, objects } = companyAt(moment, company);
    for (const [owner, files] of Object.entries(repositories)) {
      rmSync(join(folder, owner), { recursive: true, force: true });
      writeFiles(join(folder, owner), files);
    }
    const readable = objects.filter(({ kind }) => readsProjects || kind !== "AppProject");
    const coverage = { [KIND.appProject]: readsProjects ? "listed" : "forbidden", "example.com/Widget": "listed" };
    clusters = clustersOf(readable, { coverage: { ...coverage, "gadgets.example.org/Gadget": "listed" } });
    for (const cluster of clusters.values()) cluster.connection = { state: "live", since: MOMENTS[0] };
    definitions = readable.flatMap((object) =>
      DEFINITIONS.includes(object.kind) ? { object, cluster: "in-cluster" } : [],
    );
    const [alternative] = await loader.settle(config, await loader.render(config, {}));
    vi.setSystemTime(MOMENTS[moment]);
    latest = analysis.next({ ...alternative, clusters, now: MOMENTS[moment] }, true);
    for (const listener of listeners) listener(latest);
    await history.record(latest);
  }
  return { engine, history, advanceTo };
}

/** The queries to try on a route: each value of what it requires, alone and with each value of each option. */
function queriesFor({ path, parameters = [] }, values, isBrief) {
  const valuesOf = (name) =>
    (values[name] ?? []).map((value) => (typeof value === "object" ? value : { [name]: value }));
  const required = parameters.findLast((name) => !name.endsWith("?"));
  if (required && !values[required]) throw new Error(`Give this test values for \`${required}\` of ${path}.`);
  const options = parameters.flatMap((name) =>
    name.endsWith("?") && name !== "at?" ? valuesOf(name.slice(0, -1)) : [],
  );
  const moments = parameters.includes("at?") && !isBrief ? valuesOf("at") : [];
  return (required ? valuesOf(required) : [{}]).flatMap((base) =>
    [{}, ...options].flatMap((option) => [{}, ...moments].map((moment) => ({ ...base, ...option, ...moment }))),
  );
}

async function answerOf(response) {
  return `${response.status} ${(await response.text()).replace(/"server":\{[^}]*\}/g, "")}`;
}

/** All that each scope gets: every stream from the first moment on, and every route at each moment. */
async function everythingSeenOf(company) {
  const { engine, history, advanceTo } = engineOf(company);
  const isStream = ({ body }) => body === "text/event-stream";
  const clients = SCOPES.map((scope) => apiClient({ engine, history }, scope));
  const [seen, streams] = [{}, []];
  for (const moment of MOMENTS.keys()) {
    await advanceTo(moment);
    const isLast = moment === MOMENTS.length - 1;
    for (const [viewer, { get, json }] of clients.entries()) {
      const units = (await json("estate")).units.map(({ id }) => id);
      const details = await Promise.all(units.map((id) => json("unit", { id })));
      const values = {
        ...{ id: isLast ? UNIT_IDS : units, unit: units, at: MOMENTS, q: ["a", "ready", "deployment"] },
        ...{ project: ["bank"], namespace: ["bank"], compact: ["true"], base: ["HEAD"], finding: ["any"] },
        node: details.flatMap(({ nodes }) => nodes.map(({ unit, id }) => ({ unit, node: id }))),
      };
      for (const route of ROUTES.filter((each) => moment === 0 || !isStream(each)))
        for (const query of route.audience === "unlimited" ? [{}] : queriesFor(route, values, !isLast)) {
          const key = `viewer ${viewer}, moment ${moment}: ${route.path}?${new URLSearchParams(query)}`;
          const response = await get(route.path, query);
          if (isStream(route)) streams.push([key, response.body.getReader()]);
          else seen[key] = await answerOf(response);
        }
    }
  }
  for (const [key, reader] of streams) {
    const chunks = [];
    const pump = async () => {
      for (let read = await reader.read(); !read.done; read = await reader.read()) chunks.push(read.value);
    };
    const pumping = pump();
    await new Promise(setImmediate);
    await Promise.all([reader.cancel(), pumping]);
    seen[key] = await answerOf(new Response(Buffer.concat(chunks)));
  }
  await history.close();
  return seen;
}

function firstDifference(a, b) {
  const differing = Object.keys({ ...a, ...b }).filter((each) => a[each] !== b[each]);
  const key =
    differing.find((each) => each.includes("/findings")) ??
    differing.find((each) => !each.includes("/metrics")) ??
    differing[0];
  if (key === undefined) return undefined;
  const [one = "", other = ""] = [a[key], b[key]];
  let at = 0;
  while (one[at] === other[at]) at++;
  return [key, ...[one, other].map((text) => text.slice(Math.max(0, at - 200), at + 150))].join("\n\n");
}

it("nothing of another tenant changes a byte of what a limited viewer gets", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval"] });
  const plans = [platformPlan, tenantPlan("shop"), tenantPlan("bank"), tenantPlan("bank")];
  let all = "";
  const property = fc.asyncProperty(...plans, async (platform, shop, bank, otherBank) => {
    const one = await everythingSeenOf({ platform, shop, bank, operator: "widget-operator" });
    const operator = platform.operatorProject === "platform" ? "widget-keeper" : "widget-operator";
    const other = await everythingSeenOf({ platform, shop, bank: otherBank, operator });
    expect.soft(firstDifference(one, other), JSON.stringify({ platform, shop, bank, otherBank })).toBeUndefined();
    expect(Object.entries(one).filter(([, answer]) => answer.startsWith("500"))).toEqual([]);
    all += Object.values(one).join();
  });
  const [seed, numRuns] = [Number(process.env.PROPERTY_SEED ?? 18), Number(process.env.PROPERTY_RUNS ?? 8)];
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
  // Two empty answers would be equal too.
  for (const text of [
    "(hidden)",
    '"isPart":true',
    "Left out",
    "event: unit",
    '"attempts"',
    '"controller":"flux"',
    "kind: Deployment",
  ])
    expect(all.includes(text), text).toBe(true);
}, 600_000);
