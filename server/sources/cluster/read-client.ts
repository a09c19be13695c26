import { StringDecoder } from "node:string_decoder";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { errorFromStatus } from "./api-error";
import type { Credentials, Pass } from "./credentials";
import { Http1 } from "./transport/http1";
import { Http2 } from "./transport/http2";
import type { Answer } from "./transport/transport";

export interface Read {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** How long the server may stay silent. */
  patienceMs?: number;
}

const DEFAULT_PATIENCE_MS = 30_000;
const UNZIP_CHUNK_BYTES = 256 * 1024;
const unzip = promisify(gunzip);

/** Wavegate's only way to a cluster or to Argo CD. It can send nothing but GET, and follows no redirect. */
export class ReadClient {
  /** When any byte last came from the server. */
  heardAt = 0;
  readonly #server: string;
  readonly #credentials: Credentials;
  readonly #http1 = new Http1();
  readonly #http2: Http2 | undefined;

  constructor(server: string, credentials: Credentials, { triesHttp2 = false } = {}) {
    this.#server = server.replace(/\/+$/, "");
    this.#credentials = credentials;
    this.#http2 = triesHttp2 && server.startsWith("https:") ? new Http2() : undefined;
  }

  async json(path: string, read: Read): Promise<unknown> {
    return (await this.tagged(path, read)).body;
  }

  /** With `If-None-Match`, the body is absent when nothing changed. */
  async tagged(path: string, read: Read): Promise<{ body?: unknown; etag?: string }> {
    const answer = await this.#open(path, { ...read, headers: { "Accept-Encoding": "gzip", ...read.headers } });
    const text = await this.#text(answer);
    return { body: answer.status === 304 ? undefined : JSON.parse(text), etag: answer.headers.etag };
  }

  /** Reads a stream of JSON lines until the server ends it. */
  async stream(path: string, read: Read, onOpen: () => void, onLine: (value: unknown) => void): Promise<void> {
    const { body } = await this.#open(path, read);
    onOpen();
    const decoder = new StringDecoder("utf8");
    let partial = "";
    for await (const chunk of body) {
      this.heardAt = Date.now();
      const lines = decoder.write(chunk).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) if (line && !read.signal.aborted) onLine(JSON.parse(line));
    }
  }

  /** Drops every connection. Later reads open new ones. */
  disconnect(): void {
    this.#http1.disconnect();
    this.#http2?.disconnect();
  }

  async #text({ headers, body }: Answer): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of body) {
      this.heardAt = Date.now();
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    const isZipped = headers["content-encoding"] === "gzip";
    return (isZipped ? await unzip(bytes, { chunkSize: UNZIP_CHUNK_BYTES }) : bytes).toString();
  }

  async #open(path: string, read: Read, mayRenew = true): Promise<Answer> {
    const credentials = this.#credentials.current();
    const answer = await this.#send(path, read, await credentials);
    const { status, headers } = answer;
    this.heardAt = Date.now();
    if (status === 200 || status === 304) return answer;
    const body: unknown = await this.#text(answer)
      .then(JSON.parse)
      .catch(() => undefined);
    if (status === 401 && mayRenew) {
      this.#credentials.reject(credentials);
      return this.#open(path, read, false);
    }
    throw errorFromStatus(body, status, headers["retry-after"]);
  }

  async #send(path: string, read: Read, { route, headers: own }: Pass): Promise<Answer> {
    const { signal, patienceMs = DEFAULT_PATIENCE_MS } = read;
    const headers = { Accept: "application/json", "User-Agent": "wavegate", ...own, ...read.headers };
    const question = { url: new URL(this.#server + path), headers, route, signal, patienceMs };
    return (await this.#http2?.get(question)) ?? this.#http1.get(question);
  }
}
