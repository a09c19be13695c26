/** The timelines of states that the real controllers produced, taken a minute apart. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { chartOf } from "@/lib/features/history/chart";
import { SyncTracker } from "@/lib/features/history/sync-tracker";
import { Analysis } from "@/server/engine/analysis";
import { loadEstates } from "@/server/engine/load-estates";
import { packageFile } from "@/server/base/package-file";
import { repository, scratchFolder, writeFiles } from "@/e2e/support/render/repository";

async function syncsIn(states) {
  const [analysis, tracker, syncs] = [new Analysis(), new SyncTracker(), new Map()];
  for (const [minute, state] of states.entries()) {
    const now = states[0].now + minute * 60_000;
    const [estate] = await loadEstates({ ...state, now, offline: true, cacheDir: scratchFolder() });
    for (const sync of tracker.follow(analysis.next(estate, true).report)) syncs.set(`${sync.unit} ${sync.from}`, sync);
  }
  return [...syncs.values()];
}

function argoState(name) {
  const snapshot = packageFile(`e2e/fixtures/argocd/${name}.yaml`);
  const repo = scratchFolder();
  cpSync(join(snapshot, "../repo"), repo, { recursive: true });
  const times = readFileSync(snapshot, "utf8").match(/\d{4}-\d\d-\d\dT[\d:]+Z/g);
  return {
    repo,
    repos: { "https://git.example.com/trial.git": repo },
    snapshot,
    now: Math.max(...times.map(Date.parse)),
  };
}

function fluxState(name) {
  const { now, files, items } = JSON.parse(readFileSync(packageFile(`e2e/fixtures/flux/${name}.json`), "utf8"));
  const folder = writeFiles(scratchFolder(), {
    "dump.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  });
  return { repo: repository(files), snapshot: join(folder, "dump.json"), now: Date.parse(now) };
}

it("Argo CD: a refused wave and the retry that succeeds are one sync", async () => {
  const [sync, ...others] = await syncsIn(["early-wave/refused", "early-wave/recovered"].map(argoState));
  expect([sync.phase, sync.to - sync.from, others]).toEqual(["succeeded", 60_000, []]);
  expect(chartOf(sync, { now: sync.to }).overlaps).toMatchObject([
    { sentence: "Wave 1 started at least 60 s before widget-operator was ready." },
  ]);
});

it("Argo CD: a sync that gives up ends there, with no overlap", async () => {
  const syncs = await syncsIn(["stuck-wave/waiting", "stuck-wave/given-up", "stuck-wave/given-up"].map(argoState));
  expect(syncs).toMatchObject([{ phase: "failed", to: syncs[0].from + 60_000, overlaps: [] }]);
});

it("Flux: a dependent that waits is applied after its dependency is ready", async () => {
  const syncs = await syncsIn(["waiting", "installing", "fixed"].map(fluxState));
  const of = (name) => syncs.filter(({ unit }) => unit.endsWith(`/${name}`));
  const [{ from }] = syncs;
  expect(of("monitoring")).toMatchObject([{ to: from + 120_000 }]);
  expect(of("monitors")).toMatchObject([{ waves: [{ appliedAt: from + 120_000, readyAt: from + 120_000 }] }]);
  expect(syncs.flatMap(({ overlaps }) => overlaps)).toEqual([]);
});
