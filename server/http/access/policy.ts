import { dirname } from "node:path";
import type { Grant } from "@/lib/view/scope";
import { addressMatcher, isLoopback } from "@/server/base/addresses";
import type { Environment } from "@/server/base/environment";
import type { ListenOptions } from "@/server/engine/options";
import type { AccessFile } from "./access-file";
import type { OidcProvider } from "./oidc";
import { Token } from "./token";

export const DEFAULT_HOST = "127.0.0.1";

export const SECRET_VARIABLES = ["WAVEGATE_TOKEN", "WAVEGATE_WALLBOARD_TOKEN", "WAVEGATE_OIDC_CLIENT_SECRET"];

export interface SignOnProxy {
  isAt(address: string | undefined): boolean;
  /** In lower case. */
  userHeader: string;
  groupsHeader: string;
  signOutUrl?: string;
}

export interface Policy extends Pick<AccessFile, "groups" | "everyone"> {
  /** The names that a request's Host may hold, besides localhost and IP addresses. Absent: any. */
  hosts?: readonly string[];
  token?: Token;
  wallboardToken?: Token;
  wallboard: Grant | "all";
  proxy?: SignOnProxy;
  oidc?: OidcProvider;
}

function tokenFrom(env: Environment, variable: string): Token | undefined {
  const secret = env[variable]?.trim();
  if (secret === undefined) return undefined;
  if (secret.length < 16)
    throw new Error(`${variable} must have at least 16 characters. Make one with: openssl rand -hex 24`);
  return new Token(secret);
}

function proxyFrom(options: ListenOptions, file: AccessFile | undefined): SignOnProxy | undefined {
  const addresses = [...(options.trustedProxies ?? []), ...(file?.proxy?.addresses ?? [])];
  const everywhere = addresses.find((range) => /\/0+$/.test(range));
  if (everywhere)
    throw new Error(`Trusting ${everywhere} would let anyone claim to be anyone. Give the proxy's own addresses.`);
  if (!addresses.length) return undefined;
  return {
    isAt: addressMatcher(addresses),
    userHeader: (file?.proxy?.userHeader ?? "X-Forwarded-User").toLowerCase(),
    groupsHeader: (file?.proxy?.groupsHeader ?? "X-Forwarded-Groups").toLowerCase(),
    signOutUrl: file?.proxy?.signOutUrl,
  };
}

/** Throws when the server would be open to a network without anyone having chosen that. */
export async function policyFrom(options: ListenOptions, env: Environment, file?: AccessFile): Promise<Policy> {
  const { host = DEFAULT_HOST, publicHosts = [], accessFile, noAuth } = options;
  const token = tokenFrom(env, "WAVEGATE_TOKEN");
  const wallboardToken = tokenFrom(env, "WAVEGATE_WALLBOARD_TOKEN");
  const proxy = proxyFrom(options, file);
  const oidc = file?.oidc && (await (await import("./oidc")).openProvider(file.oidc, dirname(accessFile ?? ""), env));
  const signsIn = Boolean(token ?? proxy ?? oidc);
  const grants = file?.groups ?? file?.everyone;

  if (file && !proxy && !oidc && (grants ?? !token))
    throw new Error(
      `${accessFile}: it has no \`oidc\`, and no proxy is trusted. Give proxy.addresses or --trusted-proxy.`,
    );
  // At Google, GitHub or GitLab, anyone in the world has an account.
  if (oidc && !grants)
    throw new Error(`${accessFile}: say who may look, with \`groups\`, or with \`everyone\` for all who can sign in.`);
  if (noAuth && signsIn) throw new Error("--no-auth cannot be used with WAVEGATE_TOKEN, OIDC or a trusted proxy.");
  if (wallboardToken && !signsIn)
    throw new Error("WAVEGATE_WALLBOARD_TOKEN limits nothing unless WAVEGATE_TOKEN, OIDC or a proxy is set too.");
  if (wallboardToken && token?.equals(wallboardToken))
    throw new Error("WAVEGATE_WALLBOARD_TOKEN must differ from WAVEGATE_TOKEN.");
  if (!isLoopback(host) && !signsIn && !noAuth)
    throw new Error(
      [
        `Refusing to listen on ${host}: anyone who can reach it would see the whole estate. Choose one:`,
        "  WAVEGATE_TOKEN=...     viewers sign in with this token",
        "  --access FILE          viewers sign in at the OIDC provider that the file names",
        "  --trusted-proxy CIDR   a sign-on proxy at that address says who the viewer is",
        "  --no-auth              let everyone in",
      ].join("\n"),
    );

  const checksHost = isLoopback(host) || publicHosts.length > 0;
  const names = oidc ? [...publicHosts, oidc.home.host] : publicHosts;
  const hosts = names.map((name) => name.toLowerCase().replace(/^https?:\/\/|(:\d+)?\/?$/g, ""));
  return {
    ...{ token, wallboardToken, proxy, oidc },
    hosts: checksHost ? hosts : undefined,
    groups: file?.groups,
    everyone: grants ? file?.everyone : "all",
    wallboard: file?.wallboard ?? "all",
  };
}
