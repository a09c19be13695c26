import type { Actual } from "@/lib/model/health";
import { conditionOf, textAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { remedyFor } from "./failures/failures";
import { inspect } from "./commands";
import { byConditions, unmet } from "./conditions";
import { follow } from "./lookup";
import { failedAfter, PATIENCE, subjectOf, type Assessor, type Subject } from "./subject";
import { actually, because, explained, isDown, reported } from "./verdict";

export const CERTIFICATE = "cert-manager.io/Certificate";
export const EXTERNAL_SECRET = "external-secrets.io/ExternalSecret";
const CHALLENGE = "acme.cert-manager.io/Challenge";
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

/** Ready says only that the Secret is missing or old. Why is in the Issuing condition, or in an ACME challenge. */
function issuanceTrouble(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const issuing = conditionOf(object, "Issuing");
  if (issuing?.status === "False") return unmet(subject, issuing, "cannot be issued");
  const isOwn = (name: string) => name.startsWith(ref.name) && /^(-\d+){3}$/.test(name.slice(ref.name.length));
  const challenge = cluster
    .list(CHALLENGE, ref.namespace ?? "")
    .find((one) => isOwn(one.metadata.name) && textAt(one, "status", "state") !== "valid");
  const reason = textAt(challenge, "status", "reason");
  if (!challenge || !reason) return undefined;
  const pending = subjectOf(challenge, cluster);
  const remedy = remedyFor(reason, "status", { reporter: pending.ref }, inspect(pending.ref, "Mend what it names."));
  const clause = explained("does not pass", reported(pending.ref, reason));
  return actually(pending.ref, failedAfter(pending, undefined, PATIENCE.unpack), clause, { remedy });
}

export const assessCertificate: Assessor = (subject) => {
  const own = assessWithBackend(subject, "issuerRef", "Issuer");
  const trouble = isDown(own) && own.evidence.length === 1 ? issuanceTrouble(subject) : undefined;
  return trouble?.evidence[0]?.ref === subject.ref ? trouble : because(own, trouble);
};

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
