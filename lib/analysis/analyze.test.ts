import { expect, test } from "vitest";
import { createAnalyzer } from "./analyze";
import { app, reportOf } from "@/e2e/support/builders/estates";
import {
  applied,
  condition,
  establishedCrd,
  liveEstate,
  liveReport,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import {
  deployment,
  inWave,
  issuer,
  skippingDryRun,
  subscription,
  widget,
  widgetCrd,
  widgetOperator,
} from "@/e2e/support/builders/manifests";

const operator = app("operator", [widgetCrd(), widgetOperator("operator")]);
const shop = app("shop", [widget()]);

test("an ignore sets a finding aside until it expires, and only if it covers every subject", () => {
  const ignoring = (ignore, now = 0) =>
    reportOf([operator, app("shop", [widget("a"), widget("b")])], {
      now,
      config: { ignore: [{ reason: "known", ...ignore }] },
    });
  expect(ignoring({ rule: "unordered", expires: 10 })).toMatchObject({ findings: [], ignored: [{ reason: "known" }] });
  expect(ignoring({ rule: "unordered", expires: 10 }, 10).findings).toHaveLength(1);
  expect(ignoring({ subject: { name: "a" } }).findings).toHaveLength(1);
});

test("a healthy cluster is green even if its repository would not bootstrap", () => {
  const objects = [
    syncing(shop, "Succeeded"),
    establishedCrd(),
    applied(widget(), "shop", { conditions: [condition("Ready", true)] }),
  ];
  const summary = liveReport([operator, shop], objects)
    .units()
    .find(({ ref }) => ref.name === "shop");
  expect(summary).toMatchObject({ state: "ready", headline: { tone: "ok" }, counts: { rebuild: { warning: 1 } } });
});

test("a destination that is not connected is unknown", () => {
  const edge = app("edge", [deployment("web")], { destination: { server: "https://edge.example.com" } });
  const report = liveReport(edge, [syncing(edge, "Succeeded")]);
  expect(report.units()).toMatchObject([{ state: "unknown", waves: [{ state: "unknown" }] }]);
  expect(report.findings).toEqual([]);
});

test("a change of status keeps the summaries of the other units", () => {
  const other = app("other", [deployment("web")]);
  const first = liveEstate(
    [shop, other],
    [
      syncing(shop, "Succeeded"),
      syncing(other, "Succeeded"),
      establishedCrd(),
      runningDeployment("web", "other", "ready"),
    ],
  );
  const [[id, cluster]] = first.clusters;
  const table = {
    ...cluster.kinds.get("apps/Deployment"),
    namespaces: new Map([["other", new Map([["web", runningDeployment("web", "other", "starting")]])]]),
  };
  const second = {
    ...first,
    now: first.now + 1000,
    clusters: new Map([[id, { ...cluster, kinds: new Map(cluster.kinds).set("apps/Deployment", table) }]]),
  };
  const analyzer = createAnalyzer();
  const [before, after] = [first, second].map((estate) =>
    Object.fromEntries(
      analyzer(estate)
        .units()
        .map((unit) => [unit.ref.name, unit]),
    ),
  );
  expect(after.shop).toBe(before.shop);
  expect([before.other.state, after.other.state]).toEqual(["ready", "syncing"]);
});

test("draws a package's CRDs as a node, and a need inside child units between the children", () => {
  const olm = reportOf(app("tls", [subscription("cert-manager"), inWave(1, skippingDryRun(issuer()))])).detail(
    "Application/argocd/tls",
  );
  expect(olm.nodes.map(({ role, inferred }) => `${role} ${inferred}`)).toEqual([
    "operator undefined",
    "crd made by the operator",
    "custom-resource undefined",
  ]);
  expect(olm.needs.map(({ type }) => type).sort()).toEqual(["crd", "makes", "webhook"]);
  const { nodes, needs } = reportOf(app("root", [operator, shop])).detail("Application/argocd/root");
  expect(nodes.map(({ role }) => role)).toEqual(["operator", "custom-resource"]);
  expect(needs).toMatchObject([{ provider: nodes[0].id, consumer: nodes[1].id, verdict: "race" }]);
});

test("search puts units and exact names first", () => {
  const hits = reportOf([operator, shop]).search("operator", 2);
  expect(hits.map(({ ref }) => `${ref.kind}/${ref.name}`)[0]).toBe("Application/operator");
  expect(reportOf([operator, shop]).search("widget first", 5)).toMatchObject([
    { ref: { kind: "Widget" }, unit: "Application/argocd/shop" },
  ]);
});
