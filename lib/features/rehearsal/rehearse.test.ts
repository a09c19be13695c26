import { describe, expect, test } from "vitest";
import { estateOf as fluxEstate, kustomization } from "@/e2e/support/builders/flux";
import { app, estateOf, STRICT } from "@/e2e/support/builders/estates";
import {
  asHook,
  certManagerChart,
  chart,
  configMap,
  deployment,
  inWave,
  issuer,
  job,
} from "@/e2e/support/builders/manifests";
import { object, subscription, widget, widgetCrd, widgetOperator } from "@/e2e/support/builders/manifests";
import { certificate, skippingDryRun, usingSecret } from "@/e2e/support/builders/manifests";
import {
  appOfApps,
  inSpace,
  install,
  OPERATOR,
  rehearsed,
  twoKustomizations,
  twoReleases,
} from "@/e2e/support/builders/rehearsed-estates";
import { parseWhatIf } from "./what-if";

const seconds = (times) => times.map((ms) => ms / 1000);
const startsOf = (attempts) => seconds(attempts.map(({ startedAt }) => startedAt));
const gapsOf = (attempts) =>
  seconds(attempts.slice(1).map(({ startedAt }, index) => startedAt - attempts[index].endedAt));

describe("Argo CD", () => {
  test("a wave starts 2 s after the last, or once its checks have passed, and the last is not awaited", () => {
    const waves = [inWave(0, configMap("a")), inWave(1, deployment("db")), inWave(2, deployment("web"))];
    const { attemptsOf, unit } = rehearsed(estateOf(app("shop", waves)));
    const [attempt] = attemptsOf("shop");
    expect(seconds([...attempt.appliedAt, attempt.endedAt])).toEqual([1, 3, 14, 14]);
    expect(unit("shop")).toMatchObject({ state: "converged", at: 24_000, attempts: 1 });
  });

  test("an automated sync backs off five times, then gives up for good", () => {
    const { attemptsOf, unit, view } = rehearsed(appOfApps(), { slow: `${OPERATOR}=never` });
    expect(gapsOf(attemptsOf("shop"))).toEqual([10, 20, 40, 80, 160]);
    expect(unit("shop").reason).toBe(
      "It gave up after 6 attempts: Widget first is refused for want of widget-operator.",
    );
    expect(unit("widgets").reason).toBe("Its sync succeeded, but widget-operator never comes up.");
    expect(view.summary).toBe("The rebuild does not converge: 2 of 3 units are stuck, and 1 more waits behind.");
  });

  test("a strict check holds the next wave for as long as it takes", () => {
    const { unit, view } = rehearsed(appOfApps({ checks: STRICT }), { slow: `${OPERATOR}=10m` });
    expect(unit("shop")).toMatchObject({ state: "converged", attempts: 1 });
    expect(view.criticalPath.map(({ at, text }) => `${at / 1000} ${text}`)).toEqual([
      "1 Application root applies wave -1",
      "2 Application widgets applies its resources",
      "602 widget-operator is ready",
      "603 Application root applies wave 0",
      "604 Application shop applies its resources",
      "609 Widget first is ready",
    ]);
  });

  test("endless retries outlast any operator, and the attempts that are not played are counted", () => {
    const estate = appOfApps({}, { syncPolicy: { retry: { limit: -1 } } });
    expect(rehearsed(estate, { slow: `${OPERATOR}=1h` }).unit("shop")).toMatchObject({
      state: "converged",
      attempts: 25,
    });
    expect(rehearsed(estate, { slow: `${OPERATOR}=never` }).unit("shop").reason).toMatch(/^Every retry fails/);
  });

  test("a kind that is not served fails the dry run, and nothing at all is applied", () => {
    const { attemptsOf, unit, view } = rehearsed(
      estateOf(app("tls", [inWave(-1, subscription("cert-manager")), issuer()])),
    );
    expect(attemptsOf("tls").flatMap(({ appliedAt }) => appliedAt)).toEqual([]);
    expect(unit("tls").reason).toContain(
      "fails the dry run for want of the cert-manager operator, which can only come",
    );
    expect(view.assumptions.join()).toContain("Nobody steps in to break the cycle in Application tls");
  });

  test("a Deployment that misses its progress deadline fails the gate, and every retry at once", () => {
    const estate = estateOf(app("shop", [inWave(-1, widgetCrd(), widgetOperator("shop")), widget()]));
    expect(startsOf(rehearsed(estate, { slow: `${OPERATOR}=never` }).attemptsOf("shop")).slice(0, 3)).toEqual([
      1, 611, 633,
    ]);
    expect(rehearsed(estate, { slow: `${OPERATOR}=10m` }).unit("shop").attempts).toBe(1);
  });

  test("with ApplyOutOfSyncOnly, the retry walks past that operator", () => {
    const syncPolicy = { syncOptions: ["ApplyOutOfSyncOnly=true"] };
    const estate = estateOf(app("shop", [inWave(-1, widgetCrd(), widgetOperator("shop")), widget()], { syncPolicy }));
    const { attemptsOf, unit } = rehearsed(estate, { slow: `${OPERATOR}=never` });
    expect(attemptsOf("shop").map(({ appliedAt }) => appliedAt.length)).toEqual([1, 2]);
    expect(unit("shop").reason).toMatch(/^Its sync succeeded, but/);
  });

  test.each([
    ["3.3", 0],
    ["3.4", 30],
  ])("after a refusal, %s waits %i s for the rest of the wave", (version, wait) => {
    const contents = [inWave(-1, configMap("a")), install("shop"), widget("zebra")];
    const [{ failure, endedAt }] = rehearsed(estateOf(app("shop", contents), { version })).attemptsOf("shop");
    expect((endedAt - failure.at) / 1000).toBe(wait);
  });

  test("a retry runs the hooks again", () => {
    const root = app("root", [
      app("widgets", install("widgets"), { wave: -1 }),
      app("shop", [asHook("PreSync", job("migrate")), widget()]),
    ]);
    const [, second] = rehearsed(estateOf(root)).attemptsOf("shop");
    expect(second.appliedAt[1] - second.appliedAt[0]).toBe(10_000);
  });
});

