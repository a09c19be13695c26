import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import type { Policy } from "./policy";

const parse = (url: string) => (URL.canParse(url) ? new URL(url) : undefined);

/** Why a request must be refused as coming through another site, if it must. */
export function foreignReason(headers: IncomingHttpHeaders, { hosts }: Policy): string | undefined {
  const name = parse(`http://${headers.host ?? ""}`)?.hostname.replace(/^\[|\]$/g, "");
  if (name === undefined) return "The request names no host.";
  // Another site can point its own name at this server, but it cannot be served from our IP address or localhost.
  if (hosts && name !== "localhost" && !isIP(name) && !hosts.includes(name))
    return `Wavegate does not answer to the name ${name}. If it should, start it with --public-host ${name}.`;

  if (headers.origin !== undefined) {
    const origin = parse(headers.origin);
    const isOurs = origin && (origin.host === headers.host?.toLowerCase() || hosts?.includes(origin.hostname));
    if (!isOurs) return "Requests from other sites are refused.";
  }
  // A browser sends no Origin for an image or a script. Links from other sites are welcome.
  const isFromElsewhere = ["cross-site", "same-site"].includes(String(headers["sec-fetch-site"]));
  if (isFromElsewhere && headers["sec-fetch-mode"] !== "navigate") return "Requests from other sites are refused.";
  return undefined;
}
