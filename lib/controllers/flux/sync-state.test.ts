import { describe, expect, it } from "vitest";
import { Live } from "@/lib/model/live";
import { refOf } from "@/lib/model/ref";
import { actualOf } from "@/lib/kube/readiness/actual";
import { flux } from "./controller";
import { refusalsIn } from "./refusal";
import { ago, estateOf, kustomization, NOW } from "@/e2e/support/builders/flux";
import { object } from "@/e2e/support/builders/manifests";

const REFUSAL = 'Widget/a/w dry-run failed: no matches for kind "Widget" in version "example.com/v1"';

function stateOf(ready: object, lastReconciledStatus: string, more = [], status = {}) {
  const history = [{ lastReconciledStatus, firstReconciled: ago(3600), totalReconciliations: 7 }];
  const conditions = [{ type: "Ready", lastTransitionTime: ago(5), ...ready }];
  const revisions = { lastAppliedRevision: "a", lastAttemptedRevision: "a" };
  const unit = kustomization(
    "a",
    { dependsOn: [{ name: "b" }, { name: "c" }] },
    { conditions, history, ...revisions, ...status },
  );
  const estate = estateOf([], [unit, ...more]);
  return flux.syncState(flux.units(estate)[0], new Live(estate.clusters, NOW));
}

describe("a unit that was Ready", () => {
  const reconciling = { status: "Unknown", reason: "Progressing" };
  const waiting = { status: "False", reason: "DependencyNotReady", message: "dependency 'flux-system/c' is not ready" };

  it.each([reconciling, waiting])("stays so through a brief spell of $reason", (ready) => {
    expect(stateOf(ready, "ReconciliationSucceeded").phase).toBe("succeeded");
  });

  it("is ready as its own resource too, as a root that manages itself is", () => {
    const conditions = [{ type: "Ready", lastTransitionTime: ago(5), ...reconciling }];
    const root = kustomization("root", {}, { conditions, lastAppliedRevision: "a" });
    expect(actualOf(refOf(root), new Live(estateOf([], [root]).clusters, NOW)).state).toBe("ready");
  });

  it("is blocked by the dependency that Flux names, once the spell has lasted", () => {
    const state = stateOf({ ...waiting, lastTransitionTime: ago(600) }, "ReconciliationSucceeded");
    expect(state).toMatchObject({ phase: "blocked", blockedBy: { kind: "Kustomization", name: "c" } });
  });

  it("is running while it applies a new revision", () => {
    expect(stateOf(reconciling, "ReconciliationSucceeded", [], { lastAttemptedRevision: "b" }).phase).toBe("running");
  });
});

it("keeps a refusal while the retry has wiped it from the Ready condition", () => {
  const involvedObject = { kind: "Kustomization", name: "a" };
  const event = object("v1", "Event", "flux-system/e", { type: "Warning", involvedObject, message: REFUSAL });
  const state = stateOf({ status: "Unknown", reason: "Progressing" }, "ReconciliationFailed", [event]);
  expect(state).toMatchObject({ phase: "retrying", attempt: 7, startedAt: NOW - 3600_000 });
  expect([...state.results].map(([{ ref }, { outcome }]) => [ref.name, outcome])).toEqual([["w", "refused"]]);
});

it.each([
  ["Source artifact not found, retrying in 30s", "blocked"],
  ["kustomization path not found: stat /tmp/a: no such file or directory", "retrying"],
])("tells a source's fault from its own: %s", (message, phase) => {
  expect(stateOf({ status: "False", reason: "ArtifactFailed", message }, "").phase).toBe(phase);
});

it.each([
  [`${REFUSAL}\nNamespace/a created`, "Widget a w"],
  ['ClusterIssuer/acme dry-run failed (InternalError): failed calling webhook "w"', "ClusterIssuer  acme"],
  ['ConfigMap/a/b not found: namespaces "a" not found', "ConfigMap a b"],
  [
    'resource mapping not found for name: "w" namespace: "" from "": no matches for kind "Widget" in version "x.io/v1"',
    "Widget  w",
  ],
  ["failed early due to stalled resources: [HelmRelease/a/b status: 'Failed']", ""],
])("finds the refused object in %s", (message, wanted) => {
  expect(
    refusalsIn(message)
      .map(({ kind, namespace, name }) => [kind, namespace, name].join(" "))
      .join(),
  ).toBe(wanted);
});