describe("Flux", () => {
  test("a dependency is looked at every 30 s", () => {
    expect(startsOf(rehearsed(twoKustomizations({ wait: true })).attemptsOf("shop"))).toEqual([61]);
  });

  test("a lost race costs the retryInterval, or else the whole interval", () => {
    const gaps = (shop) =>
      gapsOf(rehearsed(twoKustomizations({}, shop), { slow: `${OPERATOR}=90s` }).attemptsOf("shop"));
    expect(gaps({})).toEqual([600]);
    expect(gaps({ retryInterval: "1m" })).toEqual([60, 60]);
  });

  test("a Kustomization whose wait times out tries again", () => {
    const estate = twoKustomizations({ wait: true, timeout: "2m", retryInterval: "1m" });
    const { attemptsOf, view } = rehearsed(estate, { slow: `${OPERATOR}=4m` });
    expect(startsOf(attemptsOf("widgets"))).toEqual([1, 181]);
    expect(view.converged).toBe(true);
  });

  test("a HelmRelease whose install times out is stalled, though its operator comes up", () => {
    const { unit } = rehearsed(twoReleases({}, { dependsOn: [{ name: "widgets" }] }), { slow: `${OPERATOR}=6m` });
    expect(unit("widgets").reason).toBe("It gave up after 1 attempt: widget-operator is not ready in time.");
    expect(unit("shop")).toMatchObject({ state: "held", reason: "It waits for HelmRelease widgets." });
  });

  test("a HelmRelease is retried for a missing CRD, but not after a webhook refused it", () => {
    const { attemptsOf, unit } = rehearsed(twoReleases());
    expect(attemptsOf("shop").map(({ failure }) => failure.atDryRun)).toEqual([true, false]);
    expect(unit("shop").state).toBe("stuck");
  });

  test("a circle of dependencies, and one that does not exist, stop their units", () => {
    const needing = (name, other) => [
      kustomization(name, { dependsOn: [{ name: other }] }),
      ...inSpace("default", configMap(name)),
    ];
    const { view, unit } = rehearsed(fluxEstate([needing("a", "b"), needing("b", "a"), needing("c", "gone")]));
    expect(view.units.map(({ state }) => state)).toEqual(["stuck", "stuck", "stuck"]);
    expect(unit("c").reason).toBe("It depends on Kustomization gone, which does not exist.");
  });
});

