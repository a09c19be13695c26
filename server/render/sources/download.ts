import type { Dispatcher } from "undici";
import { withoutCredentials } from "@/server/git/git-url";
import { Unavailable } from "../contents";
import { LIMITS, megabytes } from "../limits";
import { checkAddresses, checkHost, type NetworkPolicy } from "./network-policy";

export interface Network extends NetworkPolicy {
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

const MAX_REDIRECTS = 5;

let proxyAgent: Dispatcher | undefined;

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new Unavailable(`${withoutCredentials(text)} is not an http or https URL.`);
}

async function send(url: URL, headers: RequestHeaders, signal: AbortSignal): Promise<Reply> {
  const { request, EnvHttpProxyAgent } = await import("./http-client");
  const hasProxy = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  const dispatcher = hasProxy ? (proxyAgent ??= new EnvHttpProxyAgent()) : undefined;
  const reply = await request(url, { headers: { "user-agent": "wavegate", ...headers }, signal, dispatcher });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.downloadBytes) throw new Error(`the answer is over ${megabytes(LIMITS.downloadBytes)}`);
    chunks.push(chunk);
  }
  return { status: reply.statusCode, headers: reply.headers, body: Buffer.concat(chunks) };
}

/** A GET. Every redirect must pass the policy too, and credentials stay with the first host. */
export async function get(network: Network, url: URL, headers: RequestHeaders = {}, hops = 0): Promise<Reply> {
  checkHost(network, url.hostname, url.port || (url.protocol === "https:" ? "443" : "80"));
  await checkAddresses(url.hostname);
  const signals = [AbortSignal.timeout(network.timeoutMs), ...(network.signal ? [network.signal] : [])];
  const reply = await (async () => {
    const own = url.username && basicAuthorization(decodeURIComponent(url.username), decodeURIComponent(url.password));
    return send(url, own ? { authorization: own, ...headers } : headers, AbortSignal.any(signals));
  })().catch((error: unknown) => {
    network.signal?.throwIfAborted();
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Unavailable(`${url.host} could not be reached: ${typeof code === "string" ? code : message}.`);
  });
  const { location } = reply.headers;
  if (reply.status < 300 || reply.status >= 400 || typeof location !== "string") return reply;
  if (hops >= MAX_REDIRECTS) throw new Unavailable(`${url.host} redirects too often.`);
  const next = webUrl(location, url);
  return get(network, next, next.origin === url.origin ? headers : { accept: headers.accept }, hops + 1);
}

export function bodyOf({ status, body }: Reply, url: URL): Buffer {
  if (status === 200) return body;
  const advice = status === 401 || status === 403 ? " Sign in with helm repo add, or helm registry login." : "";
  throw new Unavailable(`${url.origin}${url.pathname} answered with status ${status}.${advice}`);
}

export async function download(network: Network, url: URL, headers?: RequestHeaders): Promise<Buffer> {
  return bodyOf(await get(network, url, headers), url);
}
