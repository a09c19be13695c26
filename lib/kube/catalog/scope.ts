import { parseKindKey, type KindKey } from "@/lib/model/ref";

const CLUSTER_SCOPED_KINDS = new Set(
  `Namespace Node PersistentVolume CustomResourceDefinition APIService MutatingWebhookConfiguration
  ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy
  MutatingAdmissionPolicyBinding CSIDriver CSINode VolumeAttachment FlowSchema PriorityLevelConfiguration
  CertificateSigningRequest PodSecurityPolicy SecurityContextConstraints CompositeResourceDefinition Composition
  EnvironmentConfig DeploymentRuntimeConfig ControllerConfig ConstraintTemplate CiliumClusterwideNetworkPolicy
  CiliumLoadBalancerIPPool CiliumL2AnnouncementPolicy ResourceGraphDefinition Promise`.split(/\s+/),
);

const CLUSTER_SCOPED_GROUPS = [
  "pkg.crossplane.io",
  "constraints.gatekeeper.sh",
  "karpenter.sh",
  "config.openshift.io",
  "console.openshift.io",
];

/** Kinds whose names suggest the cluster scope, but which live in a namespace. */
const NAMESPACED_KINDS = new Set([
  "ClusterServiceVersion",
  "ClusterResourceSet",
  "ClusterClass",
  "ClusterLogForwarder",
  "ClusterLogging",
  "SecretProviderClass",
]);

/** The scope of a kind whose CRD is not at hand. An unfamiliar kind is taken to be namespaced. */
export function isClusterScoped(key: KindKey): boolean {
  const { group, kind } = parseKindKey(key);
  if (CLUSTER_SCOPED_KINDS.has(kind) || CLUSTER_SCOPED_GROUPS.includes(group)) return true;
  if (/(?<!\.m)\.(crossplane|upbound)\.io$/.test(group)) return true;
  return /^Cluster[A-Z]|Class$/.test(kind) && !NAMESPACED_KINDS.has(kind);
}
