import type { Actual } from "@/lib/model/health";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import type { Live } from "@/lib/model/live";
import { clusterOf, kindKey, type KindKey, type Ref } from "@/lib/model/ref";
import { readApiService, readCrd } from "./api";
import { readClaim } from "./claim";
import { byConditions, readAnyKind } from "./conditions";
import { isUnserved } from "./crd-lookup";
import * as crossplane from "./crossplane";
import { existenceSuffices } from "./existence";
import { readApplication, readFluxObject } from "./gitops";
import { exists, judgeRef } from "./lookup";
import { readCatalogSource } from "./olm/catalog";
import { readClusterExtension } from "./olm/cluster-extension";
import { readCsv } from "./olm/csv";
import { readInstallPlan } from "./olm/install-plan";
import { readSubscription } from "./olm/subscription";
import { readPod } from "./pod";
import * as secrets from "./secret-makers";
import { readAddress } from "./services";
import type { Reader } from "./subject";
import { verdict } from "./verdict";
import { readWebhookConfiguration } from "./webhooks";
import { readJob, readServer, readWorkload } from "./workloads";

const READERS = new Map<KindKey, Reader>([
  [KIND.deployment, readWorkload],
  [KIND.statefulSet, readWorkload],
  [KIND.daemonSet, readWorkload],
  [KIND.replicaSet, readWorkload],
  [KIND.job, readJob],
  [KIND.pod, readPod],
  [KIND.claim, readClaim],
  [KIND.service, readAddress],
  ["networking.k8s.io/Ingress", readAddress],
  [KIND.crd, readCrd],
  [KIND.apiService, readApiService],
  [KIND.validatingWebhook, readWebhookConfiguration],
  [KIND.mutatingWebhook, readWebhookConfiguration],
  [KIND.application, readApplication],
  [KIND.subscription, readSubscription],
  [KIND.csv, readCsv],
  [KIND.installPlan, readInstallPlan],
  [KIND.catalogSource, readCatalogSource],
  [KIND.clusterExtension, readClusterExtension],
  ["olm.operatorframework.io/ClusterCatalog", (subject) => byConditions(subject, "Serving")],
  [secrets.CERTIFICATE, secrets.readCertificate],
  ["cert-manager.io/CertificateRequest", secrets.readCertificate],
  ["cert-manager.io/Issuer", secrets.readReady],
  ["cert-manager.io/ClusterIssuer", secrets.readReady],
  [secrets.EXTERNAL_SECRET, secrets.readExternalSecret],
  ["external-secrets.io/ClusterExternalSecret", secrets.readReady],
  ["external-secrets.io/PushSecret", secrets.readReady],
  ["external-secrets.io/SecretStore", secrets.readReady],
  ["external-secrets.io/ClusterSecretStore", secrets.readReady],
  [KIND.xrd, crossplane.readXrd],
  ["apiextensions.crossplane.io/ManagedResourceDefinition", crossplane.readResourceDefinition],
  ...["Provider", "Function", "Configuration"].flatMap((kind): [KindKey, Reader][] => [
    [`pkg.crossplane.io/${kind}`, crossplane.readPackage],
    [`pkg.crossplane.io/${kind}Revision`, crossplane.readRevision],
  ]),
]);

const readByKind: Reader = (subject) => {
  const kind = kindKey(subject.ref);
  const read = READERS.get(kind);
  if (read) return read(subject);
  if (existenceSuffices(kind)) return exists(subject);
  if (subject.ref.group.endsWith(".toolkit.fluxcd.io")) return readFluxObject(subject);
  return crossplane.isCrossplaneResource(subject) ? crossplane.readCrossplaneResource(subject) : readAnyKind(subject);
};

function judge(ref: Ref, live: Live, read: Reader): Actual {
  const cluster = live.cluster(clusterOf(ref));
  const actual = judgeRef(ref, cluster, read);
  if (actual.state !== "unknown" || live.get(ref)) return actual;
  if (!live.isConnected(cluster.id)) return verdict(ref, "unknown", "is on a cluster that is not connected");
  if (!isUnserved(ref, cluster)) return actual;
  return verdict(ref, "absent", "does not exist, and the cluster has no API for its kind");
}

/** Whether an object can do its job now, with the chain down to the cause if it cannot. */
export function actualOf(ref: Ref, live: Live): Actual {
  return judge(ref, live, readByKind);
}

/** The same for an operator or a controller, which is down when it is scaled to zero. */
export function operatorActual(ref: Ref, live: Live): Actual {
  return judge(ref, live, SERVER_KINDS.includes(kindKey(ref)) ? readServer : readByKind);
}
