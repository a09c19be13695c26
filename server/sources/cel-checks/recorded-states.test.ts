/** Each state was recorded from the real source, kustomize and helm controllers, with the repository that they read. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { loadEstates } from "@/server/engine/load-estates";
import { repository, scratchFolder, writeFiles } from "@/e2e/support/render/repository";

async function alarms(state: string, { withGit = true, minutesLater = 0 } = {}) {
  const { now, files, items } = JSON.parse(
    readFileSync(join(import.meta.dirname, `../../../e2e/fixtures/flux/${state}.json`), "utf8"),
  );
  const folder = writeFiles(scratchFolder(), {
    "dump.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  });
  const [estate] = await loadEstates({
    repo: withGit ? repository(files) : undefined,
    snapshot: join(folder, "dump.json"),
    now: Date.parse(now) + minutesLater * 60_000,
    cacheDir: folder,
    offline: true,
  });
  return analyze(estate)
    .findings.filter(({ when, severity }) => when === "now" && severity === "error")
    .map(({ rule, subjects, cause }) => [rule, subjects[0]?.name, cause?.name].filter(Boolean).join(" "));
}

it("names the HelmRelease that a deadlocked Kustomization never applies", async () => {
  expect(await alarms("deadlock")).toEqual(["dry-run-blocked traefik kube-prometheus-stack"]);
});

it("names the refused object of a deadlock from the cluster alone", async () => {
  expect(await alarms("deadlock", { withGit: false })).toEqual(["missing-provider traefik"]);
});

describe.each([true, false])("with Git: %s", (withGit) => {
  it("sees a dependent go ahead through a dependsOn that leaks", async () => {
    expect(await alarms("leaky-depends-on", { withGit })).toEqual(["early-wave traefik kube-prometheus-stack"]);
  });

  it.each(["waiting", "installing", "fixed"])("is quiet about the fixed layout while %s", async (state) => {
    expect(await alarms(state, { withGit })).toEqual([]);
  });

  it("follows a wait that lasts to what holds it", async () => {
    expect(await alarms("waiting", { withGit, minutesLater: 6 })).toEqual([
      "stuck-sync kube-prometheus-stack charts",
      expect.stringMatching(/^stuck-sync monitoring (charts|kube-prometheus-stack)$/),
      "stuck-sync monitors monitoring",
    ]);
  });

  it("sees an operator die behind a HelmRelease that stays Ready", async () => {
    expect(await alarms("operator-died", { withGit, minutesLater: 2 })).toEqual([
      expect.stringMatching(/^operator-down .*prometheus-operator$/),
    ]);
  });

  it("tells each fault of a troubled cluster", async () => {
    expect(await alarms("stalled", { withGit, minutesLater: 6 })).toEqual(
      expect.arrayContaining([
        "stuck-sync slow slow",
        "stuck-sync web apps",
        "stuck-sync lost",
        "missing-provider early",
        "unknown-dependency typo aps",
        "invalid-health-check bad-cel",
        "invalid-health-check no-namespace",
      ]),
    );
  });
});
