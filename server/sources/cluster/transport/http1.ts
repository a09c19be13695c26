import { Agent, get, type ClientRequestArgs, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { textAt } from "@/lib/model/kube";
import { isSocks, proxyHeaders, type Route } from "@/server/base/connections/dial";
import { cancelled, dialInTime, timedOut, type Answer, type Question } from "./transport";

interface Options extends ClientRequestArgs {
  route: Route;
  open(): Promise<Socket>;
}

/** Node's pool of connections, which it neither opens nor secures itself. */
class Pool extends Agent {
  readonly #names = new WeakMap<Route, string>();
  #routes = 0;

  /** A connection keeps its client certificate, so it serves only the route that it was opened for. */
  override getName({ route }: Options): string {
    if (!this.#names.has(route)) this.#names.set(route, String(this.#routes++));
    return this.#names.get(route) ?? "";
  }

  override createConnection({ open }: Options, done?: (error: Error | null, socket: Socket) => void): undefined {
    open().then(
      (socket) => done?.(null, socket),
      (error: Error) => (done as (error: Error) => void)(error),
    );
  }
}

/** A connection for each open request. */
export class Http1 {
  readonly #pool = new Pool({ keepAlive: true, maxFreeSockets: 16 });

  get(question: Question): Promise<Answer> {
    const { url, headers, route, signal, patienceMs } = question;
    // Proxies seldom tunnel to a port without TLS. They take such a request whole.
    const proxy = url.protocol === "http:" && route.proxy && !isSocks(route.proxy) ? route.proxy : undefined;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let response: IncomingMessage | undefined;
      const attempt = new AbortController();
      const options: Options = {
        agent: this.#pool,
        route,
        open: () => dialInTime({ ...question, url: proxy ?? url }, attempt),
        path: proxy ? url.href : url.pathname + url.search,
        headers: { Host: url.host, ...headers, ...(proxy && proxyHeaders(proxy)) },
        timeout: patienceMs,
      };
      const request = get(options, (body) => {
        response = body;
        resolve({ status: body.statusCode ?? 0, headers: body.headers, body });
      });
      const end = (error: Error) => {
        attempt.abort(error);
        (response ?? request).destroy(error);
      };
      const abort = () => end(cancelled());
      signal.addEventListener("abort", abort);
      request.on("close", () => signal.removeEventListener("abort", abort));
      request.on("timeout", () => end(timedOut(patienceMs)));
      request.on("error", (error) => {
        // The server may close an idle connection just as it is taken from the pool.
        const wasIdle = request.reusedSocket && !response && textAt(error, "code") === "ECONNRESET";
        if (wasIdle) resolve(this.get(question));
        else reject(error);
      });
    });
  }

  disconnect(): void {
    this.#pool.destroy();
  }
}