describe("a race", () => {
  test("is played lost, and its threshold is exact", () => {
    const { view, unit } = rehearsed(appOfApps(), { race: "leaky-gate" });
    expect(view.race).toMatchObject({ lostAfter: 2000, permanentAfter: 312_000 });
    expect(view.race.summary).toBe(
      "Application shop fails if widget-operator takes more than 2 s to come up. The failure is permanent if " +
        "it takes more than 5 min 12 s to come up. Here it takes 5 min 30 s to come up.",
    );
    expect([unit("shop").state, unit("widgets").state]).toEqual(["stuck", "converged"]);
    expect(
      ["311s", "313s"].map((time) => rehearsed(appOfApps(), { slow: `${OPERATOR}=${time}` }).view.converged),
    ).toEqual([true, false]);
  });

  test("that Flux retries without limit is never permanent", () => {
    const { view, unit } = rehearsed(twoKustomizations(), { race: "leaky-gate" });
    expect(view.race.permanentAfter).toBeUndefined();
    expect(unit("shop")).toMatchObject({ state: "converged", attempts: 2 });
  });

  test("is permanent in spite of endless retries if the attempt waits for what it failed to apply", () => {
    const database = { ...deployment("db", {}, usingSecret("tls")), kind: "StatefulSet" };
    const contents = [inWave(-1, configMap("a")), skippingDryRun(certificate("tls")), database];
    const apps = [
      app("cert-manager", [], { unread: [certManagerChart()] }),
      app("shop", contents, { syncPolicy: { retry: { limit: -1 } } }),
    ];
    const [before, since] = ["3.3", "3.4"].map((version) =>
      rehearsed(estateOf(apps, { version }), { race: "unordered" }),
    );
    expect([before.view.race.permanentAfter, before.view.converged]).toEqual([undefined, true]);
    expect(since.view.race.summary).toContain("That failure is permanent");
    expect(since.unit("shop").reason).toMatch(/^It waits at wave 0 for ever: StatefulSet db waits for Secret tls/);
  });

  test("for a CRD is lost when that is applied late", () => {
    const { view } = rehearsed(estateOf([app("crds", [widgetCrd()]), app("shop", [widget()])]), { race: "unordered" });
    expect(view.race.summary).toContain("permanent if it is applied more than 5 min 10 s late");
    expect(view.converged).toBe(false);
  });

  test("behind a deadlock is played as if that were fixed", () => {
    const blocked = app("tls", [inWave(-1, subscription("cert-manager")), issuer()], { wave: -2 });
    const root = app("root", [blocked, app("widgets", install("widgets")), app("shop", [widget()])]);
    const { view } = rehearsed(estateOf(root, { checks: STRICT }), { race: "unordered" });
    expect(view.race.unit).toBe("Application/argocd/shop");
    expect(view.assumptions.join()).toContain("They are taken to be fixed");
  });
});

test("what could not be read is played, and said to be assumed", () => {
  const root = app("root", [
    app("cert-manager", [], { unread: [certManagerChart()] }),
    app("blog", [], { unread: [chart("blog")] }),
    app("shop", [object("gadgets.example.com/v1", "Gadget", "one")], { syncPolicy: { automated: undefined } }),
  ]);
  const { view } = rehearsed(estateOf(root));
  expect(view).toMatchObject({ converged: false, outcome: "unknown" });
  expect(view.summary).not.toMatch(/converges/);
  expect(view.assumptions.slice(1)).toEqual([
    "What could not be read of Application blog needs nothing, and is ready at once.",
    "The unread sources of cert-manager hold what the catalog says.",
    "These APIs have no provider in sight, and are there from the start: gadgets.example.com.",
    "Someone syncs these by hand, once, as soon as they exist: Application shop.",
  ]);
});

test("a what-if that cannot be played says why", () => {
  expect(() => rehearsed(appOfApps(), { slow: "keda=1m" })).toThrow(
    "no operator keda. The operators are widget-operator.",
  );
  for (const text of ["keda", "keda=", "=1m", "keda=10", "keda=-1m", "keda=25h"])
    expect(() => parseWhatIf(text)).toThrow("must be like");
  expect(rehearsed(appOfApps(), { slow: "Widget/first=never" }).unit("shop").state).toBe("stuck");
  expect(rehearsed(appOfApps(), { slow: "widgets=never" }).unit("widgets").state).toBe("stuck");
});
