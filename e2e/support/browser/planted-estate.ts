/**
 * The two tenants on a real API server, with more units that hold secrets. Every secret holds "planted", and
 * everything of the other tenant "zebra".
 */
import { readFileSync } from "node:fs";
import { dump } from "js-yaml";
import { DEMO_REPOSITORY_URL } from "@/server/features/demo/objects/application";
import { writeTenants } from "../builders/tenants";
import { startControlPlane } from "../cluster/control-plane";

/** Would open a prompt if it were taken for HTML. */
export const MARKUP = '"><img src=x onerror=alert(1)><script>alert(1)</script>';

const encoded = (text) => Buffer.from(text).toString("base64");
const lastApplied = { "kubectl.kubernetes.io/last-applied-configuration": '{"a":"planted-applied"}' };
const inShop = (apiVersion, kind, name, content) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop", annotations: lastApplied },
  ...content,
});
const failing = (message) => ({ conditions: [{ type: "Ready", status: "False", reason: "Failed", message }] });

function application(name, source, status = undefined) {
  const destination = { server: "https://kubernetes.default.svc", namespace: "shop" };
  const spec = { project: "shop", destination, source: { repoURL: DEMO_REPOSITORY_URL, path: name, ...source } };
  const metadata = { name, namespace: "argocd", annotations: lastApplied };
  return { apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata, spec, status };
}

const PROJECTS = Object.entries({ platform: "*", shop: "shop*", zebra: "zebra*" }).map(([name, namespace]) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "AppProject",
  metadata: { name, namespace: "argocd" },
  spec: {
    sourceRepos: ["*"],
    destinations: [namespace, "default"].map((each) => ({ server: "*", namespace: each })),
    clusterResourceWhitelist: [name === "shop" ? { group: "", kind: "Namespace" } : { group: "*", kind: "*" }],
  },
}));

const chart = (name, template) => ({
  [`${name}/Chart.yaml`]: dump({ apiVersion: "v2", name, version: "1.0.0" }),
  [`${name}/values.yaml`]: "token: planted-default",
  [`${name}/templates/all.yaml`]: template,
});

const FILES = {
  ...chart(
    "chart",
    `apiVersion: v1
kind: Secret
metadata: { name: from-chart }
data: { a: {{ b64enc .Values.plain }} }
stringData: { b: {{ .Values.token }} }
---
apiVersion: batch/v1
kind: Job
metadata: { name: from-chart, annotations: { note: {{ .Values.plain }} } }
spec:
  template:
    spec:
      containers:
        - { name: a, image: a, args: [{{ .Values.plain }}], env: [{ name: A, value: {{ .Values.other }} }] }
`,
  ),
  ...chart("failing-chart", '{{ fail (printf "refused %s, %s, %v" .Values.plain .Values.token .Values) }}'),
  "generated/kustomization.yaml": dump({
    secretGenerator: [{ name: "generated", literals: ["a=planted-literal"], envs: ["a.env"] }],
  }),
  "generated/a.env": "B=planted-env-file",
  "failing-build/kustomization.yaml": dump({ secretGenerator: [{ name: "a", literals: ["planted-without-a-key"] }] }),
  "flux/secret.yaml": dump(inShop("v1", "Secret", "from-flux", { stringData: { a: "${PASSWORD}" } })),
  // A patch that mends either wave has a secret among its lines of context.
  "misordered/all.yaml": `apiVersion: v1
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "2"
  name: late
  namespace: default
stringData: { a: planted-below }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    note: planted-above
    argocd.argoproj.io/sync-wave: "1"
  name: early
  namespace: default
spec: { template: { spec: { containers: [{ name: a, image: a, envFrom: [{ secretRef: { name: late } }] }] } } }
`,
  "misordered.yaml": dump(application("misordered", {}), { skipInvalid: true }),
  "trespass/a.yaml": dump({ apiVersion: "v1", kind: "Secret", metadata: { name: "theirs", namespace: "argocd" } }),
  "markup/a.yaml": dump(inShop("v1", "ServiceAccount", MARKUP, {})),
};

function units(gitHost) {
  const helm = {
    valuesObject: { plain: "planted-value" },
    parameters: [{ name: "other", value: "planted-parameter" }],
  };
  const repoURL = `${gitHost.replace("//", "//robot:planted-url@")}/shop`;
  const conditions = (message) => ({ conditions: [{ type: "ComparisonError", message }] });
  const sourceRef = { kind: "GitRepository", name: "shop" };
  const refusal = 'Secret/shop/from-flux dry-run failed: data: Invalid value: "planted-refused": too long';
  return [
    ...["chart", "failing-chart"].map((name) => application(name, { helm })),
    ...["generated", "failing-build", "trespass"].map((name) => application(name, {})),
    application("markup", {}, conditions(MARKUP)),
    application("unreachable", { repoURL }, conditions(`failed to list refs of ${repoURL}`)),
    application("far-values", {
      path: "chart",
      helm: { ...helm, valueFiles: [`${gitHost}/a.yaml?key=planted-query`] },
    }),
    inShop("source.toolkit.fluxcd.io/v1", "GitRepository", "shop", {
      spec: { url: DEMO_REPOSITORY_URL.replace("//", "//robot:planted-flux@") },
      status: { artifact: { revision: `main@sha1:${"a".repeat(40)}` } },
    }),
    inShop("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux", {
      spec: { sourceRef, path: "flux", postBuild: { substitute: { PASSWORD: "planted-variable" } } },
      status: failing(refusal),
    }),
    inShop("helm.toolkit.fluxcd.io/v2", "HelmRelease", "release", {
      spec: { chart: { spec: { sourceRef, chart: "chart" } }, values: { plain: "planted-a", other: "planted-b" } },
      status: failing('Helm install failed: cannot patch with {"stringData":{"b":"planted-patch"}}'),
    }),
  ];
}

/** `gitHost` is a server on loopback that refuses everything. */
export async function startPlantedEstate(gitHost) {
  const tenants = writeTenants();
  const added = units(gitHost);
  for (const [file, text] of Object.entries(FILES)) tenants.write(file, text);
  // The API server would dial a webhook, and refuses the fixture's endpoints.
  const isDialled = ({ kind }) => /Webhook|EndpointSlice|CustomResourceDefinition/.test(kind);
  const objects = JSON.parse(readFileSync(tenants.recorded.snapshot, "utf8")).items.filter((each) => !isDialled(each));
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "argocd" } };
  const secret = inShop("v1", "Secret", "from-chart", { data: { a: encoded("planted-live") } });

  const plane = await startControlPlane();
  const kinds = new Map([...added, ...PROJECTS].map(({ apiVersion, kind }) => [kind, { apiVersion, kind }]));
  await plane.installCrds([...kinds.values(), { apiVersion: "example.com/v1", kind: "Widget" }]);
  await plane.apply([namespace, ...PROJECTS, ...objects, ...added, secret]);
  return { plane, ...tenants.recorded, remove: () => plane.stop().then(tenants.remove) };
}
