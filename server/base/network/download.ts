import { withoutCredentials } from "./git-url";
import { Unavailable } from "@/server/base/source-errors";
import { LIMITS, megabytes } from "../limits";
import type { Hosts } from "./hosts";
import { checkedAddresses, endpointOf, type NetworkPolicy } from "./network-policy";

export interface Network extends NetworkPolicy {
  hosts: Hosts;
  timeoutMs: number;
  /** The credentials that the user has stored are left unused. */
  anonymous?: boolean;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

export interface RequestHeaders {
  authorization?: string;
  accept?: string;
}

export class NotFound extends Unavailable {}

const MAX_REDIRECTS = 5;

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new Unavailable(`${withoutCredentials(text)} is not an http or https URL.`);
}

async function receive(body: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LIMITS.downloadBytes) throw new Error(`the answer is over ${megabytes(LIMITS.downloadBytes)}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** One request, to an address that the policy has checked: a GET, or the POST of a form. It follows no redirect. */
export async function send(network: Network, url: URL, given: RequestHeaders, form?: URLSearchParams): Promise<Reply> {
  const named = endpointOf(url);
  const proxies = url.protocol === "https:" ? /^https?_proxy$/i : /^http_proxy$/i;
  const isProxied = Object.entries(process.env).some(([name, value]) => value && proxies.test(name));
  const addresses = await checkedAddresses(network, { named, isProxied });
  const { agentFor, request } = await import("./http-client");
  const ask = async () => {
    const own = url.username && basicAuthorization(decodeURIComponent(url.username), decodeURIComponent(url.password));
    const headers = {
      "user-agent": "wavegate",
      ...(own && { authorization: own }),
      ...(form && { "content-type": "application/x-www-form-urlencoded" }),
      ...given,
    };
    const dispatcher = agentFor(addresses, isProxied);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error("it timed out")), network.timeoutMs);
    const signal = AbortSignal.any([deadline.signal, ...(network.signal ? [network.signal] : [])]);
    try {
      const method = form ? "POST" : "GET";
      const reply = await request(url, { method, body: form?.toString(), headers, signal, dispatcher });
      const body = await network.hosts.receive(() => receive(reply.body));
      return { status: reply.statusCode, headers: reply.headers, body };
    } finally {
      clearTimeout(timer);
      void dispatcher.destroy();
    }
  };
  return network.hosts.call(named, ask).catch((error: unknown) => {
    network.signal?.throwIfAborted();
    if (error instanceof Unavailable) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Unavailable(`${url.host} could not be reached: ${typeof code === "string" ? code : message}.`);
  });
}

/** Where a reply sends its request, if it does. `hops` counts the redirects before it. */
export function redirectOf({ status, headers: { location } }: Reply, url: URL, hops: number): URL | undefined {
  if (status < 300 || status >= 400 || typeof location !== "string") return undefined;
  if (hops >= MAX_REDIRECTS) throw new Unavailable(`${url.host} redirects too often.`);
  return webUrl(location, url);
}

/** A GET. Every redirect must pass the policy too, and credentials stay with the first host. */
export async function get(network: Network, url: URL, headers: RequestHeaders = {}, hops = 0): Promise<Reply> {
  const reply = await send(network, url, headers);
  const next = redirectOf(reply, url, hops);
  return next ? get(network, next, next.origin === url.origin ? headers : { accept: headers.accept }, hops + 1) : reply;
}

export function bodyOf({ status, body }: Reply, url: URL): Buffer {
  if (status === 200) return body;
  const advice = status === 401 || status === 403 ? " Sign in with helm repo add, or helm registry login." : "";
  throw new (status === 404 ? NotFound : Unavailable)(
    `${url.origin}${url.pathname} answered with status ${status}.${advice}`,
  );
}

export async function download(network: Network, url: URL, headers?: RequestHeaders): Promise<Buffer> {
  return bodyOf(await get(network, url, headers), url);
}
