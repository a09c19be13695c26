/** A kubeconfig's `auth-provider: oidc`. The API server judges the ID token, so here only its expiry is read. */
import { mkdirSync, readFileSync, existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeJwt } from "jose";
import pLimit from "p-limit";
import { textAt, type Fields } from "@/lib/model/kube";
import { basicAuthorization } from "@/server/base/connections/dial";
import { fetcher } from "@/server/base/connections/fetcher";
import { digest } from "@/server/base/disk-store";
import type { Environment } from "@/server/base/environment";
import { stateFolder } from "@/server/base/state-folder";
import { contentAt, type Login } from "./entries";

const EARLY_MS = 10_000;

/** Contexts may share a user, and a refresh token may work only once. */
const inTurn = pLimit(1);
/** By the file that stands for the kubeconfig's refresh token. */
const renewed = new Map<string, { idToken?: string; refreshToken?: string }>();

function expiryOf(idToken = ""): number {
  try {
    return (decodeJwt(idToken).exp ?? 0) * 1000 - EARLY_MS;
  } catch {
    return 0;
  }
}

async function refresh(config: Fields, refreshToken: string, env: Environment): Promise<unknown> {
  const [issuer = "", id = "", secret = ""] = ["idp-issuer-url", "client-id", "client-secret"].map((field) =>
    textAt(config, field),
  );
  if (!URL.canParse(issuer)) throw new Error("The kubeconfig's oidc provider has no idp-issuer-url.");
  const fetch = fetcher(contentAt(config, "idp-certificate-authority"), env);
  const bodyOf = (response: Response): Promise<unknown> => response.json().catch(() => undefined);
  const discovery = await fetch(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`);
  const endpoint = textAt(await bodyOf(discovery), "token_endpoint");
  if (!endpoint) throw new Error(`${issuer} names no token endpoint (HTTP ${discovery.status}).`);
  const ask = (headers: object, client?: object) => {
    const body = new URLSearchParams({ grant_type: "refresh_token", refresh_token: refreshToken, ...client });
    return fetch(endpoint, { method: "POST", headers, body });
  };
  // Providers take the client's name in one of two ways, and kubectl tries them in this order.
  let response = await ask({ authorization: basicAuthorization(encodeURIComponent(id), encodeURIComponent(secret)) });
  if (!response.ok) response = await ask({}, { client_id: id, ...(secret && { client_secret: secret }) });
  const body = await bodyOf(response);
  if (textAt(body, "id_token")) return body;
  const cause = textAt(body, "error") ?? (response.ok ? "it sent none" : `HTTP ${response.status}`);
  throw new Error(`The ID token has expired, and ${issuer} did not renew it (${cause}). Log in again.`);
}

/** The kubeconfig is never written, so the only refresh token that still works must be kept elsewhere. */
function keepReplacement(file: string, refreshToken: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, refreshToken, { mode: 0o600 });
  } catch (error) {
    console.error(`The new refresh token cannot be kept in ${dirname(file)}: ${textAt(error, "code")}.`);
  }
}

export function oidcLogin(config: Fields, env: Environment): Promise<Login> {
  return inTurn(async () => {
    const original = textAt(config, "refresh-token") ?? "";
    const file = join(stateFolder(env), "refresh-tokens", digest(original));
    const known = renewed.get(file);
    let idToken = [textAt(config, "id-token"), known?.idToken].find((token) => expiryOf(token) > Date.now());
    if (!idToken) {
      if (!original) throw new Error("The kubeconfig has no valid ID token, and no refresh token. Log in again.");
      const used = existsSync(file) ? readFileSync(file, "utf8") : (known?.refreshToken ?? original);
      const answer = await refresh(config, used, env);
      const refreshToken = textAt(answer, "refresh_token") || used;
      idToken = textAt(answer, "id_token");
      renewed.set(file, { idToken, refreshToken });
      if (refreshToken !== used) keepReplacement(file, refreshToken);
      if (refreshToken !== used && used === original)
        console.error(
          "The OIDC provider replaced your refresh token. Wavegate does not write your kubeconfig, " +
            "so kubectl may need a new login. An exec plugin such as kubelogin avoids that.",
        );
    }
    return { authorization: `Bearer ${idToken}`, expiresAt: expiryOf(idToken) };
  });
}
