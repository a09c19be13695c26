import { matchesPattern } from "@/lib/model/selector";
import { entriesServing } from "./operators";

const KUBERNETES_GROUPS = new Set([
  "",
  "apps",
  "autoscaling",
  "batch",
  "extensions",
  "policy",
  ..."admissionregistration apiextensions apiregistration authentication authorization certificates coordination discovery events flowcontrol.apiserver internal.apiserver networking node rbac.authorization resource scheduling storage storagemigration"
    .split(" ")
    .map((name) => `${name}.k8s.io`),
]);

/** APIs that a distribution, a cloud or the GitOps controller brings before any sync. */
const PLATFORM_GROUPS = [
  "*.fluxcd.io",
  "fluxcd.controlplane.io",
  "operators.coreos.com",
  "packages.operators.coreos.com",
  "olm.operatorframework.io",
  "*.openshift.io",
  "*.gke.io",
  "cloud.google.com",
  "monitoring.googleapis.com",
  "eks.amazonaws.com",
  "*.k8s.amazonaws.com",
  "vpcresources.k8s.aws",
  "networking.k8s.aws",
  "azmonitoring.coreos.com",
  "helm.cattle.io",
  "k3s.cattle.io",
];

const OPENSHIFT_GROUPS = [
  "monitoring.coreos.com",
  "snapshot.storage.k8s.io",
  "k8s.cni.cncf.io",
  "k8s.ovn.org",
  "metal3.io",
];

const OPENSHIFT_CORE =
  /(^|\.)(apps|authorization|autoscaling|build|cloudcredential|config|console|helm|image|machine|machineconfiguration|monitoring|network|oauth|operator|performance|project|quota|route|security|template|tuned|user)\.openshift\.io$/;

const ARGO_CD_KINDS = ["Application", "ApplicationSet", "AppProject"];

const PLATFORM_NAMESPACES =
  /^(default|kube-.*|openshift|openshift-(config|operators|marketplace|monitoring|ingress|ingress-operator|machine-api|console|gitops)|olm|operators|flux-system)$/;

export function isKubernetesGroup(group: string): boolean {
  return KUBERNETES_GROUPS.has(group);
}

export function isPlatformKind(group: string, kind: string, openShift: boolean): boolean {
  if (group === "argoproj.io") return ARGO_CD_KINDS.includes(kind) || (openShift && kind === "ArgoCD");
  if (openShift && OPENSHIFT_GROUPS.includes(group)) return true;
  // Optional OpenShift operators share the platform's domain.
  if (group.endsWith(".openshift.io") && entriesServing(group, kind).length > 0) return false;
  return PLATFORM_GROUPS.some((pattern) => matchesPattern(pattern, group));
}

/** A group in OpenShift's domain that a new cluster lacks, so that some package brings it. */
export function isOpenShiftAddOn(group: string): boolean {
  return group.endsWith(".openshift.io") && !OPENSHIFT_CORE.test(group);
}

export function isPlatformNamespace(name: string): boolean {
  return PLATFORM_NAMESPACES.test(name);
}
