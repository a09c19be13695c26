/** Chooses a proxy by the rules of Go, and so of kubectl. */
import { isIP } from "node:net";
import { addressMatcher, isLoopback } from "../addresses";
import type { Environment } from "../environment";

const DEFAULT_PORTS: Record<string, number> = { "http:": 80, "https:": 443, "socks5:": 1080, "socks5h:": 1080 };

export function addressOf(url: URL): { host: string; port: number } {
  return { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || DEFAULT_PORTS[url.protocol]) };
}

/** The message names the `setting` and not its value, which may hold a password. */
export function parseProxy(text: string, setting: string): URL {
  const address = text.includes("://") ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !(url.protocol in DEFAULT_PORTS)) throw new Error(`${setting} is not an http, https or socks5 address.`);
  return url;
}

function isInRange(host: string, range: string): boolean {
  try {
    return addressMatcher([range])(host);
  } catch {
    return false;
  }
}

function isExempt({ host, port }: { host: string; port: number }, entry: string): boolean {
  if (entry === "*") return true;
  const [, name = entry, onlyPort] = /^\[(.+)\]:(\d+)$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (!name || (onlyPort && Number(onlyPort) !== port)) return false;
  if (isIP(host)) return isInRange(host, name);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

export function proxyFromEnvironment(url: URL, env: Environment): URL | undefined {
  const valueOf = (variable: string) => env[variable] || env[variable.toLowerCase()] || "";
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const address = addressOf(url);
  if (!valueOf(variable) || isLoopback(address.host)) return undefined;
  const exemptions = valueOf("NO_PROXY").toLowerCase().split(",");
  if (exemptions.some((entry) => isExempt(address, entry.trim()))) return undefined;
  return parseProxy(valueOf(variable), variable);
}
