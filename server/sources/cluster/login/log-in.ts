import { existsSync } from "node:fs";
import { fieldsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { authorizationIn, basicAuthorization } from "@/server/base/connections/dial";
import type { Environment } from "@/server/base/environment";
import { serverUrlOf, type KubeContext } from "../kubeconfig";
import { runPlugin } from "./exec-plugin";
import { contentAt, type Login } from "./entries";

const PLUGIN_FOR: Record<string, string> = { gcp: "gke-gcloud-auth-plugin", azure: "kubelogin" };

function writtenAuthorization(user: Fields): string | undefined {
  const [written, file, name, password] = ["token", "tokenFile", "username", "password"].map((field) =>
    textAt(user, field),
  );
  const token = (written && !existsSync(file ?? "") ? written : contentAt(user, "tokenFile") || written)?.trim();
  if (token) return `Bearer ${token}`;
  return name ? basicAuthorization(name, password ?? "") : undefined;
}

/** Takes the kubeconfig's ways to log in by kubectl's order. Like kubectl, it sends none of them over plain HTTP. */
export async function logIn(context: KubeContext, env: Environment, signal: AbortSignal): Promise<Login> {
  const { user, cluster, server } = context;
  const url = serverUrlOf(cluster);
  const inAddress = url && authorizationIn(url);
  if (server.startsWith("http:")) return { authorization: inAddress };
  const authorization = inAddress ?? writtenAuthorization(user);
  const cert = contentAt(user, "client-certificate");
  const written = { authorization, cert, key: cert && contentAt(user, "client-key") };
  if (cert && !written.key) throw new Error("The kubeconfig has a client certificate without its key.");
  if (user.exec && !authorization && !cert) return runPlugin(context, env, signal);

  const provider = textAt(user, "auth-provider", "name");
  if (!provider || authorization) return written;
  if (provider !== "oidc")
    throw new Error(`kubectl no longer has the auth-provider ${provider}. Use ${PLUGIN_FOR[provider] ?? "a plugin"}.`);
  const { oidcLogin } = await import("./oidc-provider");
  return { ...written, ...(await oidcLogin(fieldsAt(user, "auth-provider", "config") ?? {}, env)) };
}

/** Node writes a header as Latin-1, and the server reads UTF-8. */
const headerValue = (text: string) => Buffer.from(text).toString("latin1");

const headerName = (text: string) =>
  text.replace(/[^\w!#$&'*+.^`|~-]/gu, (character) => Buffer.from(character).toString("hex").replace(/../g, "%$&"));

export function impersonationHeaders(user: Fields): Record<string, string[]> {
  const one = (field: string) => [textAt(user, field) || []].flat();
  const extras = Object.keys(fieldsAt(user, "as-user-extra") ?? {});
  const headers = Object.entries({
    "Impersonate-User": one("as"),
    "Impersonate-Uid": one("as-uid"),
    "Impersonate-Group": textsAt(user, "as-groups"),
    ...Object.fromEntries(
      extras.map((key) => [`Impersonate-Extra-${headerName(key)}`, textsAt(user, "as-user-extra", key)]),
    ),
  });
  return Object.fromEntries(
    headers.flatMap(([name, values]) => (values.length ? [[name, values.map(headerValue)]] : [])),
  );
}
