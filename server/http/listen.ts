import { once } from "node:events";
import { createServer } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import type { Access } from "./access/access";
import { createGuard } from "./access/guard";
import { DEFAULT_HOST } from "./access/policy";
import { logFailure } from "@/server/base/failure";
import type { ListenOptions } from "@/server/engine/options";
import { routeAt } from "./routes";
import type { WebHandler } from "./web";

export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Longer than the idle timeout of common load balancers, which would otherwise reuse a closed connection. */
const KEEP_ALIVE_MS = 65_000;

const FOLLOW_EVERY_MS = 1000;

function listenProblem(error: NodeJS.ErrnoException, host: string, port: number): string {
  if (error.code === "EADDRINUSE") return `Port ${port} is in use. Choose another with --port.`;
  return `Cannot listen on ${host}, port ${port}: ${error.code ?? error.message}.`;
}

/** Puts the guard before `handle`. */
export async function listen(options: ListenOptions, access: Access, handle: WebHandler): Promise<Listening> {
  const { host = DEFAULT_HOST, port } = options;
  const guard = createGuard(access, (path) => routeAt(path)?.audience);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    guard
      .admit(request, response)
      .then((mayPass) => (mayPass ? handle(request, response) : undefined))
      .catch((error: unknown) => {
        logFailure("Could not answer a request", error);
        response.destroy();
      });
  });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(listenProblem(error, host, port));
  });

  const following = setInterval(() => void access.follow().then(guard.recheck), FOLLOW_EVERY_MS).unref();

  const name = ["0.0.0.0", "::"].includes(host) ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async close() {
      clearInterval(following);
      const closed = once(server.close(), "close");
      // Event streams never end by themselves.
      server.closeAllConnections();
      await closed;
    },
  };
}
