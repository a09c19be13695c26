/** Wavegate as a client of an OpenID Connect provider: the code flow with PKCE, and both kinds of logout. */
import { resolve } from "node:path";
import { createRemoteJWKSet, customFetch, jwtVerify } from "jose";
import * as client from "openid-client";
import { fieldsAt, textAt, valueAt, type Fields } from "@/lib/model/kube";
import { basicAuthorization } from "@/server/base/connections/dial";
import { fetcher } from "@/server/base/connections/fetcher";
import { digest } from "@/server/base/disk-store";
import type { Environment } from "@/server/base/environment";
import { readUserFile } from "@/server/sources/config/read-user-file";
import type { OidcSettings } from "./access-file";
import { CALLBACK_PATH } from "./paths";
import type { Session } from "./sessions";

/** What the browser keeps while it is at the provider. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

export type OidcProvider = Awaited<ReturnType<typeof openProvider>>;

const HOUR_MS = 3_600_000;
const LOGOUT_EVENT = "http://schemas.openid.net/event/backchannel-logout";
const SCOPES = ["profile", "email"];

/** A claim's name may hold dots itself, as at Auth0, or be a path, as at Keycloak. */
function groupsIn(claims: Fields, claim: string): string[] | undefined {
  // Where accounts choose their own address, anyone could claim a colleague's.
  if (claim === "email" && String(claims.email_verified) !== "true") return undefined;
  const value = claims[claim] ?? valueAt(claims, ...claim.split("."));
  return value == null ? undefined : [value].flat().filter((group) => typeof group === "string");
}

function authenticationWith(id: string, secret: string | undefined): client.ClientAuth {
  if (!secret) return client.None();
  return (server, metadata, body, headers) => {
    if (server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") === false)
      return client.ClientSecretPost(secret)(server, metadata, body, headers);
    // The library's own also escapes "-", "_" and ".", which some providers do not undo.
    headers.set("authorization", basicAuthorization(encodeURIComponent(id), encodeURIComponent(secret)));
  };
}

/** The provider is first asked when someone signs in, so Wavegate starts while it is down. */
export async function openProvider(settings: OidcSettings, folder: string, env: Environment) {
  const { issuer, internalIssuer = issuer, clientId, caFile, groupsClaim = "groups", sessionHours = 8 } = settings;
  const ca = caFile && (await readUserFile(resolve(folder, caFile)));
  if (caFile && !ca?.includes("BEGIN CERTIFICATE")) throw new Error(`oidc.caFile: ${caFile} holds no certificate.`);
  const home = new URL(settings.url);
  const callback = new URL(CALLBACK_PATH, home).href;
  const send = fetcher(ca, env);
  const [outside = "", inside = ""] = [issuer, internalIssuer].map((url) => new URL(url).href.replace(/\/?$/, "/"));
  const moved = (url: string, from: string, to: string) => (url.startsWith(from) ? to + url.slice(from.length) : url);
  const fetch = (url: string, init: object) => send(moved(url, outside, inside), init);
  const forBrowser = ({ href }: URL) => moved(href, inside, outside);

  async function discover() {
    const isPlain = [outside, inside].some((url) => url.startsWith("http:"));
    const authentication = authenticationWith(clientId, env.WAVEGATE_OIDC_CLIENT_SECRET?.trim());
    const config = await client.discovery(new URL(issuer), clientId, undefined, authentication, {
      [client.customFetch]: fetch,
      execute: [client.enableNonRepudiationChecks, ...(isPlain ? [client.allowInsecureRequests] : [])],
    });
    const server = config.serverMetadata();
    const keys = createRemoteJWKSet(new URL(server.jwks_uri ?? issuer), { [customFetch]: fetch });
    return { config, server, keys };
  }
  let discovering: ReturnType<typeof discover> | undefined;
  const discovered = () =>
    (discovering ??= discover().catch((error: unknown) => {
      discovering = undefined;
      throw error;
    }));

  return {
    /** Where viewers reach Wavegate. */
    home,
    name: settings.name ?? new URL(issuer).host,

    /** Sessions end when the provider, the client or the meaning of a group changes. */
    keyOf: (cookie: string) => digest(issuer, clientId, home.origin, groupsClaim, cookie),

    async begin(): Promise<{ url: string; attempt: Attempt }> {
      const { config, server } = await discovered();
      const [state, nonce, verifier] = [client.randomState(), client.randomNonce(), client.randomPKCECodeVerifier()];
      const scopes = settings.scopes ?? [...SCOPES, ...(server.scopes_supported?.includes("groups") ? ["groups"] : [])];
      const url = client.buildAuthorizationUrl(config, {
        ...{ state, nonce, redirect_uri: callback, scope: [...new Set(["openid", ...scopes])].join(" ") },
        code_challenge: await client.calculatePKCECodeChallenge(verifier),
        code_challenge_method: "S256",
      });
      return { url: forBrowser(url), attempt: { state, nonce, verifier } };
    },

    /** `query` is the one that the provider sent the browser back with. */
    async finish(query: string, { state, nonce, verifier }: Attempt): Promise<Session> {
      const { config, server } = await discovered();
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await client.authorizationCodeGrant(config, new URL(callback + query), checks);
      const signed = tokens.claims();
      if (!signed) throw new Error("The provider sent no ID token.");
      const asksFurther = !groupsIn(signed, groupsClaim) && server.userinfo_endpoint;
      const claims = {
        ...(asksFurther && (await client.fetchUserInfo(config, tokens.access_token, signed.sub))),
        ...signed,
      };
      const name = ["email", "preferred_username", "name"].map((claim) => textAt(claims, claim)).find(Boolean);
      const groups = groupsIn(claims, groupsClaim) ?? [];
      return {
        expiresAt: Date.now() + sessionHours * HOUR_MS,
        person: { subject: signed.sub, name: name ?? signed.sub, groups, sid: textAt(signed, "sid") },
        idToken: tokens.id_token,
      };
    },

    /** Where a viewer can end their session at the provider too, if it has such a place. */
    async signOutUrl(idToken: string | undefined): Promise<string | undefined> {
      const { config, server } = await discovered();
      if (!server.end_session_endpoint) return undefined;
      return forBrowser(client.buildEndSessionUrl(config, idToken ? { id_token_hint: idToken } : {}));
    },

    /** Checks a back-channel logout token, and gives the test for the sessions that it ends. */
    async endedBy(logoutToken: string): Promise<(session: Session) => boolean> {
      const { server, keys } = await discovered();
      const checks = { issuer: server.issuer, audience: clientId, maxTokenAge: "5m", clockTolerance: 30 };
      const { payload } = await jwtVerify(logoutToken, keys, checks);
      const { sub, sid, nonce } = payload;
      if (!fieldsAt(payload, "events", LOGOUT_EVENT) || nonce !== undefined || !(sub ?? sid))
        throw new Error("It is not a logout token.");
      return ({ person }) => Boolean(person && (sid && person.sid ? person.sid === sid : person.subject === sub));
    },
  };
}
