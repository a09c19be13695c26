import { Agent as HttpAgent, get as httpGet, type IncomingMessage } from "node:http";
import { Agent as HttpsAgent, get as httpsGet } from "node:https";
import { textAt } from "@/lib/model/kube";
import { cancelled, TCP_PROBE_AFTER_MS, timedOut, type Answer, type Question } from "./transport";

const POOL = { keepAlive: true, maxFreeSockets: 16 };

/** A connection for each open request. */
export class Http1 {
  readonly #plain = new HttpAgent(POOL);
  readonly #secure = new HttpsAgent(POOL);

  get(question: Question): Promise<Answer> {
    const { url, headers, credentials, signal, patienceMs } = question;
    const [get, agent] = url.protocol === "http:" ? [httpGet, this.#plain] : [httpsGet, this.#secure];
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let response: IncomingMessage | undefined;
      const request = get(url, { agent, ...credentials, headers, timeout: patienceMs, method: "GET" }, (body) => {
        (response = body).socket.setKeepAlive(true, TCP_PROBE_AFTER_MS);
        resolve({ status: body.statusCode ?? 0, headers: body.headers, body });
      });
      const end = (error: Error) => (response ?? request).destroy(error);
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
    this.#plain.destroy();
    this.#secure.destroy();
  }
}
