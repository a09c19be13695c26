/** Keys of the kinds that Wavegate treats specially. */
export const KIND = {
  apiService: "apiregistration.k8s.io/APIService",
  application: "argoproj.io/Application",
  applicationSet: "argoproj.io/ApplicationSet",
  argoCd: "argoproj.io/ArgoCD",
  catalogSource: "operators.coreos.com/CatalogSource",
  claim: "PersistentVolumeClaim",
  clusterExtension: "olm.operatorframework.io/ClusterExtension",
  clusterRole: "rbac.authorization.k8s.io/ClusterRole",
  clusterRoleBinding: "rbac.authorization.k8s.io/ClusterRoleBinding",
  configMap: "ConfigMap",
  crd: "apiextensions.k8s.io/CustomResourceDefinition",
  cronJob: "batch/CronJob",
  csv: "operators.coreos.com/ClusterServiceVersion",
  daemonSet: "apps/DaemonSet",
  deployment: "apps/Deployment",
  endpointSlice: "discovery.k8s.io/EndpointSlice",
  event: "Event",
  helmRelease: "helm.toolkit.fluxcd.io/HelmRelease",
  installPlan: "operators.coreos.com/InstallPlan",
  job: "batch/Job",
  kustomization: "kustomize.toolkit.fluxcd.io/Kustomization",
  mutatingWebhook: "admissionregistration.k8s.io/MutatingWebhookConfiguration",
  namespace: "Namespace",
  operatorGroup: "operators.coreos.com/OperatorGroup",
  pod: "Pod",
  replicaSet: "apps/ReplicaSet",
  role: "rbac.authorization.k8s.io/Role",
  roleBinding: "rbac.authorization.k8s.io/RoleBinding",
  secret: "Secret",
  service: "Service",
  serviceAccount: "ServiceAccount",
  statefulSet: "apps/StatefulSet",
  storageClass: "storage.k8s.io/StorageClass",
  subscription: "operators.coreos.com/Subscription",
  validatingWebhook: "admissionregistration.k8s.io/ValidatingWebhookConfiguration",
  xrd: "apiextensions.crossplane.io/CompositeResourceDefinition",
} as const;

/** Workloads that run until they are deleted, and so can be operators. */
export const SERVER_KINDS: readonly string[] = [KIND.deployment, KIND.statefulSet, KIND.daemonSet];

export const WEBHOOK_KINDS: readonly string[] = [KIND.validatingWebhook, KIND.mutatingWebhook];
