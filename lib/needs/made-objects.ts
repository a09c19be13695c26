import { entryById } from "../catalog/operators";
import { KIND } from "../model/kinds";
import { flagAt, itemsAt, textAt, valueAt, type KubeObject } from "../model/kube";
import type { KindKey } from "../model/ref";
import type { Resource } from "../model/unit";

export interface Made {
  kind: KindKey;
  name: string | undefined;
  /** Absent: the maker's own. */
  namespace?: string;
}

type Maker = (object: KubeObject, name: string) => Made[];

const secrets = (...names: (string | undefined)[]): Made[] => names.map((name) => ({ kind: KIND.secret, name }));
const services = (...names: string[]): Made[] => names.map((name) => ({ kind: KIND.service, name }));
const ownName: Maker = (_, name) => secrets(name);

/** What an operator makes out of a custom resource, under names that other manifests refer to. */
const MAKERS: Partial<Record<KindKey, Maker>> = {
  "external-secrets.io/ExternalSecret": (object, name) =>
    /^(Merge|None)$/.test(textAt(object, "spec", "target", "creationPolicy") ?? "")
      ? []
      : secrets(textAt(object, "spec", "target", "name") || name),
  "bitnami.com/SealedSecret": ownName,
  "onepassword.com/OnePasswordItem": ownName,
  "kafka.strimzi.io/KafkaUser": ownName,
  "cert-manager.io/Certificate": (object) => secrets(textAt(object, "spec", "secretName")),
  "secrets.hashicorp.com/VaultStaticSecret": (object) =>
    flagAt(object, "spec", "destination", "create") ? secrets(textAt(object, "spec", "destination", "name")) : [],
  "postgresql.cnpg.io/Cluster": (object, name) => [
    ...secrets(`${name}-ca`, valueAt(object, "spec", "bootstrap", "initdb", "secret") ? undefined : `${name}-app`),
    ...services(`${name}-rw`, `${name}-ro`),
  ],
  "rabbitmq.com/RabbitmqCluster": (_, name) => [...secrets(`${name}-default-user`), ...services(name)],
  "kafka.strimzi.io/Kafka": (_, name) => [
    ...secrets(`${name}-cluster-ca-cert`),
    ...services(`${name}-kafka-bootstrap`),
  ],
  "elasticsearch.k8s.elastic.co/Elasticsearch": (_, name) => [
    ...secrets(`${name}-es-elastic-user`),
    ...services(`${name}-es-http`),
  ],
  "objectbucket.io/ObjectBucketClaim": (_, name) => [...secrets(name), { kind: KIND.configMap, name }],
  "ocs.openshift.io/StorageCluster": (_, name) =>
    ["ceph-rbd", "cephfs"].map((type) => ({ kind: KIND.storageClass, name: `${name}-${type}`, namespace: "" })),
  "lvm.topolvm.io/LVMCluster": (object) =>
    itemsAt(object, "spec", "storage", "deviceClasses").map((device) => ({
      kind: KIND.storageClass,
      name: `lvms-${textAt(device, "name")}`,
      namespace: "",
    })),
};

export function madeBy({ kind, object, ref, inferred }: Resource): Made[] {
  if (inferred?.part === "operator")
    return (entryById(inferred.operator)?.storageClasses ?? []).map((name) => ({
      kind: KIND.storageClass,
      name,
      namespace: "",
    }));
  if (!object || !ref.group) return [];
  const made = MAKERS[kind]?.(object, ref.name) ?? [];
  const connection = textAt(object, "spec", "writeConnectionSecretToRef", "name");
  const namespace = textAt(object, "spec", "writeConnectionSecretToRef", "namespace");
  return connection ? [...made, { kind: KIND.secret, name: connection, namespace }] : made;
}
