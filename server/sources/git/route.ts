/** Holds git to the addresses that the network policy has checked, whatever the transport. */
import { isIPv4, isIPv6 } from "node:net";
import { unescape } from "node:querystring";
import { scrub } from "@/lib/kube/redact/scrub";
import { runProgram } from "@/server/base/run-program";
import { Unavailable } from "@/server/base/source-errors";
import { checkedAddresses, isVouchedFor, Refused, type NetworkPolicy } from "@/server/base/network/network-policy";
import { credentialEnvironment, git, type GitOptions } from "./git";
import { parseGitUrl, type GitUrl } from "@/server/base/network/git-url";

export interface GitRoute {
  /** What git is given. */
  url: string;
  settings: string[];
  env?: Record<string, string>;
}

interface Destination {
  policy: NetworkPolicy;
  named: GitUrl;
  /** The URL after the user's `insteadOf` has rewritten it. */
  actual: GitUrl;
  options: GitOptions;
}

const bracketed = (address: string) => (isIPv6(address) ? `[${address}]` : address);
const quoted = (word: string) => `'${word.replaceAll("'", String.raw`'\''`)}'`;
/** The address for a transport that takes only one. A machine is more often without IPv6 than without IPv4. */
const bestOf = (addresses: readonly string[]) => addresses.find((address) => isIPv4(address)) ?? addresses[0] ?? "";
const configured = (args: string[], options: GitOptions) => git(["config", ...args], options).catch(() => "");

async function overHttp({ policy, named, actual, options }: Destination): Promise<GitRoute> {
  const isProxied =
    Object.entries(process.env).some(([name, value]) => value && /^(https?|all)_proxy$/i.test(name)) ||
    (await configured(["--get-urlmatch", "http.proxy", actual.shown], options)) !== "";
  const addresses = await checkedAddresses(policy, { named, hostname: actual.hostname, isProxied });
  const isPinned = addresses.length > 0 && !actual.hostname.startsWith("[");
  // Some versions of curl drop a name's last dot before they look it up.
  const names = isPinned ? new Set([actual.hostname, actual.hostname.replace(/\.$/, "")]) : [];
  const pin = (name: string) => `http.curloptResolve=${name}:${Number(actual.port)}:${addresses.map(bracketed).join()}`;
  return { url: named.text, settings: [...names].map(pin) };
}

async function overGit({ policy, named, actual }: Destination): Promise<GitRoute> {
  const address = bestOf(await checkedAddresses(policy, { named, hostname: actual.hostname }));
  const [, host = "", path = ""] = /^git:\/\/([^/]*)(.*)/i.exec(actual.text) ?? [];
  const url = `git://${bracketed(address)}:${actual.port}${path}`;
  return { url, settings: [], env: { GIT_OVERRIDE_VIRTUAL_HOST: host } };
}

/** What OpenSSH's configuration says of a host. Empty if the command is another ssh. */
async function sshSettings(command: string, { user, hostname, port }: GitUrl): Promise<Map<string, string>> {
  const host = hostname.replace(/^\[|\]$/g, "");
  const args = ["-G", ...(port === "22" ? [] : ["-p", port]), user ? `${user}@${host}` : host];
  const options = { env: credentialEnvironment(), timeoutMs: 20_000 };
  const { stdout } = await (command === "ssh"
    ? runProgram("ssh", args, options)
    : runProgram("sh", ["-c", `${command} "$@"`, "ssh", ...args], options));
  return new Map([...stdout.toString().matchAll(/^(\w+) (.+)$/gm)].map(([, key = "", value = ""]) => [key, value]));
}

async function overSsh({ policy, named, actual, options }: Destination): Promise<GitRoute> {
  if (options.anonymous) throw new Unavailable(`${named.shown} could not be fetched: ssh needs credentials.`);
  const { GIT_SSH_COMMAND, GIT_SSH } = process.env;
  const command =
    GIT_SSH_COMMAND || (await configured(["core.sshCommand"], options)) || (GIT_SSH ? quoted(GIT_SSH) : "ssh");
  const ssh = await sshSettings(command, actual);
  const hostname = ssh.get("hostname");
  const isProxied = !hostname || ssh.has("proxyjump") || ssh.has("proxycommand");
  const addresses = await checkedAddresses(policy, { named, hostname: hostname ?? actual.hostname, isProxied });
  // A jump host may know a name by another address than this machine does.
  if (isProxied && (addresses.length === 0 || isVouchedFor(policy, named))) return { url: named.text, settings: [] };
  if (!hostname)
    throw new Refused(
      `Your ssh command cannot be held to a checked address, so ${named.hostname} is called only with --allow-host.`,
      `--allow-host ${named.hostname}`,
    );
  // The host's key stays under the name that known_hosts has for it.
  const alias = ssh.get("hostkeyalias") ?? (ssh.get("port") === "22" ? hostname : `[${hostname}]:${ssh.get("port")}`);
  const pins = [`HostName=${bestOf(addresses)}`, `HostKeyAlias=${alias}`].map((pin) => `-o ${quoted(pin)}`);
  return { url: named.text, settings: [], env: { GIT_SSH_COMMAND: [command, ...pins].join(" ") } };
}

/** A user's name alone stays in the URL, where it picks the account of a credential helper. */
const holdsSecret = ({ scheme, user }: GitUrl) =>
  scheme.startsWith("http") && (user.includes(":") || scrub(user) !== user);

/** Gives git the credentials of a URL in its environment, since any user of the machine can read a command line. */
function credentialSettings(user: string, url: string, { anonymous }: GitOptions): Record<string, string> {
  const pair = Buffer.from(unescape(user.includes(":") ? user : `${user}:`));
  const index = anonymous ? 0 : Number(process.env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: `http.${url}.extraHeader`,
    [`GIT_CONFIG_VALUE_${index}`]: `Authorization: Basic ${pair.toString("base64")}`,
  };
}

/** Throws Unavailable unless the repository's host may be called. */
export async function routeTo(policy: NetworkPolicy, named: GitUrl, options: GitOptions): Promise<GitRoute> {
  if (holdsSecret(named)) {
    const text = named.text.replace(`${named.user}@`, "");
    const route = await routeTo(policy, { ...named, user: "", text }, options);
    return { ...route, env: { ...route.env, ...credentialSettings(named.user, text, options) } };
  }
  const actual = parseGitUrl(await git(["ls-remote", "--get-url", "--", named.text], options));
  if (!actual) throw new Unavailable(`Your Git settings turn ${named.shown} into no https, ssh or git URL.`);
  const over = actual.scheme.startsWith("http") ? overHttp : actual.scheme === "git" ? overGit : overSsh;
  return over({ policy, named, actual, options });
}
