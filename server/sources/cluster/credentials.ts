import type { OutgoingHttpHeaders } from "node:http";
import { flagAt, textAt } from "@/lib/model/kube";
import type { Route } from "@/server/base/connections/dial";
import { parseProxy, proxyFromEnvironment } from "@/server/base/connections/proxy";
import type { Environment } from "@/server/base/environment";
import type { KubeContext } from "./kubeconfig";
import { impersonationHeaders, logIn } from "./login/log-in";
import { contentAt } from "./login/entries";

/** All that a request needs to get in. */
export interface Pass {
  /** The same object for as long as open connections may be used. */
  route: Route;
  headers: OutgoingHttpHeaders;
}

export interface Credentials {
  /** The same promise until the credentials are renewed. */
  current(): Promise<Pass>;
  /** After a 401. Requests that were refused together renew once. */
  reject(refused: Promise<Pass>): void;
}

interface CredentialOptions {
  context: KubeContext;
  readContextAgain(): KubeContext;
  env: Environment;
  /** After a refusal or a failure, how long until the next try. A plugin may open a browser each time. */
  restMs: number;
  /** Ends a plugin that is still running. */
  signal: AbortSignal;
}

const READ_FILES_EVERY_MS = 60_000;

function routeTo({ cluster, server, isPod }: KubeContext, env: Environment): Route {
  const written = textAt(cluster, "proxy-url");
  // In a Pod, the environment's proxy is there for Git hosts, and cannot reach the cluster's own address.
  const fromEnvironment = () => (isPod ? undefined : proxyFromEnvironment(new URL(server), env));
  return {
    env,
    proxy: written ? parseProxy(written, "The kubeconfig's proxy-url") : fromEnvironment(),
    ca: server.startsWith("https:") ? contentAt(cluster, "certificate-authority") : undefined,
    serverName: textAt(cluster, "tls-server-name") || undefined,
    isInsecure: flagAt(cluster, "insecure-skip-tls-verify"),
  };
}

/** Each renewal reads the kubeconfig again, so a fresh login needs no restart. */
export function credentialsFor({ context, readContextAgain, env, restMs, signal }: CredentialOptions): Credentials {
  let latest: { pass: Promise<Pass>; freshUntil: number } | undefined;
  let lastRoute: Route | undefined;
  let refusedAt = 0;

  function followKubeconfig() {
    try {
      const next = readContextAgain();
      // The login for another server must not be sent to this one.
      if (next.server === context.server) context = next;
    } catch {
      // A file that is gone or half written leaves the last login in use.
    }
  }

  async function renew(): Promise<{ pass: Pass; freshUntil: number }> {
    const way = routeTo(context, env);
    const { authorization, cert, key, expiresAt } = await logIn(context, env, signal);
    const route = { ...way, cert, key };
    const textOf = (each?: Route) => JSON.stringify({ ...each, env: undefined });
    if (!lastRoute || textOf(route) !== textOf(lastRoute)) lastRoute = route;
    const headers = { ...(authorization && { Authorization: authorization }), ...impersonationHeaders(context.user) };
    // A clock that is wrong would otherwise start a plugin for every request.
    const freshUntil = Math.max(expiresAt ?? Date.now() + READ_FILES_EVERY_MS, Date.now() + restMs / 10);
    return { pass: { route: lastRoute, headers }, freshUntil };
  }

  return {
    current() {
      if (latest && Date.now() < latest.freshUntil) return latest.pass;
      if (latest) followKubeconfig();
      const renewing = renew();
      const entry = (latest = { pass: renewing.then(({ pass }) => pass), freshUntil: Infinity });
      renewing.then(
        ({ freshUntil }) => (entry.freshUntil = freshUntil),
        () => (entry.freshUntil = Date.now() + restMs),
      );
      return entry.pass;
    },
    reject(refused) {
      if (latest?.pass !== refused || Date.now() - refusedAt < restMs) return;
      refusedAt = Date.now();
      latest.freshUntil = 0;
    },
  };
}
