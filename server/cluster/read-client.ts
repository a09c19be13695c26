import { Agent as HttpAgent, get as httpGet, type IncomingMessage } from "node:http";
import { Agent as HttpsAgent, get as httpsGet, type RequestOptions } from "node:https";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { textAt } from "@/lib/model/kube";
import { errorFromStatus } from "./api-error";
import type { Credentials } from "./credentials";

export interface Read {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** How long the server may stay silent. */
  patienceMs?: number;
}

const DEFAULT_PATIENCE_MS = 30_000;
const TCP_PROBE_AFTER_MS = 15_000;
const UNZIP_CHUNK_BYTES = 256 * 1024;
const unzip = promisify(gunzip);

/** Wavegate's only way to a cluster or to Argo CD. It can send nothing but GET, and follows no redirect. */
export class ReadClient {
  /** When any byte last came from the server. */
  heardAt = 0;
  readonly #server: string;
  readonly #credentials: Credentials;
  readonly #agent: HttpAgent;

  constructor(server: string, credentials: Credentials) {
    this.#server = server.replace(/\/+$/, "");
    this.#credentials = credentials;
    this.#agent = new (server.startsWith("http:") ? HttpAgent : HttpsAgent)({ keepAlive: true, maxFreeSockets: 16 });
  }

  async json(path: string, read: Read): Promise<unknown> {
    return (await this.tagged(path, read)).body;
  }

  /** With `If-None-Match`, the body is absent when nothing changed. */
  async tagged(path: string, read: Read): Promise<{ body?: unknown; etag?: string }> {
    const response = await this.#open(path, { ...read, headers: { "Accept-Encoding": "gzip", ...read.headers } });
    const text = await this.#text(response);
    return { body: response.statusCode === 304 ? undefined : JSON.parse(text), etag: response.headers.etag };
  }

  /** Reads a stream of JSON lines until the server ends it. */
  async stream(path: string, read: Read, onOpen: () => void, onLine: (value: unknown) => void): Promise<void> {
    const response = await this.#open(path, read);
    response.socket.setKeepAlive(true, TCP_PROBE_AFTER_MS);
    onOpen();
    let partial = "";
    for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
      this.heardAt = Date.now();
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) if (line && !read.signal.aborted) onLine(JSON.parse(line));
    }
  }

  /** Drops every connection. Later reads open new ones. */
  disconnect(): void {
    this.#agent.destroy();
  }

  async #text(response: IncomingMessage): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of response as AsyncIterable<Buffer>) {
      this.heardAt = Date.now();
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return (
      response.headers["content-encoding"] === "gzip" ? await unzip(bytes, { chunkSize: UNZIP_CHUNK_BYTES }) : bytes
    ).toString();
  }

  async #open(path: string, read: Read, mayRenew = true): Promise<IncomingMessage> {
    const credentials = this.#credentials.current();
    const response = await this.#send(path, read, await credentials);
    const status = response.statusCode ?? 0;
    this.heardAt = Date.now();
    if (status === 200 || status === 304) return response;
    const body: unknown = await this.#text(response)
      .then(JSON.parse)
      .catch(() => undefined);
    if (status === 401 && mayRenew) {
      this.#credentials.reject(credentials);
      return this.#open(path, read, false);
    }
    throw errorFromStatus(body, status, response.headers["retry-after"]);
  }

  #send(path: string, read: Read, credentials: RequestOptions): Promise<IncomingMessage> {
    const { signal, patienceMs = DEFAULT_PATIENCE_MS } = read;
    const headers = { Accept: "application/json", "User-Agent": "wavegate", ...credentials.headers, ...read.headers };
    const get = this.#server.startsWith("http:") ? httpGet : httpsGet;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let response: IncomingMessage | undefined;
      const options = { agent: this.#agent, ...credentials, headers, timeout: patienceMs, method: "GET" };
      const request = get(this.#server + path, options, (answer) => resolve((response = answer)));
      const end = (error: Error) => (response ?? request).destroy(error);
      const abort = () => end(new Error("Cancelled."));
      signal.addEventListener("abort", abort);
      request.on("close", () => signal.removeEventListener("abort", abort));
      request.on("timeout", () =>
        end(Object.assign(new Error(`No answer for ${patienceMs / 1000} s.`), { code: "ETIMEDOUT" })),
      );
      request.on("error", (error) => {
        // The server may close an idle connection just as it is taken from the pool.
        const wasIdle = request.reusedSocket && !response && textAt(error, "code") === "ECONNRESET";
        if (wasIdle) resolve(this.#send(path, read, credentials));
        else reject(error);
      });
    });
  }
}
