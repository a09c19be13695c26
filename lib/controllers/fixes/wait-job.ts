import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import type { Resource } from "@/lib/model/unit";
import { addFileBeside } from "@/lib/kube/editing/files";
import { yamlLike } from "@/lib/kube/editing/text/yaml-file";
import type { Candidate } from "./candidate";

const IMAGE = "registry.k8s.io/kubectl:v1.34.0";
const RBAC = "rbac.authorization.k8s.io";
/** The limit for a label's name, and so for a Job's. */
const LONGEST_NAME = 63;

const shortened = (name: string) => name.slice(0, LONGEST_NAME).replace(/[^a-z0-9]+$/i, "");

function waiter(name: string, namespace: string, ...args: string[]) {
  return {
    name,
    image: IMAGE,
    command: ["kubectl", "wait", ...args, `--namespace=${namespace}`, "--timeout=15m"],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  };
}

export interface WaitJobAnnotations {
  /** Puts the Job and its RBAC in the Subscription's own wave, so that no other resource has to move. */
  inWave?: Record<string, string>;
  /** Makes the controller replace the Job, whose spec cannot be changed. */
  rerun: Record<string, string>;
}

function waitObjects({ ref, object }: Resource, name: string, { inWave, rerun }: WaitJobAnnotations): object[] {
  const { namespace = "" } = ref;
  const metadata = { name, namespace, annotations: inWave };
  const label = `operators.coreos.com/${shortened(`${textAt(object, "spec", "name") ?? ref.name}.${namespace}`)}`;
  const installed = [`subscriptions.operators.coreos.com/${ref.name}`, "--for=jsonpath={.status.installedCSV}"];
  const succeeded = [
    "clusterserviceversions.operators.coreos.com",
    `--selector=${label}`,
    "--for=jsonpath={.status.phase}=Succeeded",
  ];
  const pod = {
    serviceAccountName: name,
    restartPolicy: "Never",
    initContainers: [waiter("installed", namespace, ...installed)],
    containers: [waiter("succeeded", namespace, ...succeeded)],
  };
  const rule = {
    apiGroups: [ref.group],
    resources: ["subscriptions", "clusterserviceversions"],
    verbs: ["get", "list", "watch"],
  };
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    { apiVersion: `${RBAC}/v1`, kind: "Role", metadata, rules: [rule] },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "RoleBinding",
      metadata,
      roleRef: { apiGroup: RBAC, kind: "Role", name },
      subjects: [{ kind: "ServiceAccount", name, namespace }],
    },
    {
      apiVersion: "batch/v1",
      kind: "Job",
      metadata: { ...metadata, annotations: { ...rerun, ...inWave } },
      spec: { backoffLimit: 10, template: { spec: pod } },
    },
  ];
}

/** No health check can see past a Subscription, so a Job waits for its operator instead. */
export function waitJobCandidates(weakLink: Resource, annotations: WaitJobAnnotations): Candidate[] {
  if (weakLink.kind !== KIND.subscription) return [];
  const name = shortened(`wait-for-${weakLink.ref.name}`);
  const objects = waitObjects(weakLink, name, annotations);
  return [
    {
      kind: "wait-job",
      title: say`Add a Job, with its RBAC, that waits until the operator behind ${weakLink.ref} has started.`,
      caution: say`The Job pulls ${IMAGE}. Change that if your cluster needs a mirror or another version.`,
      snippet: objects.map((object) => yamlLike("", object)).join("---\n"),
      edit: (tree) => addFileBeside(tree, weakLink, name, objects),
    },
  ];
}
