import type { KnownCluster } from "@/lib/model/config";
import { isFields, textAt, type KubeObject } from "@/lib/model/kube";

const COPY_OF_OBJECT = /last-applied|\/original$/;

function keysOnly(data: unknown): Record<string, string> {
  return Object.fromEntries(Object.keys(isFields(data) ? data : {}).map((key) => [key, ""]));
}

/** A Secret with its keys, and with no field that could hold a value. */
export function withoutValues({
  apiVersion,
  kind,
  metadata,
  type,
  data,
  stringData,
  immutable,
  sops,
}: KubeObject): KubeObject {
  const secret: KubeObject = { apiVersion, kind, metadata: { ...metadata } };
  if (metadata.annotations)
    secret.metadata.annotations = Object.fromEntries(
      Object.entries(metadata.annotations).filter(([key]) => !COPY_OF_OBJECT.test(key)),
    );
  if (typeof type === "string") secret.type = type;
  if (immutable === true) secret.immutable = true;
  if (data) secret.data = keysOnly(data);
  if (stringData) secret.stringData = keysOnly(stringData);
  // That SOPS encrypted it is all that is kept of its envelope.
  if (sops !== undefined) secret.sops = {};
  return secret;
}

function readableEntry(secret: KubeObject, key: string): string | undefined {
  try {
    const value = (textAt(secret, "stringData", key) ?? atob(textAt(secret, "data", key) ?? "")).trim();
    return value === "" || value.startsWith("ENC[") ? undefined : value;
  } catch {
    return undefined;
  }
}

/** The destination that an Argo CD cluster Secret registers. */
export function registeredCluster(secret: KubeObject): KnownCluster | undefined {
  if (secret.metadata.labels?.["argocd.argoproj.io/secret-type"] !== "cluster") return undefined;
  const server = readableEntry(secret, "server")?.replace(/\/\/[^/]*@/, "//");
  const name = readableEntry(secret, "name") ?? server;
  const { labels, annotations } = withoutValues(secret).metadata;
  return name === undefined
    ? undefined
    : { name, server, project: readableEntry(secret, "project"), labels, annotations };
}
