import { deepStrictEqual } from "node:assert";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { chartOf } from "@/lib/features/history/chart";
import { waveTimes } from "@/lib/features/history/statistics";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { History } from "../history/history";
import { apiClient } from "@/e2e/support/http/api";
import { startDemo } from "./start-demo";

const plain = (value) => JSON.parse(JSON.stringify(value));

function everythingIn(report) {
  const seen = view(report, UNLIMITED);
  const units = seen.units();
  const details = units.map(({ id }) => seen.detail(id));
  return {
    head: seen.head(),
    findings: seen.findings(),
    stories: seen.stories(),
    checks: seen.healthChecks(),
    details,
  };
}

const live = new Map();
let demo, json;

beforeAll(async () => {
  // However slow the machine, the script stays at its start.
  vi.useFakeTimers({ toFake: ["Date"] });
  // It needs no other program.
  vi.stubEnv("PATH", "");
  const { record } = History.prototype;
  vi.spyOn(History.prototype, "record").mockImplementation(function (moment) {
    if (moment.isComplete) live.set(moment.report.now, plain(everythingIn(moment.report)));
    return record.call(this, moment);
  });
  demo = await startDemo();
  await new Promise((resolve) => demo.engine.subscribe(({ isComplete }) => isComplete && resolve()));
  await demo.engine.close();
  await demo.history.record(demo.engine.latest());
  ({ json } = apiClient(demo));
});
afterAll(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  await demo.history.close();
});

it("a replayed moment gives the same findings, stories and resources as it did live", async () => {
  expect(live.size).toBeGreaterThan(40);
  for (const [at, shown] of live)
    deepStrictEqual(await demo.history.replay(at, undefined, (report) => plain(everythingIn(report))), shown);
});

it("tells the four stories, and raises no other alarm at any moment", async () => {
  const alarms = [...live.values()].flatMap(({ findings }) =>
    findings.findings.flatMap(({ when, severity, rule, reason, cause }) =>
      when === "now" && severity !== "note" ? `${cause?.name} ${rule === "operator-stuck" ? reason : rule}` : [],
    ),
  );
  expect([...new Set(alarms)].sort()).toEqual([
    "cert-manager early-wave",
    "cert-manager false-healthy",
    "cloudnative-pg bundle-unpack-failed",
    "cloudnative-pg stuck-sync",
    "kube-prometheus-stack early-wave",
    "prometheus-community false-healthy",
  ]);
  const { checks } = await json("health-checks");
  expect(JSON.stringify(checks.find(({ kind }) => kind.includes("Subnet")).check)).toContain("*.upbound.io");
  expect(await json("estate")).toMatchObject({ notices: [], unresolved: [] });
});

it.each([
  ["Application/argocd/platform-tls", "Wave 1 started 3 min 59 s before cert-manager was ready."],
  [
    "Kustomization/flux-system/traefik-monitors@staging",
    "Main stage started 100 s before kube-prometheus-stack was ready.",
  ],
])("has an early wave of %s on its timeline from the start", async (id, sentence) => {
  const { syncs, gaps, now } = await json("timeline", { id });
  const ended = syncs.find(({ to }) => to);
  expect(chartOf(ended, { now, gaps }).overlaps).toMatchObject([{ sentence }]);
  expect((await json("leaks")).gates).toContainEqual(expect.objectContaining({ unit: id, leaks: 2, syncs: 2 }));
});

it("knows which wave takes the time", async () => {
  const { syncs, gaps, now } = await json("timeline", { id: "Application/argocd/cloud-network" });
  expect(waveTimes(syncs, gaps, now).slice(0, 2)).toMatchObject([
    { label: "Wave 3", medianMs: 80_000 },
    { label: "Wave 0", medianMs: 45_000, syncs: 2 },
  ]);
});
