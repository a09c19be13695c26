import { groupOf, type KubeObject } from "@/lib/model/kube";
import { minimalCrd } from "@/e2e/support/cluster/control-plane-admin";

export interface EstateSize {
  applications: number;
  resources: number;
  crds: number;
}

export const COMPANY: EstateSize = { applications: 1000, resources: 50_000, crds: 500 };

const SINCE = "2024-01-01T00:00:00Z";
const REVISION = "0123456789abcdef0123456789abcdef01234567";
const WAVE = "argocd.argoproj.io/sync-wave";
const KINDS_PER_OPERATOR = 10;
const CHILDREN_PER_PARENT = 100;

export const APPLICATION_CRD = minimalCrd({ apiVersion: "argoproj.io/v1alpha1", kind: "Application" });

const condition = (type: string, isTrue = true, message = "") => ({
  type,
  status: isTrue ? "True" : "False",
  reason: isTrue ? "Done" : "Reconciling",
  message,
  lastTransitionTime: SINCE,
});

export const readiness = (isReady: boolean, message: string) => ({
  conditions: [condition("Ready", isReady, message)],
});

function object(apiVersion: string, kind: string, namespace: string | undefined, name: string, wave = 0, rest = {}) {
  const metadata = { name, namespace, labels: { app: name }, annotations: { [WAVE]: String(wave) } };
  return { apiVersion, kind, metadata, ...rest } as KubeObject;
}

function workload(namespace: string, name: string): { deployment: KubeObject; pod: KubeObject } {
  const labels = { app: name };
  const envFrom = [{ configMapRef: { name } }];
  const spec = { serviceAccountName: name, containers: [{ name: "main", image: "example.com/app:1", envFrom }] };
  const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
  return {
    deployment: object("apps/v1", "Deployment", namespace, name, 1, {
      spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      status: { observedGeneration: 1, ...counts, conditions: [condition("Available")] },
    }),
    pod: {
      ...{ apiVersion: "v1", kind: "Pod", metadata: { name: `${name}-6d4f8-x2x7k`, namespace, labels }, spec },
      status: { phase: "Running", ...readiness(true, "") },
    },
  };
}

/** A ServiceAccount, a ConfigMap, a Service, a Deployment and its Pod. */
function service(namespace: string, name: string): KubeObject[] {
  const { deployment, pod } = workload(namespace, name);
  const spec = { clusterIP: "None", selector: { app: name }, ports: [{ port: 80 }] };
  return [
    object("v1", "ServiceAccount", namespace, name),
    object("v1", "ConfigMap", namespace, name, 0, { data: { level: "info" } }),
    object("v1", "Service", namespace, name, 0, { spec }),
    deployment,
    pod,
  ];
}

const customKind = (index: number) => ({
  apiVersion: `op${Math.floor(index / KINDS_PER_OPERATOR)}.example.com/v1`,
  kind: `Thing${index}x`,
});

function operator(namespace: string, index: number, crds: number): KubeObject[] {
  const kinds = Array.from({ length: KINDS_PER_OPERATOR }, (_, at) => index * KINDS_PER_OPERATOR + at);
  const rbac = "rbac.authorization.k8s.io";
  return [
    ...kinds
      .filter((kind) => kind < crds)
      .map((kind) => ({ ...minimalCrd(customKind(kind)), status: { conditions: [condition("Established")] } })),
    ...service(namespace, "controller"),
    object(`${rbac}/v1`, "ClusterRole", undefined, namespace, 0, {
      rules: [{ apiGroups: [`op${index}.example.com`], resources: ["*"], verbs: ["*"] }],
    }),
    object(`${rbac}/v1`, "ClusterRoleBinding", undefined, namespace, 0, {
      roleRef: { apiGroup: rbac, kind: "ClusterRole", name: namespace },
      subjects: [{ kind: "ServiceAccount", name: "controller", namespace }],
    }),
  ];
}

/** Two thirds in services, and the rest custom resources of three kinds. */
function tenant(namespace: string, index: number, count: number, crds: number): KubeObject[] {
  const services = Array.from({ length: Math.floor((count * 2) / 15) }, (_, at) =>
    service(namespace, `web${at}`),
  ).flat();
  const custom = Array.from({ length: count - services.length }, (_, at) => {
    const { apiVersion, kind } = customKind((index * 3 + (at % 3)) % crds);
    return object(apiVersion, kind, namespace, `thing${at}`, 2, { spec: { size: at }, status: readiness(true, "") });
  });
  return [...services, ...custom];
}

function application(name: string, namespace: string, wave: number, objects: KubeObject[]): KubeObject {
  const held = objects.filter(({ kind }) => kind !== "Pod");
  const ref = ({ apiVersion, kind, metadata }: KubeObject) => ({
    ...{ group: groupOf(apiVersion) || undefined, version: apiVersion.split("/").at(-1), kind },
    ...{ namespace: metadata.namespace, name: metadata.name, status: "Synced" },
  });
  const syncWave = ({ metadata }: KubeObject) => Number(metadata.annotations?.[WAVE] ?? 0) || undefined;
  const result = { hookPhase: "Succeeded", syncPhase: "Sync", message: "configured" };
  return object("argoproj.io/v1alpha1", "Application", "argocd", name, wave, {
    spec: {
      project: `team${name.length % 4}`,
      source: { repoURL: "https://git.example.com/estate.git", path: name, targetRevision: "main" },
      destination: { server: "https://kubernetes.default.svc", namespace },
      syncPolicy: { automated: {} },
    },
    status: {
      sync: { status: "Synced", revision: REVISION },
      health: { status: "Healthy" },
      resources: held.map((each) => ({ ...ref(each), syncWave: syncWave(each) })),
      operationState: {
        ...{ phase: "Succeeded", message: "successfully synced", startedAt: SINCE, finishedAt: SINCE },
        syncResult: { revision: REVISION, resources: held.map((each) => ({ ...ref(each), ...result })) },
      },
    },
  });
}

/** A settled estate of apps of apps: one operator for every ten CRDs, and tenants that use them. */
export function* scaleEstate({ applications, resources, crds }: EstateSize): Generator<KubeObject> {
  const parents = Math.ceil(applications / CHILDREN_PER_PARENT);
  const operators = Math.ceil(crds / KINDS_PER_OPERATOR);
  const leaves = applications - parents;
  const children = Array.from({ length: parents }, (): KubeObject[] => []);
  let left = resources;
  yield object("v1", "Namespace", undefined, "argocd");
  for (let index = 0; index < leaves; index++) {
    const isOperator = index < operators;
    const name = isOperator ? `operator${index}` : `tenant${index}`;
    const share = Math.round(left / (leaves - index)) - 1;
    const objects = [
      object("v1", "Namespace", undefined, name, -1, { status: { phase: "Active" } }),
      ...(isOperator ? operator(name, index, crds) : tenant(name, index, share, crds)),
    ];
    left -= objects.filter(({ kind }) => kind !== "CustomResourceDefinition").length;
    const leaf = application(name, name, isOperator ? 0 : 1, objects);
    // Without its status, which the parent's inventory has no use for.
    children[index % parents]?.push({ ...leaf, status: undefined });
    yield* [...objects, leaf];
  }
  for (const [index, held] of children.entries()) yield application(`parent${index}`, "argocd", 0, held);
}
