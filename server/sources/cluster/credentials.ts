import { readFileSync } from "node:fs";
import type { RequestOptions } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext } from "node:tls";
import type { KubeConfig } from "@kubernetes/client-node";
import { textAt, textsAt } from "@/lib/model/kube";
import type { KubeContext } from "./kubeconfig";

export interface Credentials {
  /** The same promise until the credentials are renewed. */
  current(): Promise<RequestOptions>;
  /** After a 401. Requests that were refused together renew once. */
  reject(refused: Promise<RequestOptions>): void;
}

const RENEW_AFTER_MS = 60_000;
/** Long enough for a login in the browser. */
const PLUGIN_PATIENCE_MS = 120_000;

async function toKubeConfig({ cluster, user, server }: KubeContext): Promise<KubeConfig> {
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const config = new KubeConfig();
  // client-node refuses a plain-HTTP server, such as `kubectl proxy`, unless told to skip TLS checks.
  const plain = server.startsWith("http:") ? { "insecure-skip-tls-verify": true } : undefined;
  config.loadFromString(
    JSON.stringify({
      clusters: [{ name: "only", cluster: { ...cluster, ...plain } }],
      users: [{ name: "only", user }],
      contexts: [{ name: "only", context: { cluster: "only", user: "only" } }],
      "current-context": "only",
    }),
  );
  return config;
}

async function requestOptions(context: KubeContext, config: Promise<KubeConfig>): Promise<RequestOptions> {
  const options: RequestOptions = {};
  await (await config).applyToHTTPSOptions(options);
  const tokenFile = textAt(context.user, "tokenFile");
  const groups = textsAt(context.user, "as-groups");
  options.headers = {
    ...options.headers,
    ...(tokenFile ? { Authorization: `Bearer ${readFileSync(tokenFile, "utf8").trim()}` } : undefined),
    ...(groups.length > 0 ? { "Impersonate-Group": [...groups] } : undefined),
  };
  // Its agent keeps no connection open, so it is used only where it is the way through a proxy.
  if (!textAt(context.cluster, "proxy-url")) delete options.agent;
  // Over HTTP/1.1 each watch has a connection of its own, which would otherwise parse the certificates anew.
  return Object.assign(options, { secureContext: createSecureContext(options) });
}

/**
 * A refusal reads the kubeconfig again and reruns its exec plugin, so a fresh login needs no restart.
 * That happens at most once in `restMs`, since a plugin may open a browser.
 */
export function credentialsFor(readContext: () => KubeContext, restMs: number): Credentials {
  let loaded: { context: KubeContext; config: Promise<KubeConfig> } | undefined;
  let latest: { options: Promise<RequestOptions>; at: number } | undefined;

  let refusedAt = 0;
  let hasFailed = false;

  async function renew(): Promise<RequestOptions> {
    if (!loaded) {
      const context = readContext();
      loaded = { context, config: toKubeConfig(context) };
    }
    const gaveUp = sleep(PLUGIN_PATIENCE_MS, undefined, { ref: false }).then(() => {
      throw new Error("The kubeconfig's login plugin gave no credentials in two minutes.");
    });
    return Promise.race([requestOptions(loaded.context, loaded.config), gaveUp]);
  }

  function reject(refused: Promise<RequestOptions>) {
    if (latest?.options !== refused || Date.now() - refusedAt < restMs) return;
    refusedAt = Date.now();
    latest = loaded = undefined;
  }

  return {
    reject,
    current() {
      if (latest && hasFailed) reject(latest.options);
      if (!latest || Date.now() - latest.at > RENEW_AFTER_MS) {
        const options = renew();
        hasFailed = false;
        options.catch(() => (hasFailed = true));
        latest = { options, at: Date.now() };
      }
      return latest.options;
    },
  };
}
