/* What the kubelet, a provisioner and the Widgets' operator would do with an estate's objects. */
import { flagAt, numberAt, textAt } from "@/lib/model/kube";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";
import { mergePatch } from "../rig/api";
import type { Counted } from "./census";
import { OPERATOR, widgetGroupOf } from "./objects";

/** The operator is slow to clean up, so that whatever can go before it has finished does. */
const CLEAN_UP_MS = 20_000;

/** It needs its Deployment, its ServiceAccount, and the API server's word that it may. */
async function operatorCanFinalize(plane: ControlPlane, id: string, objects: readonly Counted[]): Promise<boolean> {
  const [deployment, account] = ["deployment", "serviceaccount"].map(
    (kind) => objects.find(({ key }) => key === `${kind}/${OPERATOR}`)?.object.metadata,
  );
  if (!deployment || deployment.deletionTimestamp || !account) return false;
  const spec = {
    user: `system:serviceaccount:${account.namespace}:${OPERATOR}`,
    resourceAttributes: { group: widgetGroupOf(id), resource: "widgets", verb: "patch" },
  };
  const { body } = await plane.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", { spec });
  return flagAt(body, "status", "allowed") === true;
}

export async function standIn(plane: ControlPlane, id: string, objects: readonly Counted[]): Promise<void> {
  for (const { object, path } of objects) {
    const { generation, deletionTimestamp } = object.metadata;
    if (object.kind === "Deployment" && numberAt(object, "status", "observedGeneration") !== generation) {
      const replicas = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
      const conditions = [
        { type: "Available", status: "True" },
        { type: "Progressing", status: "True", reason: "NewReplicaSetAvailable" },
      ];
      await mergePatch(plane, `${path}/status`, {
        status: { observedGeneration: generation, ...replicas, conditions },
      });
    }
    if (object.kind === "PersistentVolumeClaim" && textAt(object, "status", "phase") !== "Bound")
      await mergePatch(plane, `${path}/status`, { status: { phase: "Bound" } });
    const isDue = object.kind === "Widget" && Date.now() - Date.parse(deletionTimestamp ?? "") > CLEAN_UP_MS;
    if (isDue && (await operatorCanFinalize(plane, id, objects)))
      await mergePatch(plane, path, { metadata: { finalizers: null } });
  }
}
