import type { ListenOptions } from "@/server/engine/options";
import { readAccessFile, type AccessFile } from "./access-file";
import { addressMatcher, isLoopback } from "@/server/base/addresses";
import { Token } from "./token";

export const DEFAULT_HOST = "127.0.0.1";

export interface SignOnProxy {
  isAt(address: string | undefined): boolean;
  /** In lower case. */
  userHeader: string;
  groupsHeader: string;
  /** Absent: everyone who has signed in sees everything. */
  groups?: AccessFile["groups"];
}

export interface Policy {
  /** The names that a request's Host may hold, besides localhost and IP addresses. Absent: any. */
  hosts?: readonly string[];
  token?: Token;
  wallboardToken?: Token;
  proxy?: SignOnProxy;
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
  if (addresses.length)
    return {
      isAt: addressMatcher(addresses),
      userHeader: (file?.proxy?.userHeader ?? "X-Forwarded-User").toLowerCase(),
      groupsHeader: (file?.proxy?.groupsHeader ?? "X-Forwarded-Groups").toLowerCase(),
      groups: file?.groups,
    };
  if (file) throw new Error(`${options.accessFile}: no proxy is trusted. Give proxy.addresses or --trusted-proxy.`);
  return undefined;
}

type Environment = Record<string, string | undefined>;

/** Throws when the server would be open to a network without anyone having chosen that. */
export async function loadPolicy(options: ListenOptions, env: Environment): Promise<Policy> {
  const { host = DEFAULT_HOST, publicHosts = [], accessFile, noAuth } = options;
  const token = tokenFrom(env, "WAVEGATE_TOKEN");
  const wallboardToken = tokenFrom(env, "WAVEGATE_WALLBOARD_TOKEN");
  const proxy = proxyFrom(options, accessFile ? await readAccessFile(accessFile) : undefined);

  if (noAuth && (token || proxy)) throw new Error("--no-auth cannot be used with WAVEGATE_TOKEN or a trusted proxy.");
  if (wallboardToken && !token && !proxy)
    throw new Error("WAVEGATE_WALLBOARD_TOKEN limits nothing unless WAVEGATE_TOKEN or --trusted-proxy is set too.");
  if (wallboardToken && token?.equals(wallboardToken))
    throw new Error("WAVEGATE_WALLBOARD_TOKEN must differ from WAVEGATE_TOKEN.");
  if (!isLoopback(host) && !token && !proxy && !noAuth)
    throw new Error(
      [
        `Refusing to listen on ${host}: anyone who can reach it would see the whole estate. Choose one:`,
        "  WAVEGATE_TOKEN=...     viewers sign in with this token",
        "  --trusted-proxy CIDR   a sign-on proxy at that address says who the viewer is",
        "  --no-auth              let everyone in",
      ].join("\n"),
    );

  const checksHost = isLoopback(host) || publicHosts.length > 0;
  const hosts = publicHosts.map((name) => name.toLowerCase().replace(/^https?:\/\/|(:\d+)?\/?$/g, ""));
  return { hosts: checksHost ? hosts : undefined, token, wallboardToken, proxy };
}
