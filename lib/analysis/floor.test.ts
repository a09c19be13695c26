import fc from "fast-check";
import { expect, test } from "vitest";
import { app } from "@/e2e/support/builders/estates";
import * as flux from "@/e2e/support/builders/flux";
import { applied, at, liveEstate, result, runningDeployment, syncing } from "@/e2e/support/builders/live-estates";
import { deployment } from "@/e2e/support/builders/manifests";
import { withMetadata, withStatus } from "@/e2e/support/cluster/objects";
import { isTroubled } from "@/lib/model/report";
import { analyze } from "./analyze";

const web = deployment("web");
const { constantFrom: oneOf, record } = fc;
const NOW = 60;
const minutes = oneOf(0, 57, 59.9);
const workload = oneOf("ready", "starting", "down", undefined);

const application = record({
  health: oneOf("Healthy", "Progressing", "Degraded", "Suspended", "Missing", "Unknown"),
  sync: oneOf("Synced", "OutOfSync", "Unknown"),
  phase: oneOf("Succeeded", "Succeeded", "Running", "Retrying", "Failed", undefined),
  error: oneOf(undefined, undefined, undefined, "SyncError", "ComparisonError", "UnknownError"),
  changedAt: fc.option(minutes, { nil: undefined }),
  startedAt: minutes,
  isManual: fc.boolean(),
  isRemote: fc.boolean(),
  isDeleted: oneOf(false, false, false, true),
  workload,
});

function argoUnit(name, contents, state) {
  const unit = app(name, contents, {
    syncPolicy: state.isManual ? { automated: undefined } : {},
    destination: state.isRemote && name !== "root" ? { server: "https://edge.example.com" } : {},
  });
  const lastTransitionTime = state.changedAt === undefined ? undefined : at(state.changedAt);
  const live = withStatus(syncing(unit, state.phase, [result(web, "Succeeded")], { minutes: state.startedAt }), {
    health: { status: state.health, lastTransitionTime },
    sync: { status: state.sync },
    conditions: state.error && [{ type: state.error, message: "no", lastTransitionTime }],
    ...(!state.phase && { operationState: undefined }),
  });
  const objects = [
    state.isDeleted ? withMetadata(live, { deletionTimestamp: at(state.startedAt) }) : live,
    state.workload ? runningDeployment("web", name, state.workload, state.startedAt) : [],
  ];
  return { unit, objects };
}

/** `word` is read off the generated state, and not from the code under test. */
function expectFloor(report, name, word: "well" | "not well" | "unwell", mayBeExcused) {
  const { state, reported } = report.units().find(({ ref }) => ref.name === name);
  const isBetter = word === "unwell" ? !isTroubled(state) : word === "not well" && state === "ready";
  if (isBetter) expect(reported.overruledBecause).toMatch(/\w+ \w+.*\.$/);
  if (isBetter && state !== "ignored") expect(mayBeExcused).toBe(true);
  if (word === "unwell" && !isBetter)
    expect(
      [...report.findings, ...report.ignored.map(({ finding }) => finding)].some(
        ({ when, severity }) => when === "now" && severity !== "note",
      ),
    ).toBe(true);
  return reported;
}

const config = oneOf({}, {}, { ignore: [{ rule: "*", reason: "Known." }] });

test("no Application gets a better verdict than Argo CD's without a reason", () => {
  fc.assert(
    fc.property(application, application, config, (ofRoot, ofShop, config) => {
      const shop = argoUnit("shop", [web], ofShop);
      const root = argoUnit("root", [web, shop.unit], ofRoot);
      const report = analyze(liveEstate(root.unit, [...root.objects, ...shop.objects], { minutes: NOW, config }));
      for (const [name, state] of Object.entries({ root: ofRoot, shop: ofShop })) {
        const { health, sync, error, phase, changedAt, startedAt, isDeleted } = state;
        const isUnwell = error || health === "Degraded" || health === "Missing";
        const word = isUnwell ? "unwell" : health === "Healthy" && sync === "Synced" ? "well" : "not well";
        const isBeingCreated = health === "Missing" && [phase, ofRoot.phase].some((each) => /^R/.test(each));
        const mayBeExcused = isDeleted || isBeingCreated || (changedAt ?? startedAt) > NOW - 1;
        expect(expectFloor(report, name, word, mayBeExcused)).toMatchObject({ health, sync, error });
      }
    }),
    { numRuns: 600 },
  );
});

const kustomization = record({
  ready: oneOf(
    ["True", "ReconciliationSucceeded"],
    ["Unknown", "Progressing"],
    ...["DependencyNotReady", "BuildFailed", "ArtifactFailed", "HealthCheckFailed", "Novel"].map((why) => [
      "False",
      why,
    ]),
  ),
  seconds: oneOf(5, 100, 3600),
  suspend: fc.boolean(),
  isStalled: fc.boolean(),
  hasSucceeded: fc.boolean(),
  workload,
});

test("no Kustomization gets a better verdict than Flux's without a reason", () => {
  fc.assert(
    fc.property(kustomization, ({ ready: [status, reason], seconds, suspend, isStalled, hasSucceeded, workload }) => {
      const lastTransitionTime = flux.ago(seconds);
      const stalled = isStalled && status === "False" ? [{ type: "Stalled", status: "True", reason }] : [];
      const unit = applied(flux.kustomization("shop", { suspend }), "flux-system", {
        observedGeneration: 1,
        lastAppliedRevision: hasSucceeded ? "a" : undefined,
        inventory: { entries: [{ id: "shop_web_apps_Deployment", v: "v1" }] },
        conditions: [{ type: "Ready", status, reason, message: "no", lastTransitionTime }, ...stalled],
      });
      const report = analyze(
        flux.estateOf([], [unit, ...(workload ? [runningDeployment("web", "shop", workload)] : [])]),
      );
      const isUnwell = status === "False" && reason !== "DependencyNotReady";
      const word = isUnwell ? "unwell" : status === "True" ? "well" : "not well";
      expectFloor(report, "shop", word, seconds < (isUnwell ? 60 : 180));
    }),
    { numRuns: 300 },
  );
});
