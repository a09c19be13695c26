/** Objects with the word "canary" wherever people put credentials. */
export const HEALTH_KEY = "resource.customizations.health.example.com_Widget";
export const LUA = 'local token = obj.status.token\nreturn { status = "Healthy" }';

const annotations = {
  "kubectl.kubernetes.io/last-applied-configuration": '{"data":"canary"}',
  "example.com/note": "canary",
  "argocd.argoproj.io/sync-wave": "2",
  "argocd.argoproj.io/tracking-id": "db-password:/Secret:shop/a",
};

function make(apiVersion: string, kind: string, fields: object, name = "a") {
  return { apiVersion, kind, metadata: { name, namespace: "shop", labels: { app: "a" }, annotations }, ...fields };
}

const template = {
  metadata: { labels: { app: "a" }, annotations },
  spec: {
    serviceAccountName: "runner",
    containers: [
      {
        name: "main",
        image: "example.com/a:1",
        command: ["sh", "-c", "login canary\nkubectl --token canary -n ops wait --for=condition=Ready pod/a"],
        args: ["--dsn=canary", "--key", "canary", "-pcanary"],
        env: [
          { name: "ANYTHING", value: "canary" },
          { name: "FROM", valueFrom: { secretKeyRef: { name: "login", key: "password" } } },
        ],
        readinessProbe: { httpGet: { httpHeaders: [{ name: "X", value: "canary" }] }, exec: { command: ["canary"] } },
      },
    ],
    volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
  },
};

const values = { crds: { enabled: true }, replicas: 2, db: { url: "canary", list: ["canary"] } };
const source = {
  repoURL: "https://bot:canary@git.example.com/a.git",
  helm: {
    values: JSON.stringify({ ...values, configs: { cm: { [HEALTH_KEY]: LUA, "oidc.config": "canary" } } }),
    valuesObject: values,
    parameters: [
      { name: "db.url", value: "canary" },
      { name: "installCRDs", value: "true" },
    ],
  },
  plugin: {
    name: "p",
    env: [{ name: "A", value: "canary" }],
    parameters: [{ string: "canary", array: ["canary"], map: { a: "canary" } }],
  },
  kustomize: { patches: [{ patch: "value: canary" }], commonAnnotations: { a: "canary" } },
  directory: { jsonnet: { extVars: [{ name: "a", value: "canary" }] } },
};
const refusal = 'Secret "a" is invalid: data: Invalid value: "canary": too long';

export const PLANTED = {
  secret: make("v1", "Secret", { data: { a: "canary" }, stringData: { name: "canary" } }),
  configMap: make("v1", "ConfigMap", { data: { url: "canary" } }),
  settings: make("v1", "ConfigMap", { data: { [HEALTH_KEY]: LUA, "dex.config": "canary" } }, "argocd-cm"),
  argoCd: make("argoproj.io/v1beta1", "ArgoCD", {
    spec: { extraConfig: { [HEALTH_KEY]: LUA, "dex.config": "canary" }, oidcConfig: "a: b\nc: canary" },
  }),
  job: make("batch/v1", "Job", { spec: { template, backoffLimit: 3 } }),
  application: make("argoproj.io/v1alpha1", "Application", {
    spec: { sources: [source], info: [{ name: "a", value: "canary" }] },
    operation: { sync: { manifests: ["canary"] } },
    status: {
      sync: { comparedTo: { source } },
      history: [{ id: 1, source }],
      operationState: { message: refusal, syncResult: { source, resources: [{ message: refusal }] } },
    },
  }),
  applicationSet: make("argoproj.io/v1alpha1", "ApplicationSet", {
    spec: { generators: [{ list: { elements: [{ a: "canary" }] } }, { clusters: { values: { a: "canary" } } }] },
  }),
  helmRelease: make("helm.toolkit.fluxcd.io/v2", "HelmRelease", { spec: { values } }),
  kustomization: make("kustomize.toolkit.fluxcd.io/v1", "Kustomization", {
    spec: { wait: true, postBuild: { substitute: { A: "canary" } }, patches: [{ patch: "canary" }] },
  }),
  subscription: make("operators.coreos.com/v1alpha1", "Subscription", {
    spec: { name: "a", config: { env: [{ name: "HTTP_PROXY", value: "canary" }] } },
  }),
  webhook: make("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", {
    webhooks: [{ clientConfig: { url: "https://hook.example.com/?key=canary", caBundle: "canary" } }],
  }),
  custom: make("example.com/v1", "Widget", {
    spec: {
      issuerRef: { kind: "Issuer", name: "ca" },
      secretName: "tls",
      paused: true,
      rootPassword: "canary",
      config: "a: b\nc: canary",
      extraArgs: ["canary"],
      resources: [{ kind: "Secret", data: { name: "canary" } }],
    },
    status: { phase: "Ready", adminToken: "canary", atProvider: { a: "canary" } },
  }),
};
