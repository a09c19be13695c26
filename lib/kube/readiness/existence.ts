import { parseKindKey, type KindKey } from "@/lib/model/ref";

/** By group: the kinds that are pure configuration. `*` stands for all. */
const CONFIGURATION: Record<string, string> = {
  "": "Namespace Secret ConfigMap ServiceAccount Service Endpoints LimitRange ResourceQuota PodTemplate PersistentVolume",
  "admissionregistration.k8s.io":
    "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding",
  "apiextensions.crossplane.io": "Composition CompositionRevision EnvironmentConfig ManagedResourceActivationPolicy",
  "argoproj.io":
    "AppProject AnalysisTemplate ClusterAnalysisTemplate WorkflowTemplate ClusterWorkflowTemplate CronWorkflow",
  autoscaling: "*",
  batch: "CronJob",
  "cilium.io": "CiliumNetworkPolicy CiliumClusterwideNetworkPolicy CiliumL2AnnouncementPolicy",
  "console.openshift.io": "*",
  "coordination.k8s.io": "*",
  "discovery.k8s.io": "*",
  "flowcontrol.apiserver.k8s.io": "*",
  "gateway.networking.k8s.io": "ReferenceGrant",
  "generators.external-secrets.io": "*",
  "k8s.cni.cncf.io": "*",
  "metallb.io": "IPAddressPool L2Advertisement BGPAdvertisement BGPPeer BFDProfile Community",
  "monitoring.coreos.com": "ServiceMonitor PodMonitor PrometheusRule Probe ScrapeConfig AlertmanagerConfig",
  "networking.istio.io": "*",
  "networking.k8s.io": "NetworkPolicy IngressClass",
  "node.k8s.io": "*",
  "notification.toolkit.fluxcd.io": "Alert Provider",
  "operators.coreos.com": "OperatorGroup",
  "pkg.crossplane.io": "DeploymentRuntimeConfig ControllerConfig ImageConfig",
  policy: "*",
  "rbac.authorization.k8s.io": "*",
  "resource.k8s.io": "DeviceClass ResourceClaimTemplate",
  "scheduling.k8s.io": "*",
  "security.istio.io": "*",
  "security.openshift.io": "SecurityContextConstraints",
  "snapshot.storage.k8s.io": "VolumeSnapshotClass",
  "storage.k8s.io": "StorageClass CSIDriver VolumeAttributesClass",
  "tekton.dev": "Task Pipeline StepAction",
  "telemetry.istio.io": "*",
  "traefik.containo.us": "*",
  "traefik.io": "*",
  "user.openshift.io": "*",
};

const KINDS_BY_GROUP = new Map(Object.entries(CONFIGURATION).map(([group, kinds]) => [group, kinds.split(" ")]));

/** Every Crossplane provider has these, in a group of its own. */
const PROVIDER_CONFIG = /^(Cluster)?ProviderConfig(Usage)?$/;

/** Whether an object of this kind does its job as soon as it exists. */
export function existenceSuffices(key: KindKey): boolean {
  const { group, kind } = parseKindKey(key);
  const kinds = KINDS_BY_GROUP.get(group);
  return kinds ? kinds[0] === "*" || kinds.includes(kind) : PROVIDER_CONFIG.test(kind);
}
