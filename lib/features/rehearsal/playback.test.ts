import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { chartOf } from "../history/chart";
import { app, estateOf, lineOf, STRICT } from "@/e2e/support/builders/estates";
import {
  certManagerChart,
  inWave,
  issuer,
  operatorGroup,
  skippingDryRun,
  subscription,
} from "@/e2e/support/builders/manifests";
import { Frames } from "./frames/frames";
import { Playback } from "./playback";
import {
  appOfApps,
  OPERATOR,
  rehearsed,
  twoKustomizations,
  twoReleases,
} from "@/e2e/support/builders/rehearsed-estates";

const nowLines = ({ findings }) =>
  findings.filter(({ when, severity }) => when === "now" && severity !== "note").map(lineOf);
const statesOf = (report) => Object.fromEntries(report.units().map(({ ref, state }) => [ref.name, state]));

const olm = () =>
  estateOf(app("tls", [inWave(-1, operatorGroup(), subscription("cert-manager")), skippingDryRun(issuer())]));
const unreadChart = () =>
  estateOf(app("root", [app("cert-manager", [], { wave: -1, unread: [certManagerChart()] }), app("tls", [issuer()])]));

const ESTATES = [
  ["an app of apps", appOfApps, OPERATOR, "Deployment/widget-operator > Widget/first"],
  ["an OLM operator", olm, "cert-manager", "Subscription/cert-manager > ClusterIssuer/self-signed"],
  ["an unread chart", unreadChart, "cert-manager", "Application/cert-manager > ClusterIssuer/self-signed"],
  ["two Kustomizations", twoKustomizations, OPERATOR, "Deployment/widget-operator > Widget/first"],
];

test.each(ESTATES)("%s: the live analysis finds the early wave while it lasts", (_, estate, operator, pair) => {
  const { world, view } = rehearsed(estate(), { slow: `${operator}=45s` });
  const frames = new Frames(world);
  expect(nowLines(frames.reportAt(0))).toEqual([]);
  expect(nowLines(frames.reportAt(40_000))).toEqual([`error early-wave ${pair}`]);
  const end = frames.reportAt(view.duration);
  expect(nowLines(end)).toEqual([]);
  expect(new Set(Object.values(statesOf(end)))).toEqual(new Set(["ready"]));
});

test("a moment is an Estate like any other", () => {
  const frames = new Frames(rehearsed(appOfApps()).world);
  for (const at of [0, 5000, 20_000, 60_000])
    expect(analyze(frames.estateAt(at)).units()).toEqual(frames.reportAt(at).units());
});

test("the CRDs of a package are absent until it has made them", () => {
  const playback = new Playback(rehearsed(olm()));
  const crdsAt = (at) => playback.unitAt("Application/argocd/tls", at).view.nodes.find(({ role }) => role === "crd");
  expect([0, Infinity].map((at) => crdsAt(at).actual.state)).toEqual(["absent", "ready"]);
});

test("a gate that holds raises no alarm at any moment", () => {
  const { world, view } = rehearsed(appOfApps({ checks: STRICT }));
  const frames = new Frames(world);
  for (let at = 0; at <= view.duration; at += 1000) expect(nowLines(frames.reportAt(at))).toEqual([]);
});

test.each([
  ["an Application", appOfApps(), "leaky-gate", { phase: "failed", attempt: 6 }],
  ["a HelmRelease", twoReleases(), undefined, { phase: "failed", retriesLeft: 0 }],
])("%s that has given up reads as one", (_, estate, race, sync) => {
  const { world, view } = rehearsed(estate, { race });
  const report = new Frames(world).reportAt(view.duration);
  expect(report.units().find(({ ref }) => ref.name === "shop").sync).toMatchObject(sync);
});

test("the chart agrees with the graph, and tells how far the wave was ahead", () => {
  const playback = new Playback(rehearsed(olm(), { slow: "cert-manager=50s" }));
  const { sync, moments, origin } = playback.unitAt("Application/argocd/tls");
  expect(chartOf(sync, { now: sync.to }).overlaps.map(({ sentence }) => sentence)).toEqual([
    "Wave 0 started 48 s before cert-manager was ready.",
  ]);
  for (const at of [moments[0], 2000, 20_000, moments.at(-1)]) {
    const charted = sync.waves.map(
      ({ states }) => states.findLast((entry) => entry.at <= origin + at)?.state ?? "not-started",
    );
    expect(playback.unitAt("Application/argocd/tls", at).view.unit.waves.map(({ state }) => state)).toEqual(charted);
  }
});
