import type { IncomingMessage } from "node:http";
import { UNLIMITED, type Scope } from "@/lib/view/scope";
import type { Viewer } from "@/lib/view/viewer";
import { cookiesNamed, SESSION_COOKIE, WALLBOARD_COOKIE } from "./cookies";
import type { Policy } from "./policy";
import type { Session, Sessions } from "./sessions";
import type { Token } from "./token";

export interface Identity {
  /** Absent: nothing is open to them. */
  viewer?: Viewer;
  /** As the OIDC provider or the sign-on proxy names them. */
  person?: { name: string; groups: readonly string[]; isFromProxy?: boolean };
}

const bears = (request: IncomingMessage, token: Token | undefined) =>
  token?.matches(/^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1]) ?? false;

export function sessionOf(request: IncomingMessage, { token, oidc }: Policy, sessions: Sessions): Session | undefined {
  const cookies = cookiesNamed(request, SESSION_COOKIE);
  const keys = [token, oidc].flatMap((origin) => (origin ? cookies.map((cookie) => origin.keyOf(cookie)) : []));
  return keys.map((key) => sessions.get(key)).find(Boolean);
}

/** The wallboard's cookie needs no session. One is kept under its key only to say that it has signed out. */
export function wallboardPassOf(request: IncomingMessage, { wallboardToken: token }: Policy, sessions: Sessions) {
  if (!token) return undefined;
  return cookiesNamed(request, WALLBOARD_COOKIE)
    .map((cookie) => ({ key: token.keyOf(cookie), expiresAt: token.expiryOf(cookie) }))
    .find(({ key, expiresAt }) => expiresAt > Date.now() && !sessions.get(key));
}

function personAtProxy(request: IncomingMessage, { proxy }: Policy): Identity["person"] {
  if (!proxy?.isAt(request.socket.remoteAddress) || !request.headers[proxy.userHeader]) return undefined;
  // Node reads a header as Latin-1, and proxies write UTF-8.
  const header = (name: string) => Buffer.from(String(request.headers[name] ?? ""), "latin1").toString();
  const groups = header(proxy.groupsHeader).split(",");
  return { name: header(proxy.userHeader), groups: groups.flatMap((group) => group.trim() || []), isFromProxy: true };
}

function scopeOf(memberOf: readonly string[], { groups, everyone }: Policy): Scope | undefined {
  const own = Object.entries(groups ?? {}).flatMap(([group, grant]) => (memberOf.includes(group) ? grant : []));
  const grants = everyone ? [...own, everyone] : own;
  if (!grants.length) return undefined;
  const limited = grants.filter((grant) => grant !== "all");
  return limited.length < grants.length ? UNLIMITED : limited;
}

export function identify(request: IncomingMessage, policy: Policy, sessions: Sessions): Identity {
  const { token, wallboardToken, proxy, oidc, wallboard } = policy;
  if ((!token && !proxy && !oidc) || bears(request, token)) return { viewer: { scope: UNLIMITED } };
  const session = sessionOf(request, policy, sessions);
  if (session && !session.person) return { viewer: { scope: UNLIMITED, account: {} } };

  const person = session?.person ?? personAtProxy(request, policy);
  const scope = person && scopeOf(person.groups, policy);
  const account = (session ?? proxy?.signOutUrl) ? { name: person?.name } : undefined;
  if (scope) return { person, viewer: { scope, account } };
  if (!bears(request, wallboardToken) && !wallboardPassOf(request, policy, sessions)) return { person };
  return { person, viewer: { scope: wallboard === "all" ? UNLIMITED : [wallboard], wallboardOnly: true } };
}
