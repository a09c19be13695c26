import type { IncomingMessage, ServerResponse } from "node:http";

export const SESSION_COOKIE = "wavegate_session";
export const WALLBOARD_COOKIE = "wavegate_wallboard";

/** A browser sends two of one name if another site of the domain has set one. */
export function cookiesNamed(request: IncomingMessage, name: string): string[] {
  const pairs = (request.headers.cookie ?? "").split(/; */);
  return pairs.filter((pair) => pair.startsWith(`${name}=`)).map((pair) => pair.slice(name.length + 1));
}

interface Cookie {
  name: string;
  value?: string;
  /** Absent: the cookie is removed. */
  lastsMs?: number;
  isSecure?: boolean;
}

export function setCookie(response: ServerResponse, { name, value = "", lastsMs = 0, isSecure }: Cookie): void {
  const { headers } = response.req;
  const isHttps = isSecure || headers["x-forwarded-proto"] === "https" || headers.origin?.startsWith("https:");
  const attributes = `Path=/; Max-Age=${Math.round(lastsMs / 1000)}; HttpOnly; SameSite=Lax${isHttps ? "; Secure" : ""}`;
  response.appendHeader("set-cookie", `${name}=${value}; ${attributes}`);
}
