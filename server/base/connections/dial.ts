/** Opens connections to servers that the user configured. Those that manifests name go through ../network. */
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { checkServerIdentity, connect as connectTls, createSecureContext, type SecureContext } from "node:tls";
import { byIdentity } from "@/lib/base/collections";
import type { Environment } from "../environment";
import { addressOf } from "./proxy";
import { systemAuthorities } from "./trust-store";

/** How to reach a server, and how to know that it is the right one. */
export interface Route {
  /** Names the system's authorities. */
  env: Environment;
  proxy?: URL;
  /** In PEM. With `ca`, no other authority is trusted. */
  ca?: string;
  cert?: string;
  key?: string;
  /** The name that the server's certificate must bear, if not that of its address. */
  serverName?: string;
  isInsecure?: boolean;
}

const TCP_PROBE_AFTER_MS = 15_000;

/** As in Go, an intermediate authority is trusted without its root. */
const contextWith = (ca: string | string[], { cert, key }: Route) =>
  createSecureContext({ ca, cert, key, allowPartialTrustChain: true });

const serverContext = byIdentity((route: Route) => contextWith(route.ca ?? systemAuthorities(route.env), route));

/** kubectl holds a proxy to the cluster's authority, and other programs hold it to the system's. */
const proxyContext = byIdentity((route: Route) =>
  contextWith([...systemAuthorities(route.env), ...(route.ca ? [route.ca] : [])], route),
);

export const basicAuthorization = (user: string, password: string) =>
  `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;

export const authorizationIn = ({ username, password }: URL) =>
  username || password ? basicAuthorization(unescape(username), unescape(password)) : undefined;

export function proxyHeaders(proxy: URL): Record<string, string> {
  const authorization = authorizationIn(proxy);
  return authorization ? { "Proxy-Authorization": authorization } : {};
}

export const isSocks = (proxy: URL) => proxy.protocol.startsWith("socks");

async function secure(socket: Socket, name: string, secureContext: SecureContext, route: Route, protocols?: string[]) {
  const secured = connectTls({
    socket,
    secureContext,
    servername: isIP(name) ? undefined : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
    rejectUnauthorized: !route.isInsecure,
    ALPNProtocols: protocols,
  });
  await once(secured, "secureConnect");
  return secured;
}

/** Either kind of proxy looks the name up itself. */
async function tunnel(socket: Socket, proxy: URL, url: URL): Promise<void> {
  if (isSocks(proxy)) {
    const { SocksClient } = await import("./socks");
    const login = { userId: unescape(proxy.username), password: unescape(proxy.password) };
    await SocksClient.createConnection({
      command: "connect",
      proxy: { type: 5, ...addressOf(proxy), ...login },
      destination: addressOf(url),
      existing_socket: socket,
    });
    return;
  }
  const path = `${url.hostname}:${addressOf(url).port}`;
  const headers = { Host: path, Connection: "keep-alive", ...proxyHeaders(proxy) };
  const asked = request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(asked, "connect")) as [IncomingMessage];
  if (statusCode !== 200) throw new Error(`HTTP ${statusCode}`);
}

async function reach(socket: Socket, url: URL, route: Route): Promise<Socket> {
  const { proxy } = route;
  try {
    await once(socket, "connect");
    if (!proxy) return socket;
    const { host } = addressOf(proxy);
    const toProxy = proxy.protocol === "https:" ? await secure(socket, host, proxyContext(route), route) : socket;
    if (url !== proxy) await tunnel(toProxy, proxy, url);
    return toProxy;
  } catch (error) {
    if (!proxy) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`The proxy ${proxy.host} gave no connection: ${message || code}`);
  }
}

/** A connection on which `url` can be asked. Give the route's own proxy as `url` to speak to that. */
export async function dial(url: URL, route: Route, signal: AbortSignal, protocols = ["http/1.1"]): Promise<Socket> {
  signal.throwIfAborted();
  const socket = connect({ ...addressOf(route.proxy ?? url), noDelay: true });
  socket.setKeepAlive(true, TCP_PROBE_AFTER_MS);
  let abort = () => {};
  const cut = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", (abort = () => reject(signal.reason as Error)));
  });
  async function open() {
    const reached = await reach(socket, url, route);
    if (url.protocol !== "https:" || url === route.proxy) return reached;
    return secure(reached, route.serverName ?? addressOf(url).host, serverContext(route), route, protocols);
  }
  try {
    // Whoever uses the connection hears of its errors too.
    socket.on("error", () => {});
    return (await Promise.race([open(), cut])).on("error", () => {});
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    signal.removeEventListener("abort", abort);
  }
}
