import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { beforeAll, expect, test } from "vitest";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import type { Judge } from "@/lib/model/judge";
import { itemsAt } from "@/lib/model/kube";
import type { Report } from "@/lib/model/report";
import { judgeAndRedact } from "@/server/sources/cluster/judge-and-redact";
import { Analysis } from "@/server/engine/analysis";
import { NO_LIVE_INPUT } from "@/server/engine/live-input";
import { rendererFor } from "@/server/engine/load-estates";
import { packageFile } from "@/server/base/package-file";
import { EstateLoader } from "@/server/engine/estate-loader";
import { configFor } from "@/server/engine/render-options";
import { START } from "@/e2e/support/cluster/objects";
import { DEMO_LOOP_MS } from "./clock";
import { DEMO_REPOSITORY_URL } from "./objects/application";
import { demoObjects } from "./script";

const reports = new Map<number, Report>();

beforeAll(async () => {
  const repo = packageFile("examples/demo");
  const options = { repo, repos: { [DEMO_REPOSITORY_URL]: repo }, offline: true };
  let judge: Judge | undefined;
  const clustersAt = (second: number) => {
    const objects = demoObjects(START, second * 1000).map((object) => judgeAndRedact(object, judge));
    const cluster = clusterFromObjects(objects, START);
    return new Map([[cluster.id, cluster]]);
  };
  const setJudge = (next: Judge) => void (judge = next);
  const loader = new EstateLoader(options, rendererFor(options), {
    ...NO_LIVE_INPUT,
    clusters: () => clustersAt(0),
    setJudge,
  });
  const config = await configFor(options);
  const [alternative] = await loader.settle(config, await loader.render(config, {}));
  const analysis = new Analysis();
  for (const second of [0, 61, 89, 95, 103, 110, 121, 126, 131, 135, 179]) {
    const moment = { now: START + second * 1000, clusters: clustersAt(second) };
    reports.set(second, analysis.next({ ...alternative, ...moment }, true).report);
  }
}, 60_000);

function findingsAt(second: number, when: string) {
  const findings = reports.get(second)?.findings.filter((finding) => finding.when === when) ?? [];
  return findings.map(({ severity, rule, cause }) => `${severity} ${rule} ${cause?.name}`).sort();
}

const STUCK = ["error operator-stuck cloudnative-pg", "error stuck-sync cloudnative-pg"];

test.each([
  [
    [0, 61, 89, 95, 103],
    ["error early-wave cert-manager", "warning false-healthy cert-manager"],
  ],
  [[110], ["error early-wave cert-manager"]],
  [[121, 126, 131, 135, 179], ["note early-wave cert-manager"]],
])("at seconds %j the live findings are the stuck install and %j", (seconds, expected) => {
  for (const second of seconds) expect(findingsAt(second, "now")).toEqual([...STUCK, ...expected].sort());
});

test("only the gates behind the two Subscriptions leak", () => {
  expect(findingsAt(0, "rebuild").filter((finding) => !finding.startsWith("note "))).toEqual([
    "warning leaky-gate cert-manager",
    "warning leaky-gate cloudnative-pg",
  ]);
  expect(reports.get(0)?.unresolved).toEqual([]);
});

test("the other units are ready, and the broken one recovers", () => {
  const unready = (second: number) =>
    reports
      .get(second)
      ?.units()
      .flatMap(({ ref, state }) => (state === "ready" ? [] : `${ref.name} ${state}`));
  expect(unready(0)).toEqual([
    "platform-tls failing",
    "databases stuck",
    "cloud-network syncing",
    "edge-site-4 unknown",
  ]);
  expect(unready(179)).toEqual(["databases stuck", "edge-site-4 unknown"]);
});

test("the scripted cluster has the repository's resources, waves and settings", () => {
  const objects = demoObjects(START, 0);
  const scripted = objects.flatMap((unit) =>
    itemsAt(unit, "status", "resources").map(({ kind, name, syncWave = 0 }) =>
      [unit.metadata.name, syncWave, kind, name].join(),
    ),
  );
  const planned = reports
    .get(0)
    ?.plan()
    .flatMap(({ ref, waves }) =>
      waves.flatMap(({ wave, resources }) => resources.map(({ kind, name }) => [ref.name, wave, kind, name].join())),
    );
  expect(scripted.sort()).toEqual(planned?.sort());
  const settings = load(readFileSync(packageFile("examples/demo/platform/argocd/argocd-cm.yaml"), "utf8"));
  expect(objects.find(({ metadata }) => metadata.name === "argocd-cm")).toMatchObject(settings as object);
});

test("each loop tells the same story, one loop later", () => {
  const subscription = (elapsed: number) => demoObjects(START, elapsed).find(({ kind }) => kind === "Subscription");
  expect(subscription(DEMO_LOOP_MS)).toEqual(
    demoObjects(START + DEMO_LOOP_MS, 0).find(({ kind }) => kind === "Subscription"),
  );
  expect(subscription(DEMO_LOOP_MS)?.metadata.uid).not.toBe(subscription(0)?.metadata.uid);
});
