import type { Fields, KubeObject } from "@/lib/model/kube";
import { synced } from "./objects/application";
import { condition, crd, namespace, object, operatorAccount, type Identity } from "./objects/object";
import { deployment, endpointSlice, service, validatingWebhook, type Workload } from "./objects/workloads";

const SERVICES = {
  catalog: "2.8.1",
  checkout: "5.3.0",
  notifications: "1.12.4",
  search: "3.0.7",
  storefront: "7.41.2",
};
const WITH_SECRETS = ["checkout", "search"];
const SERVICES_LATER = 600_000;
const START_UP = 15_000;
/** Long enough for an operator to be ready before what it serves is applied. */
const NEXT_WAVE = 25_000;

/** The units that were synced long ago, and are well. */
export function settledUnits(at: number): KubeObject[] {
  const classes = ["standard", "fast"].map((name) =>
    object(
      "storage.k8s.io/v1",
      "StorageClass",
      { name, at },
      { provisioner: "ebs.csi.aws.com", volumeBindingMode: "WaitForFirstConsumer" },
    ),
  );
  const publicClass = object("networking.k8s.io/v1", "IngressClass", { name: "public", at });
  const router = { ...running("router", "ingress", "platform/router:3.5.2", at), replicas: 2 };
  const cache = { ...running("edge-cache", "edge", "shop/edge-cache:1.9.0", at), replicas: 2 };
  return [
    ...Object.entries(SERVICES).flatMap(([name, version]) => {
      const workload = { ...running(name, name, `shop/${name}:${version}`, at + SERVICES_LATER), replicas: 3 };
      const custom = WITH_SECRETS.includes(name)
        ? externalSecret(workload)
        : object("monitoring.coreos.com/v1", "ServiceMonitor", workload);
      const unit = { name, path: `services/${name}`, retry: { limit: -1 } };
      return serving(unit, workload, object("v1", "ConfigMap", workload), custom);
    }),
    ...serving({ name: "ingress", path: "platform/ingress" }, router, publicClass),
    ...serving({ name: "edge-site-4", path: "edge", server: "https://edge-site-4.example.com:6443" }, cache),
    ...synced({
      name: "storage",
      path: "platform/storage",
      namespace: "kube-system",
      startedAt: at,
      waves: [[0, classes]],
    }),
    ...externalSecrets(at),
    ...monitoring(at),
  ];
}

type Running = Workload & { namespace: string };

function running(name: string, namespace: string, image: string, at: number): Running {
  return { name, namespace, image, at, readyAt: at + START_UP };
}

function serving(
  unit: { name: string; path: string; server?: string; retry?: Fields },
  workload: Running,
  ...more: KubeObject[]
) {
  return synced({
    ...unit,
    namespace: workload.namespace,
    startedAt: workload.at,
    waves: [
      [-1, [namespace(workload.namespace, workload.at)]],
      [0, [...more, service(workload), deployment(workload)]],
    ],
  });
}

function operator(workload: Running, group: string): KubeObject[] {
  return [
    ...operatorAccount(workload, group),
    deployment({ ...workload, podSpec: { serviceAccountName: workload.name } }),
  ];
}

function externalSecret(identity: Identity): KubeObject {
  return object("external-secrets.io/v1", "ExternalSecret", identity, {
    spec: { secretStoreRef: { kind: "ClusterSecretStore", name: "cloud" } },
    status: { conditions: [condition("Ready", true, "SecretSynced", identity.at, "secret synced")] },
  });
}

function externalSecrets(at: number): KubeObject[] {
  const [name, group] = ["external-secrets", "external-secrets.io"];
  const image = `${name}/${name}:v0.19.2`;
  const webhook = running(`${name}-webhook`, name, image, at);
  const later = at + NEXT_WAVE;
  const store = object(
    `${group}/v1`,
    "ClusterSecretStore",
    { name: "cloud", at: later },
    {
      spec: { provider: { aws: { service: "SecretsManager", region: "eu-west-1" } } },
      status: { conditions: [condition("Ready", true, "Valid", later, "store validated")] },
    },
  );
  const secret = externalSecret({ name: "registry-login", namespace: name, at: later + 4000 });
  const crds = [
    crd(`${group}/v1`, "ClusterSecretStore", "clustersecretstores", at, "Cluster"),
    crd(`${group}/v1`, "ExternalSecret", "externalsecrets", at),
  ];
  const configuration = validatingWebhook({ name, at, hook: `validate.${group}`, group, service: webhook });
  return [
    ...synced({
      name,
      path: `platform/${name}`,
      namespace: name,
      startedAt: at,
      waves: [
        [-1, [namespace(name, at), ...crds]],
        [0, [...operator(running(name, name, image, at), group), service(webhook), deployment(webhook), configuration]],
        [1, [store]],
        [2, [secret]],
      ],
    }),
    endpointSlice(webhook),
  ];
}

/** An app of apps: CRDs, then their operator, then what it runs. */
function monitoring(at: number): KubeObject[] {
  const [group, name] = ["monitoring.coreos.com", "prometheus-operator"];
  const [second, third] = [at + 2 * NEXT_WAVE, at + 4 * NEXT_WAVE];
  const child = (name: string, folder: string, startedAt: number, ...waves: [number, KubeObject[]][]) =>
    synced({ name, path: `platform/monitoring/${folder}`, namespace: "monitoring", startedAt, waves });
  const named = (name: string) => ({ name, namespace: "monitoring", at: third });
  const conditions = ["Available", "Reconciled"].map((type) => condition(type, true, "", third + START_UP));
  const children = [
    child("monitoring-crds", "crds", at, [
      0,
      [
        crd(`${group}/v1`, "Prometheus", "prometheuses", at),
        crd(`${group}/v1`, "ServiceMonitor", "servicemonitors", at),
      ],
    ]),
    child(
      name,
      "operator",
      second,
      [-1, [namespace("monitoring", second)]],
      [0, operator(running(name, "monitoring", `${name}/${name}:v0.85.0`, second), group)],
    ),
    child("prometheus", "prometheus", third, [
      0,
      [
        object(`${group}/v1`, "Prometheus", named("main"), { spec: { replicas: 2 }, status: { conditions } }),
        object(`${group}/v1`, "ServiceMonitor", named("shop")),
      ],
    ]),
  ];
  return [
    ...synced({
      name: "monitoring",
      path: "platform/monitoring/apps",
      namespace: "argocd",
      startedAt: at,
      finishedAt: third,
      waves: children.map(([application], index) => [index - 1, [application]]),
    }),
    ...children.flatMap(([, ...applied]) => applied),
  ];
}
