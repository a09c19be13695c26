import type { Actual } from "@/lib/model/health";
import { textAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { byConditions } from "./conditions";
import { follow } from "./lookup";
import { subjectOf, type Assessor, type Subject } from "./subject";
import { because, isDown } from "./verdict";

export const CERTIFICATE = "cert-manager.io/Certificate";
export const EXTERNAL_SECRET = "external-secrets.io/ExternalSecret";
const SEALED_SECRET = "bitnami.com/SealedSecret";

export const assessReady: Assessor = (subject) => byConditions(subject, "Ready");

/** An object is ready by its own condition. If it is not, the issuer or store that `field` names may be why. */
function assessWithBackend(subject: Subject, field: string, defaultKind: string): Actual {
  const { object, ref, cluster } = subject;
  const own = assessReady(subject);
  const name = textAt(object, "spec", field, "name");
  if (!isDown(own) || !name) return own;
  const kind = textAt(object, "spec", field, "kind") || defaultKind;
  const group = textAt(object, "spec", field, "group") || ref.group;
  const namespace = kind.includes("Cluster") ? undefined : ref.namespace;
  return because(own, follow(cluster, `${group}/${kind}`, namespace, name, assessReady));
}

export const assessCertificate: Assessor = (subject) => assessWithBackend(subject, "issuerRef", "Issuer");
export const assessExternalSecret: Assessor = (subject) => assessWithBackend(subject, "secretStoreRef", "SecretStore");
const assessSealedSecret: Assessor = (subject) => byConditions(subject, "Synced");

const MAKERS: [kind: string, secretName: string[], assess: Assessor][] = [
  [CERTIFICATE, ["spec", "secretName"], assessCertificate],
  [EXTERNAL_SECRET, ["spec", "target", "name"], assessExternalSecret],
  [SEALED_SECRET, ["metadata", "name"], assessSealedSecret],
];

/** The state of whatever should write a Secret. */
export function makerOfSecret(cluster: ClusterReader, namespace: string, name: string): Actual | undefined {
  for (const [kind, path, assess] of MAKERS) {
    const maker = cluster
      .list(kind, namespace)
      .find((object) => (textAt(object, ...path) ?? object.metadata.name) === name);
    if (maker) return assess(subjectOf(maker, cluster));
  }
  return undefined;
}
