import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { ErrorView } from "@/lib/view/views";
import type { Policy } from "./policy";
import type { Sessions } from "./sessions";

/** One request, as the guard sees it. */
export interface Visit {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  /** Of the content security policy. */
  nonce: string;
  policy: Policy;
  sessions: Sessions;
}

const MAX_FORM_BYTES = 16_384;

export async function formField({ request }: Visit, name: string): Promise<string | undefined> {
  const fits = Number(request.headers["content-length"]) <= MAX_FORM_BYTES;
  return fits ? new URLSearchParams(await text(request)).get(name)?.trim() : undefined;
}

export function redirect({ response }: Visit, location: string): void {
  response.writeHead(303, { "cache-control": "no-store", location }).end();
}

export function refuse({ response }: Pick<Visit, "response">, status: number, error: string): void {
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (status === 405) response.setHeader("allow", "GET, HEAD");
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify({ error } satisfies ErrorView));
}

/** Reads a path as a browser would. "//host" in a redirect would leave the site. */
export function urlOf(target: string): URL {
  const url = new URL(`http://wavegate${target.startsWith("/") ? target : "/"}`);
  url.pathname = url.pathname.replace(/\/{2,}/g, "/");
  return url;
}

export const pathOf = (url: URL) => url.pathname + url.search;
