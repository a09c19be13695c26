/** Repositories with the shape and size of public ones, as their files by path. */
import { application } from "./argocd";
import { kustomization, release } from "./flux";
import { configMap, crd, deployment, inWave, object, widget, widgetCrd, widgetOperator } from "./manifests";
import { FLUX_ROOT } from "./repositories";

/** In a namespace of its own, so that no other Deployment shares its ServiceAccount. */
const operator = () =>
  widgetOperator("widgets").map((one) => ({ ...one, metadata: { ...one.metadata, namespace: "widgets" } }));

const range = (count) => Array.from({ length: count }, (_, index) => index);
const WORDS = "archive billing camera dashboard exporter feeds gallery heating indexer journal kiosk library".split(
  " ",
);
const nameOf = (index) =>
  `${WORDS[index % WORDS.length]}-${["lan", "vpn", "edge", "lab", "main", "old"][Math.floor(index / WORDS.length)]}`;

/** Of the 19 edges, those to `storage` and `logs` do not wait. */
const DEPENDS_ON = {
  "secret-store": ["widgets"],
  "widget-defaults": ["widgets"],
  "storage-drivers": ["storage"],
  "log-collector": ["logs"],
  networks: ["network"],
  database: ["storage-drivers", "secret-store"],
  ...Object.fromEntries(range(12).map((index) => [nameOf(index), [index < 3 ? "networks" : nameOf(12 + index)]])),
};

/** 78 Kustomizations, nearly all under `apps`, and 67 HelmReleases whose charts are elsewhere. */
export function fluxHome() {
  const names = [...new Set([...Object.entries(DEPENDS_ON).flat(2), ...range(66).map(nameOf)])];
  const awaited = new Set(Object.values(DEPENDS_ON).flat());
  const files = { ...FLUX_ROOT, "cluster/apps.yaml": kustomization("apps") };
  for (const name of names) {
    const dependsOn = DEPENDS_ON[name]?.map((other) => ({ name: other }));
    const waits = awaited.has(name) && name !== "storage" && name !== "logs";
    files[`apps/${name}.yaml`] = kustomization(name, {
      path: `./units/${name}`,
      targetNamespace: name === "widgets" ? name : "default",
      dependsOn,
      wait: waits,
    });
    const own = { widgets: [widgetCrd(), ...operator()], "widget-defaults": [widget()] }[name];
    files[`units/${name}/all.yaml`] =
      own ?? (name.match(/^(network|storage|log|secret)/) ? deployment(name) : release(`default/${name}`));
  }
  return files;
}

export const STACK_NAMES = [
  "widget-operator-crds",
  "monitoring-operator-crds",
  "widget-operator",
  ...range(48).map((index) => `${nameOf(index)}${index % 4 === 0 ? "-resource-controller" : ""}`),
  ...["api-tokens", "storage-cluster", "job-queues", "synchronisation-operator", "synchronisation-plugins"],
].map((name) => `production-${name}`);

/** An app of 56 apps with one prefix, in seven waves of which one holds 48, and no Application health check. */
export function argoStack() {
  const waves = [-2, -2, -1, ...range(48).map(() => 0), 1, 1, 2, 4, 5];
  const contents = [[widgetCrd()], [crd("Gauge")], operator()];
  const files = { "root.yaml": application("root", "apps") };
  STACK_NAMES.forEach((name, index) => {
    const needy = range(5).map((number) => object("v1", "Secret", `${name}-${number}`));
    const pod = {
      volumes: needy.map(({ metadata }) => ({ name: metadata.name, secret: { secretName: metadata.name } })),
    };
    files[`apps/${name}.yaml`] = inWave(waves[index], application(name, `units/${name}`));
    files[`units/${name}/all.yaml`] =
      contents[index] ?? (index % 3 === 0 ? [widget(name), deployment(name, pod), ...needy] : [configMap(name)]);
  });
  return files;
}
