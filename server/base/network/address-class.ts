import ipaddr from "ipaddr.js";

export type AddressClass = "public" | "private" | "metadata";

/** Where clouds hand out a machine's credentials. */
const METADATA = [
  "169.254.0.0/16",
  "100.100.100.200/32",
  "168.63.129.16/32",
  "192.0.0.192/32",
  "fe80::/10",
  "fd00:ec2::/32",
  "fd20:ce::254/128",
].map((range) => ipaddr.parseCIDR(range));

/** On a network with IPv6 alone, a gateway translates these to the IPv4 address in their last four bytes. */
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");
const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");

export function classOf(text: string): AddressClass {
  let address = ipaddr.process(text);
  const isIn = (range: typeof NAT64) => address.kind() === range[0].kind() && address.match(range);
  if (isIn(NAT64)) address = ipaddr.fromByteArray(address.toByteArray().slice(-4));
  if (METADATA.some(isIn)) return "metadata";
  return address.range() === "unicast" && (address.kind() === "ipv4" || isIn(GLOBAL_UNICAST)) ? "public" : "private";
}
