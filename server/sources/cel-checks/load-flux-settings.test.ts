import { describe, expect, it } from "vitest";
import { flux } from "@/lib/controllers/flux/controller";
import { estateOf, kustomization } from "@/e2e/support/builders/flux";
import { object } from "@/e2e/support/builders/manifests";
import { plainText } from "@/lib/model/message";
import { createFluxLoader } from "./load-flux-settings";

const widget = (status?: object) => object("example.com/v1", "Widget", "a/w", { status });
const READY = "status.conditions.filter(c, c.type == 'Ready').all(c, c.status == 'True')";

function load(spec: object) {
  const estate = estateOf([[kustomization("a", { wait: true, ...spec }), widget()], [kustomization("b")]]);
  const { settings, judge } = createFluxLoader()(estate);
  const [unit] = flux.units({ ...estate, flux: settings });
  return {
    unit,
    judge,
    problems: settings.problems.map(({ severity, message }) => `${severity}: ${plainText(message)}`),
  };
}

const withExpressions = (entry: object) =>
  load({ healthCheckExprs: [{ apiVersion: "example.com/v1", kind: "Widget", ...entry }] });

describe("healthCheckExprs", () => {
  it.each([
    [READY, "readiness"],
    ["status.phase in ['Running']", "readiness"],
    ["status.?conditions.orValue([]).exists(c, c.type == 'Healthy' && c.status == 'True')", "readiness"],
    ["sets.contains(status.ready, ['sets.a(']) && status.name.replace('a', 'b') == 'b'", "readiness"],
    ["'done' in [?status.?phase]", "readiness"],
    ["size([?metadata.?none, ?metadata.?name]) == 1 && size({?'a': metadata.?none}) == 0 && .5 < 1.5", "nothing"],
    ["[1][?0].hasValue() && '[?.5' == '[?' + '.5'", "nothing"],
    ["true", "nothing"],
    ["has(status.conditions)", "nothing"],
    ["unheardOf(metadata)", "unknown"],
  ])("%s proves %s", (current, proves) => {
    const { unit, problems } = withExpressions({ current });
    expect([unit.waves[0].resources[0].check.proves, problems]).toEqual([proves, []]);
  });

  it("judges live objects in Flux's order", () => {
    const { judge } = withExpressions({
      inProgress: "status.count + 1 == 1",
      failed: "status.count < 0",
      current: "status.count > 1",
    });
    const healthOf = (status) =>
      Object.values(judge.verdicts({ ...widget(status), metadata: { name: "w", generation: 2 } }))[0].health;
    expect(
      [{ count: 0 }, { count: -2 }, { count: 2 }, { count: 1 }, { count: 2, observedGeneration: 1 }, undefined].map(
        healthOf,
      ),
    ).toEqual(["Progressing", "Degraded", "Healthy", "Progressing", "Progressing", "Progressing"]);
    expect(judge.fingerprint("apps/Deployment")).toBeUndefined();
  });

  it("marks the unit whose expression does not parse", () => {
    expect(withExpressions({ current: "status.replicas >" }).problems).toEqual([
      expect.stringMatching(
        /^error: In Kustomization a, the healthCheckExprs entry for Widget cannot be used: current: /,
      ),
    ]);
  });

  it("stops an expression that does not end", () => {
    const { problems } = withExpressions({ current: `'${"a".repeat(64)}!'.matches('^(a+)+$')` });
    expect(problems).toEqual([expect.stringMatching(/^warning: .*ran for over 1 s/)]);
  });
});

it.each([
  ["dep.metadata.namespace == self.metadata.namespace", { proves: "nothing" }],
  [READY.replace("status", "dep.status"), { proves: "readiness", passesStaleStatus: true }],
  [
    `dep.metadata.generation == dep.status.observedGeneration && dep.${READY}`,
    { proves: "readiness", passesStaleStatus: false },
  ],
])("probes the readyExpr %s", (readyExpr, check) => {
  expect(load({ dependsOn: [{ name: "b", readyExpr }] }).unit.dependsOn[0].check).toMatchObject(check);
});

it("reports a healthChecks entry that Flux can never find", () => {
  expect(load({ wait: false, healthChecks: [{ kind: "Deployment", name: "web" }] }).problems).toEqual([
    expect.stringContaining("has no namespace"),
  ]);
});

it("gives the same result until an expression changes", () => {
  const loadFlux = createFluxLoader();
  const estate = (current) =>
    estateOf([[kustomization("a", { healthCheckExprs: [{ apiVersion: "x.io/v1", current }] })]]);
  const first = loadFlux(estate("true"));
  expect(loadFlux(estate("true"))).toBe(first);
  expect(loadFlux(estate("false"))).not.toBe(first);
});
