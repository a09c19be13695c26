import { matchesPattern } from "@/lib/model/selector";
import { Unavailable } from "../contents";
import type { RenderOptions } from "../options";

export type NetworkPolicy = Pick<RenderOptions, "offline" | "allowedHosts">;

/** Where clouds hand out a machine's credentials. */
const METADATA_SERVICE = /^(169\.254\.\d+\.\d+|\[(fe80:|fd00:ec2:|::ffff:a9fe:).*|metadata\.google\.internal\.?)$/;

/** Throws Unavailable unless the host may be called. */
export function checkHost({ offline, allowedHosts }: NetworkPolicy, hostname: string, port: string): void {
  if (offline) throw new Unavailable(`${hostname} is not called while offline.`);
  const address = URL.canParse(`http://${hostname}`) ? new URL(`http://${hostname}`).hostname : hostname;
  if (METADATA_SERVICE.test(address)) throw new Unavailable(`${hostname} is a metadata service, and is never called.`);
  const fits = (pattern: string) =>
    matchesPattern(pattern.toLowerCase(), /:(\d+|\*)$/.test(pattern) ? `${hostname}:${port}` : hostname);
  if (allowedHosts && !allowedHosts.some(fits))
    throw new Unavailable(`${hostname} is not among the allowed hosts.`, `Add ${hostname} to the allowed hosts.`);
}
