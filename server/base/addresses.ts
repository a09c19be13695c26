import { BlockList, isIP } from "node:net";
import { once } from "@/lib/base/collections";

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** Tests an address against addresses and CIDR ranges. */
export function addressMatcher(ranges: readonly string[]): (address: string | undefined) => boolean {
  const list = new BlockList();
  for (const range of ranges) {
    const [, address = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
    const width = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(bits) > width) throw new Error(`"${range}" is not an IP address or a CIDR range.`);
    list.addSubnet(address, Number(bits ?? width), familyOf(address));
  }
  return (address) => address !== undefined && isIP(address) !== 0 && list.check(address, familyOf(address));
}

/** The matcher is made on first use, since Node takes milliseconds to compile its pattern for IPv6. */
const loopbackMatcher = once(() => addressMatcher(["127.0.0.0/8", "::1"]));

export const isLoopback = (host: string) => host === "localhost" || loopbackMatcher()(host);
