import type { Actual } from "@/lib/model/health";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import type { Live } from "@/lib/model/live";
import { clusterOf, kindKey, type KindKey, type Ref } from "@/lib/model/ref";
import { assessApiService, assessCrd } from "./api";
import { assessClaim } from "./claim";
import { byConditions, assessAnyKind } from "./conditions";
import { isUnserved } from "./crd-lookup";
import * as crossplane from "./crossplane";
import { assessDeletion } from "./deletion";
import { existenceSuffices } from "./existence";
import { assessApplication, assessFluxObject } from "./gitops";
import { exists, judgeRef } from "./lookup";
import { assessCatalogSource } from "./olm/catalog";
import { assessClusterExtension } from "./olm/cluster-extension";
import { assessCsv } from "./olm/csv";
import { assessInstallPlan } from "./olm/install-plan";
import { assessSubscription } from "./olm/subscription";
import { assessPod } from "./pod";
import * as secrets from "./secret-makers";
import { assessAddress } from "./services";
import type { Assessor } from "./subject";
import { actually } from "./verdict";
import { assessWebhookConfiguration } from "./webhooks";
import { assessJob, assessRollout, assessServer, assessWorkload } from "./workloads";

const ASSESSORS = new Map<KindKey, Assessor>([
  [KIND.deployment, assessWorkload],
  [KIND.statefulSet, assessWorkload],
  [KIND.daemonSet, assessWorkload],
  [KIND.replicaSet, assessWorkload],
  ["argoproj.io/Rollout", assessRollout],
  [KIND.job, assessJob],
  [KIND.pod, assessPod],
  [KIND.claim, assessClaim],
  [KIND.service, assessAddress],
  ["networking.k8s.io/Ingress", assessAddress],
  [KIND.crd, assessCrd],
  [KIND.apiService, assessApiService],
  [KIND.validatingWebhook, assessWebhookConfiguration],
  [KIND.mutatingWebhook, assessWebhookConfiguration],
  [KIND.application, assessApplication],
  [KIND.subscription, assessSubscription],
  [KIND.csv, assessCsv],
  [KIND.installPlan, assessInstallPlan],
  [KIND.catalogSource, assessCatalogSource],
  [KIND.clusterExtension, assessClusterExtension],
  ["olm.operatorframework.io/ClusterCatalog", (subject) => byConditions(subject, "Serving")],
  [secrets.CERTIFICATE, secrets.assessCertificate],
  ["cert-manager.io/CertificateRequest", secrets.assessCertificate],
  ["cert-manager.io/Issuer", secrets.assessReady],
  ["cert-manager.io/ClusterIssuer", secrets.assessReady],
  [secrets.EXTERNAL_SECRET, secrets.assessExternalSecret],
  ["external-secrets.io/ClusterExternalSecret", secrets.assessReady],
  ["external-secrets.io/PushSecret", secrets.assessReady],
  ["external-secrets.io/SecretStore", secrets.assessReady],
  ["external-secrets.io/ClusterSecretStore", secrets.assessReady],
  [KIND.xrd, crossplane.assessXrd],
  ["apiextensions.crossplane.io/ManagedResourceDefinition", crossplane.assessResourceDefinition],
  ...["Provider", "Function", "Configuration"].flatMap((kind): [KindKey, Assessor][] => [
    [`pkg.crossplane.io/${kind}`, crossplane.assessPackage],
    [`pkg.crossplane.io/${kind}Revision`, crossplane.assessRevision],
  ]),
]);

const assessByKind: Assessor = (subject) => {
  const kind = kindKey(subject.ref);
  const assess = ASSESSORS.get(kind);
  if (assess) return assess(subject);
  if (existenceSuffices(kind)) return exists(subject);
  if (subject.ref.group.endsWith(".toolkit.fluxcd.io")) return assessFluxObject(subject);
  return crossplane.isCrossplaneResource(subject)
    ? crossplane.assessCrossplaneResource(subject)
    : assessAnyKind(subject);
};

function judge(ref: Ref, live: Live, assess: Assessor): Actual {
  const cluster = live.cluster(clusterOf(ref));
  const object = live.get(ref);
  if (object?.metadata.deletionTimestamp) return assessDeletion({ object, ref, cluster });
  const actual = judgeRef(ref, cluster, assess);
  if (actual.state !== "unknown" || object) return actual;
  if (!live.isConnected(cluster.id)) return actually(ref, "unknown", "is on a cluster that is not connected");
  if (!isUnserved(ref, cluster)) return actual;
  return actually(ref, "absent", "does not exist, and the cluster has no API for its kind");
}

/** Whether an object can do its job now, with the chain down to the cause if it cannot. */
export function actualOf(ref: Ref, live: Live): Actual {
  return judge(ref, live, assessByKind);
}

/** The same for an operator or a controller, which is down when it is scaled to zero. */
export function operatorActual(ref: Ref, live: Live): Actual {
  return judge(ref, live, SERVER_KINDS.includes(kindKey(ref)) ? assessServer : assessByKind);
}
