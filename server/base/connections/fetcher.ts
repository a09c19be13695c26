import { Agent, fetch, type RequestInit } from "undici";
import { memoize } from "@/lib/base/collections";
import type { Environment } from "../environment";
import { dial } from "./dial";
import { proxyFromEnvironment } from "./proxy";

const PATIENCE_MS = 30_000;

/** A `fetch` for an identity provider: through the environment's proxy, trusting `ca` or else the system. */
export function fetcher(ca: string | undefined, env: Environment) {
  const routeVia = memoize((proxy: string) => ({ ca, env, proxy: proxy ? new URL(proxy) : undefined }));
  const dispatcher = new Agent({
    connect({ protocol, host }, done) {
      const connect = async (url: URL) =>
        dial(url, routeVia(proxyFromEnvironment(url, env)?.href ?? ""), AbortSignal.timeout(PATIENCE_MS));
      connect(new URL(`${protocol}//${host}`)).then(
        (socket) => done(null, socket),
        (error: Error) => done(error, null),
      );
    },
  });
  return async (url: string, init?: object): Promise<Response> => {
    const options: RequestInit = { signal: AbortSignal.timeout(PATIENCE_MS), ...init, dispatcher };
    const response = await fetch(url, options).catch((error: Error) => {
      const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
      throw new Error(`${new URL(url).host} could not be reached: ${message || code}`);
    });
    return response as unknown as Response;
  };
}
