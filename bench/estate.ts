import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dump } from "js-yaml";

export interface EstateSize {
  applications: number;
  /** In all, spread evenly over the Applications. */
  resources: number;
}

const REPOSITORY = "https://git.example.com/platform/estate.git";
const APPLICATIONS_PER_OPERATOR = 50;
const RESOURCES_PER_FILE = 10;

function object(apiVersion: string, kind: string, name: string, wave: number, rest: object, namespace?: string) {
  const annotations = { "argocd.argoproj.io/sync-wave": String(wave) };
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels: { "app.kubernetes.io/name": name }, annotations },
    ...rest,
  };
}

function application(name: string, path: string, wave: number) {
  const spec = {
    project: "default",
    source: { repoURL: REPOSITORY, targetRevision: "main", path },
    destination: { server: "https://kubernetes.default.svc", namespace: name },
    syncPolicy: { automated: {}, syncOptions: ["CreateNamespace=true"] },
  };
  return object("argoproj.io/v1alpha1", "Application", name, wave, { spec }, "argocd");
}

function deployment(name: string, wave: number, pod: object = {}, container: object = {}) {
  const containers = [{ name: "main", image: `registry.example.com/${name}:1`, ...container }];
  const template = { metadata: { labels: { app: name } }, spec: { ...pod, containers } };
  return object("apps/v1", "Deployment", name, wave, { spec: { selector: { matchLabels: { app: name } }, template } });
}

export function operator(name: string): object[] {
  const group = `${name}.example.com`;
  const rbac = "rbac.authorization.k8s.io";
  const versions = [{ name: "v1", served: true, storage: true }];
  const rules = [{ apiGroups: [group], apiVersions: ["v1"], operations: ["CREATE"], resources: ["*"] }];
  return [
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `widgets.${group}`, -1, {
      spec: { group, scope: "Namespaced", names: { kind: "Widget", plural: "widgets" }, versions },
    }),
    object("v1", "ServiceAccount", name, 0, {}),
    object(`${rbac}/v1`, "ClusterRole", name, 0, {
      rules: [{ apiGroups: [group], resources: ["widgets", "widgets/status"], verbs: ["*"] }],
    }),
    object(`${rbac}/v1`, "ClusterRoleBinding", name, 0, {
      roleRef: { apiGroup: rbac, kind: "ClusterRole", name },
      subjects: [{ kind: "ServiceAccount", name, namespace: name }],
    }),
    deployment(name, 0, { serviceAccountName: name }),
    object("v1", "Service", name, 0, { spec: { selector: { app: name }, ports: [{ port: 443 }] } }),
    object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name, 0, {
      webhooks: [{ name: `check.${group}`, clientConfig: { service: { name, namespace: name } }, rules }],
    }),
  ];
}

/** Every other resource has a need: a Deployment for its ConfigMap, or a Widget for its CRD, webhook and operator. */
function workloadResource(app: string, index: number, operatorName: string): object {
  const name = `${app}-part-${index}`;
  const settings = {
    endpoint: `https://${name}.internal.example.com/api`,
    timeout: "30s",
    region: "eu-west-1",
    tier: "standard",
    level: "info",
  };
  if (index % 2 === 0) return object("v1", "ConfigMap", name, 0, { data: settings });
  if (index % 10 === 1)
    return deployment(name, 1, {}, { envFrom: [{ configMapRef: { name: `${app}-part-${index - 1}` } }] });
  return object(`${operatorName}.example.com/v1`, "Widget", name, 1 + (index % 3), { spec: settings });
}

/** Writes a Git repository with one app of apps: operators in wave -1, and their users in wave 0. Returns its files. */
export function writeEstate(folder: string, { applications, resources }: EstateSize): string[] {
  const files: string[] = [];
  const write = (path: string, objects: object[]) => {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, objects.map((item) => dump(item, { skipInvalid: true })).join("---\n"));
    files.push(file);
  };
  const operators = Math.ceil(applications / APPLICATIONS_PER_OPERATOR);
  const users = Math.max(1, applications - operators - 1);
  write("bootstrap/root.yaml", [application("root", "apps", 0)]);
  for (let index = 0; index < operators; index++) {
    const name = `operator-${index}`;
    write(`apps/${name}.yaml`, [application(name, `operators/${name}`, -1)]);
    write(`operators/${name}/install.yaml`, operator(name));
  }
  const each = Math.ceil(resources / users);
  for (let user = 0; user < users; user++) {
    const name = `service-${user}`;
    write(`apps/${name}.yaml`, [application(name, `services/${name}`, 0)]);
    const parts = Array.from({ length: each }, (_, index) =>
      workloadResource(name, index, `operator-${user % operators}`),
    );
    for (let start = 0; start < each; start += RESOURCES_PER_FILE)
      write(`services/${name}/${start}.yaml`, parts.slice(start, start + RESOURCES_PER_FILE));
  }
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", folder]);
  execFileSync("git", ["-C", folder, "remote", "add", "origin", REPOSITORY]);
  return files;
}
