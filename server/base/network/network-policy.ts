import { isIP } from "node:net";
import { matchesPattern } from "@/lib/model/selector";
import { parseGitUrl } from "./git-url";
import { Unavailable } from "@/server/base/source-errors";
import type { AddressClass } from "./address-class";

export interface NetworkPolicy {
  offline?: boolean;
  /** Hosts that may be called, with `*` as a wildcard and an optional port. */
  allowedHosts?: readonly string[];
  /** Without `allowedHosts`, these hosts may have private addresses. Each is a name, or a name and a port. */
  knownHosts?: ReadonlySet<string>;
  /** Without `allowedHosts`, the host of such a repository is known while that repository is read. See `repositoryKey`. */
  syncedRepositories?: () => ReadonlySet<string>;
  resolver: Resolver;
}

export interface Resolver {
  /** Gives no address if the name is not found. */
  addressesOf(name: string): Promise<readonly string[]>;
  classOf?: (address: string) => AddressClass;
}

export interface Endpoint {
  hostname: string;
  port: string;
}

/** The policy forbids the call, so an earlier copy may not stand in for it either. */
export class Refused extends Unavailable {}

export const nameOf = ({ hostname, port }: Endpoint) => `${hostname}:${port}`;

export function endpointOf({ hostname, port, protocol }: URL): Endpoint {
  return { hostname, port: port || (protocol === "https:" ? "443" : "80") };
}

/** Names a Git, chart or OCI repository with its port, since another port is another service. */
export function repositoryKey(url: string): string | undefined {
  const text = url.trim().replace(/^oci:\/\//, "https://");
  const parsed = parseGitUrl(/^[\w.-]+:\d+(\/|$)|^[^:]*$/.test(text) ? `https://${text}` : text);
  return parsed && `${parsed.port} ${parsed.identity}`;
}

/** The policy for reading one repository, which is served at `endpoint`. */
export function forRepository<T extends NetworkPolicy>(policy: T, url: string, endpoint: Endpoint): T {
  if (!policy.syncedRepositories?.().has(repositoryKey(url) ?? "")) return policy;
  return { ...policy, knownHosts: new Set(policy.knownHosts).add(nameOf(endpoint)) };
}

/** Throws Unavailable if the name alone rules the host out. */
export function checkHost(
  { offline, allowedHosts }: Pick<NetworkPolicy, "offline" | "allowedHosts">,
  { hostname, port }: Endpoint,
): void {
  if (offline) throw new Unavailable(`${hostname} is not called while offline.`);
  const fits = (pattern: string) =>
    matchesPattern(pattern.toLowerCase(), /:(\d+|\*)$/.test(pattern) ? `${hostname}:${port}` : hostname);
  if (allowedHosts && !allowedHosts.some(fits))
    throw new Refused(`${hostname} is not among the allowed hosts.`, `--allow-host ${hostname}`);
}

/** Whether the user or the cluster vouches for a host that has passed `checkHost`. */
export function isVouchedFor({ allowedHosts, knownHosts }: NetworkPolicy, endpoint: Endpoint): boolean {
  return allowedHosts !== undefined || [endpoint.hostname, nameOf(endpoint)].some((name) => knownHosts?.has(name));
}

export interface Route {
  /** The host that the manifest names. */
  named: Endpoint;
  /** What the user's Git or ssh settings make of that name. */
  hostname?: string;
  /** A proxy or jump host of the user's may look the name up. */
  isProxied?: boolean;
}

/**
 * The only addresses that a call may connect to. Throws Unavailable if there is none, unless a proxy may find a host
 * that is vouched for.
 */
export async function checkedAddresses(policy: NetworkPolicy, route: Route): Promise<readonly string[]> {
  const { named, hostname = named.hostname, isProxied } = route;
  checkHost(policy, named);
  const isVouched = isVouchedFor(policy, named) || isVouchedFor(policy, { ...named, hostname });
  // A URL reads 0x7f.1 and 2130706433 as the address that they spell.
  const canonical = URL.canParse(`http://${hostname}`) ? new URL(`http://${hostname}`).hostname : hostname;
  const bare = canonical.replace(/^\[|\]$/g, "");
  const addresses = isIP(bare) ? [bare] : await policy.resolver.addressesOf(bare);
  // A run that calls no host need not load the tables of addresses.
  const classOf = policy.resolver.classOf ?? (await import("./address-class")).classOf;
  const classes = addresses.map((address) => classOf(address));
  const refusal = (cause: string) =>
    new Refused(
      `${named.hostname} ${cause}, so it is called only with --allow-host.`,
      `--allow-host ${named.hostname}, and the same for each other host that is needed`,
    );
  if (classes.includes("metadata")) throw new Refused(`${named.hostname} is a metadata service, and is never called.`);
  if (!isVouched && classes.includes("private")) throw refusal("has a private address");
  if (addresses.length > 0 || (isProxied && isVouched)) return addresses;
  if (isProxied) throw refusal("has no address that can be checked from here");
  throw new Unavailable(`${named.hostname} could not be reached: its name was not found.`);
}
