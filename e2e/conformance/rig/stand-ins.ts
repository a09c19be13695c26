/* What the kubelet, OLM and the operators would do with an object that has just been made. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { itemsAt, numberAt, textAt, textsAt, valueAt, type KubeObject } from "@/lib/model/kube";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";
import { crdOf, installerOf, keyOfObject, object, OLM_API } from "../estates/objects";
import { keyOf } from "../estates/plan";
import { mergePatch } from "./api";
import type { Trial } from "./trial";

export interface Made {
  plane: ControlPlane;
  trial: Trial;
  object: KubeObject;
  path: string;
  /** Ends the commands of Jobs. */
  signal: AbortSignal;
}

const isTrue = (type: string, reason?: string) => ({ type, status: "True", reason });

const report = ({ plane, path }: Made, status: object) => mergePatch(plane, `${path}/status`, { status });

/** If the object installs an operator: that is slow to start, and then makes its CRD unless Git holds it. */
async function startOperator({ plane, trial, object }: Made): Promise<void> {
  const key = keyOfObject(object);
  const api = trial.plan.apis.find((each) => keyOfObject(installerOf(trial.plan, each)) === key);
  if (!api || trial.has(`ready ${key}`)) return;
  await trial.hold(key);
  if (api.install !== "manifests") await plane.apply([crdOf(trial.plan, api.name)]);
  trial.record(`ready ${key}`);
}

async function deployment(made: Made): Promise<void> {
  const [container] = itemsAt(made.object, "spec", "template", "spec", "containers");
  for (const source of itemsAt(container, "envFrom"))
    await made.trial.after(`applied ${keyOf("ConfigMap", textAt(source, "configMapRef", "name") ?? "")}`);
  await startOperator(made);
  const replicas = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
  const conditions = [isTrue("Available"), isTrue("Progressing", "NewReplicaSetAvailable")];
  await report(made, { observedGeneration: made.object.metadata.generation, ...replicas, conditions });
}

/** `kubectl` really runs, as the Job's account. Any other command is just slow. */
async function runPod({ plane, trial, object, signal }: Made): Promise<void> {
  const pod = valueAt(object, "spec", "template", "spec");
  for (const container of [...itemsAt(pod, "initContainers"), ...itemsAt(pod, "containers")]) {
    const [program, ...args] = textsAt(container, "command");
    if (program !== "kubectl") {
      if (!trial.has(`ready ${keyOfObject(object)}`)) await trial.hold(keyOfObject(object));
      continue;
    }
    const token = await plane.tokenFor(textAt(pod, "serviceAccountName") ?? "", object.metadata.namespace);
    const kubeconfig = plane.writeKubeconfig({ token });
    const own = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${kubeconfig}.cache`];
    await promisify(execFile)(program, [...own, ...args], { signal });
  }
}

async function job(made: Made): Promise<void> {
  const now = () => new Date().toISOString().replace(/\.\d+/, "");
  const startTime = now();
  for (let tries = 0; tries <= (numberAt(made.object, "spec", "backoffLimit") ?? 0); tries++) {
    const succeeded = await runPod(made).then(
      () => true,
      () => false,
    );
    if (made.signal.aborted) return;
    if (!succeeded) continue;
    made.trial.record(`ready ${keyOfObject(made.object)}`);
    const conditions = [isTrue("SuccessCriteriaMet"), isTrue("Complete")];
    return report(made, { startTime, completionTime: now(), succeeded: 1, conditions });
  }
  await report(made, { startTime, failed: 1, conditions: [isTrue("FailureTarget"), isTrue("Failed")] });
}

/** As under OLM, a Subscription is at its latest version as soon as its ClusterServiceVersion exists. */
async function subscription(made: Made): Promise<void> {
  const { name, namespace } = made.object.metadata;
  const labels = { [`operators.coreos.com/${name}.${namespace}`]: "" };
  const csv = { ...object(OLM_API, "ClusterServiceVersion", name), metadata: { name, namespace, labels } };
  await made.plane.apply([{ ...csv, status: { phase: "Installing" } }]);
  const conditions = [{ type: "CatalogSourcesUnhealthy", status: "False" }];
  await mergePatch(made.plane, made.path, { status: { state: "AtLatestKnown", installedCSV: name, conditions } });
  await startOperator(made);
  await made.plane.apply([{ ...csv, status: { phase: "Succeeded" } }]);
}

/** It has no status until its operator is done with it. */
async function customResource(made: Made): Promise<void> {
  const { plan } = made.trial;
  const api = plan.apis.find(({ name }) => name === made.object.kind.toLowerCase());
  if (!api || api.install === "crd-only") return;
  await made.trial.after(`ready ${keyOfObject(installerOf(plan, api))}`);
  await startOperator(made);
  await report(made, { conditions: [isTrue("Ready")] });
}

/** By kind, in lower case. */
export const STAND_INS: Partial<Record<string, (made: Made) => Promise<void>>> = {
  deployment,
  job,
  subscription,
  widget: customResource,
  gadget: customResource,
};
