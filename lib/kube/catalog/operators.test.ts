import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { chart } from "@/e2e/support/builders/manifests";
import { contentsOf, groupsMaybeBundledIn } from "./contents";
import { CATALOG, entryOfImage } from "./operators";

const names = z.array(z.string().min(1)).optional();
const groups = z.array(z.string().regex(/^(\*|[a-z0-9-]+)(\.[a-z0-9-]+)+$/));
const switches = z.record(z.string(), z.boolean()).optional();
const texts = z.record(z.string(), z.string()).optional();
const fields = (type, ...keys) => Object.fromEntries(keys.map((key) => [key, type]));
const Entry = z.strictObject({
  id: z.string().regex(/^[a-z0-9-]+$/),
  groups,
  ...fields(groups.optional(), "laterGroups", "bundledGroups", "aggregatedGroups"),
  ...fields(
    names,
    "kinds",
    "charts",
    "crdCharts",
    "packages",
    "urls",
    "images",
    "storageClasses",
    "provisioners",
    "sources",
  ),
  ...fields(texts, "chartsFrom", "valuesUnder", "probes", "sometimesBundledGroups", "resourceCharts"),
  ...fields(
    z.boolean().optional(),
    "makesCrds",
    "controllerless",
    "foundation",
    "podNetwork",
    "webhookAtRunTime",
    "needsCertManager",
  ),
  ...fields(z.string().optional(), "webhookSwitch", "certManagerSwitch", "certManagerOffSwitch"),
  chartCrds: z
    .strictObject({
      byDefault: z.boolean(),
      location: z.enum(["crds", "templates", "hook"]).optional(),
      switches,
      keptUnless: z.string().optional(),
    })
    .optional(),
  crdChartSwitches: switches,
  webhook: z.union([z.literal(true), z.array(z.string())]).optional(),
  verified: z.boolean(),
});

test("every entry has the documented shape, and a verified one names its sources", () => {
  expect(z.array(Entry).safeParse(CATALOG).error).toBeUndefined();
  expect(CATALOG.filter(({ verified, sources }) => verified && !sources?.length)).toEqual([]);
});

test.each(["id", "charts", "crdCharts", "packages", "urls"])("no two entries share one of their %s", (field) => {
  const values = CATALOG.flatMap((entry) =>
    [entry[field] ?? []].flat().map((name) => name + (field === "charts" ? (entry.chartsFrom?.[name] ?? "") : "")),
  );
  expect(values.filter((value, index) => values.indexOf(value) !== index)).toEqual([]);
});

test.each([
  [chart("cert-manager"), { crds: false, operator: true }],
  [chart("cert-manager", { installCRDs: true }), { crds: true }],
  [chart("kube-prometheus-stack", {}, { skipsCrds: true }), { crds: false }],
  [chart("external-secrets", {}, { skipsCrds: true }), { crds: true }],
  [chart("prometheus-operator-crds"), { crds: true, operator: false }],
  [chart("rook-ceph-cluster"), { crds: false, operator: false, holds: "ceph.rook.io/CephCluster" }],
  [chart("gateway-crds-helm"), { crds: false }],
  [chart("opentelemetry-operator"), { holds: "cert-manager.io/Certificate" }],
  [chart("opentelemetry-operator", { admissionWebhooks: { certManager: { enabled: false } } }), { holds: undefined }],
  [
    {
      type: "url",
      name: "https://github.com/cert-manager/cert-manager/releases/download/v1.16.2/cert-manager.crds.yaml",
    },
    { crds: true, operator: false },
  ],
])("knows what %j installs", (part, expected) => {
  expect(contentsOf(part)).toMatchObject(expected);
});

test("a generic name counts only from the operator's own repository", () => {
  expect(contentsOf(chart("base"))).toBeUndefined();
  expect(
    contentsOf(chart("base", {}, { repository: "https://istio-release.storage.googleapis.com/charts" })).entry.id,
  ).toBe("istio");
  const vault = (repository) => contentsOf(chart("vault-secrets-operator", {}, { repository })).entry.groups;
  expect(vault("https://ricoberger.github.io/helm-charts")).toEqual(["ricoberger.de"]);
  expect(vault("https://charts.example.com")).toEqual(["secrets.hashicorp.com"]);
  expect(entryOfImage("docker.io/traefik/whoami:1")).toBeUndefined();
  expect(entryOfImage("docker.io/traefik:v3").id).toBe("traefik");
});

test.each([
  ["37.0.0", true],
  ["v40.0.1", true],
  ["41.0.0", false],
  ["28.x", false],
  ["${VERSION}", true],
  [undefined, true],
])("Traefik's chart at %s may hold the Gateway API: %s", (version, holds) => {
  expect(groupsMaybeBundledIn(chart("traefik", {}, { version }))).toEqual(holds ? ["gateway.networking.k8s.io"] : []);
});

test("docs/catalog.md explains every field", () => {
  const page = readFileSync(new URL("../../../docs/catalog.md", import.meta.url), "utf8");
  expect(Object.keys(Entry.shape).filter((field) => !page.includes(`\`${field}\``))).toEqual([]);
});

test("MetalLB's chart may bring the APIs of frr-k8s", () => {
  expect(groupsMaybeBundledIn(chart("metallb"))).toEqual(["frrk8s.metallb.io"]);
});
