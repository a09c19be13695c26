import type { IncomingMessage } from "node:http";
import { UNLIMITED } from "@/lib/view/scope";
import type { Policy, SignOnProxy } from "./policy";
import type { Token } from "./token";
import type { Viewer } from "./viewer";

export const SESSION_COOKIE = "wavegate_session";
export const WALLBOARD_COOKIE = "wavegate_wallboard";

function holds(request: IncomingMessage, token: Token | undefined, cookie: string): boolean {
  if (!token) return false;
  if (token.matches(/^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1])) return true;
  return (request.headers.cookie ?? "")
    .split(/; */)
    .some((pair) => pair.startsWith(`${cookie}=`) && token.signed(pair.slice(cookie.length + 1), Date.now()));
}

function signedOn(request: IncomingMessage, proxy: SignOnProxy): Viewer | "no-group" | undefined {
  if (!proxy.isAt(request.socket.remoteAddress) || !request.headers[proxy.userHeader]) return undefined;
  if (!proxy.groups) return { scope: UNLIMITED };
  // Node reads a header as Latin-1, and proxies write UTF-8.
  const memberOf = Buffer.from(String(request.headers[proxy.groupsHeader] ?? ""), "latin1")
    .toString()
    .split(",")
    .map((group) => group.trim());
  const grants = Object.entries(proxy.groups).flatMap(([group, grant]) => (memberOf.includes(group) ? grant : []));
  if (!grants.length) return "no-group";
  const limited = grants.filter((grant) => grant !== "all");
  return { scope: limited.length < grants.length ? UNLIMITED : limited };
}

/** `no-group` has signed in at the proxy, but is in no group that may see anything. */
export function identify(request: IncomingMessage, policy: Policy): Viewer | "no-group" | undefined {
  const { token, wallboardToken, proxy } = policy;
  if ((!token && !proxy) || holds(request, token, SESSION_COOKIE)) return { scope: UNLIMITED };
  const user = proxy && signedOn(request, proxy);
  if (typeof user === "object") return user;
  return holds(request, wallboardToken, WALLBOARD_COOKIE) ? { scope: UNLIMITED, wallboardOnly: true } : user;
}
