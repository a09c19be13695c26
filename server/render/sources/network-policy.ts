import { lookup } from "node:dns/promises";
import { once } from "@/lib/model/collections";
import { matchesPattern } from "@/lib/model/selector";
import { addressMatcher } from "@/server/access/addresses";
import { Unavailable } from "../contents";
import type { RenderOptions } from "../options";

export type NetworkPolicy = Pick<RenderOptions, "offline" | "allowedHosts">;

/** Where clouds hand out a machine's credentials. */
const metadataMatcher = once(() =>
  addressMatcher(["169.254.0.0/16", "100.100.100.200", "168.63.129.16", "fe80::/10", "fd00:ec2::/32", "fd20:ce::254"]),
);

/** Throws Unavailable if a name leads to a metadata service, however it is spelled. */
export async function checkAddresses(hostname: string, isRefused = metadataMatcher()): Promise<void> {
  const canonical = URL.canParse(`http://${hostname}`) ? new URL(`http://${hostname}`).hostname : hostname;
  // Behind a proxy, or as an alias of ssh, a good name need not resolve here.
  const found = await lookup(canonical.replace(/^\[|\]$/g, ""), { all: true }).catch(() => []);
  if (found.some(({ address }) => isRefused(address)))
    throw new Unavailable(`${hostname} is a metadata service, and is never called.`);
}

/** Throws Unavailable unless the host may be called. */
export function checkHost({ offline, allowedHosts }: NetworkPolicy, hostname: string, port: string): void {
  if (offline) throw new Unavailable(`${hostname} is not called while offline.`);
  const fits = (pattern: string) =>
    matchesPattern(pattern.toLowerCase(), /:(\d+|\*)$/.test(pattern) ? `${hostname}:${port}` : hostname);
  if (allowedHosts && !allowedHosts.some(fits))
    throw new Unavailable(`${hostname} is not among the allowed hosts.`, `--allow-host ${hostname}`);
}
