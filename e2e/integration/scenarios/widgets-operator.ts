/* A small operator for OLM to install: its catalog, and what its container does. */
import { conditionOf, type KubeObject } from "@/lib/model/kube";
import { object, OLM_API } from "@/e2e/conformance/estates/objects";
import { list, mergePatch, pathOf } from "@/e2e/conformance/rig/api";
import { minimalCrd } from "@/e2e/support/cluster/control-plane";
import type { Catalog } from "../rig/catalog";
import type { Runtime } from "../rig/kubelet";

export const PACKAGE = "widgets-operator";
export const WIDGET_API = { group: "widgets.example.com", version: "v1", kind: "Widget" };
export const FINALIZER = `${WIDGET_API.group}/cleanup`;

const { group, kind } = WIDGET_API;
const WIDGETS = `/apis/${group}/v1/widgets`;
const CRD = minimalCrd({ apiVersion: `${group}/v1`, kind });

export const csvName = (version: string) => `${PACKAGE}.v${version}`;
export const imageAt = (version: string) => `example.com/${PACKAGE}:${version}`;

function csv(version: string, replaces?: string): KubeObject {
  const labels = { app: PACKAGE };
  const pod = { serviceAccountName: PACKAGE, containers: [{ name: "manager", image: imageAt(version) }] };
  const spec = { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
  const rules = [{ apiGroups: [group], resources: ["widgets", "widgets/status"], verbs: ["*"] }];
  return object(OLM_API, "ClusterServiceVersion", csvName(version), undefined, {
    spec: {
      displayName: "Widgets",
      version,
      replaces,
      installModes: [{ type: "OwnNamespace", supported: true }],
      customresourcedefinitions: { owned: [{ name: CRD.metadata.name, version: "v1", kind }] },
      install: {
        strategy: "deployment",
        spec: { deployments: [{ name: PACKAGE, spec }], permissions: [{ serviceAccountName: PACKAGE, rules }] },
      },
    },
  });
}

/** Each version replaces the one before. */
export function catalogOf(port: number, ...versions: string[]): Catalog {
  const names = versions.map(csvName);
  const bundles = versions.map((version, index) => ({ csv: csv(version, names[index - 1]), crd: CRD }));
  return { port, packageName: PACKAGE, bundles };
}

/** For as long as its container runs, it makes each Widget ready, and lets a deleted one go. */
export const widgetsRuntime: Runtime = async (_pod, { plane }) => ({
  async probe() {
    for (const widget of await list(plane, WIDGETS)) {
      const patch = (change: object) => mergePatch(plane, pathOf(WIDGETS, widget), change);
      const status = { conditions: [{ type: "Ready", status: "True" }] };
      if (widget.metadata.deletionTimestamp) await patch({ metadata: { finalizers: null } });
      else if (!conditionOf(widget, "Ready")) await patch({ metadata: { finalizers: [FINALIZER] }, status });
    }
    return true;
  },
  stop: async () => undefined,
});
