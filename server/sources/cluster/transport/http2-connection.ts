import { once } from "node:events";
import { connect, constants, type ClientHttp2Session, type ClientHttp2Stream } from "node:http2";
import type { Socket } from "node:net";
import type { TLSSocket } from "node:tls";
import { cancelled, dialInTime, timedOut, type Answer, type Question } from "./transport";

/** The default windows, of 64 KiB, would make a list wait for a round trip after each. */
const STREAM_WINDOW_BYTES = 4 * 2 ** 20;
const CONNECTION_WINDOW_BYTES = 32 * 2 ** 20;
const SESSION_MEMORY_MB = 64;

const wasCut = () => Object.assign(new Error("The connection was cut."), { code: "ECONNRESET" });

/** Node ends some streams that were reset as if they were whole. */
async function* bodyOf(stream: ClientHttp2Stream): AsyncGenerator<Buffer> {
  try {
    yield* stream as AsyncIterable<Buffer>;
  } catch (error) {
    throw String((error as NodeJS.ErrnoException).code).startsWith("ERR_") ? wasCut() : error;
  }
  if (stream.rstCode) throw wasCut();
}

/** One connection, and the requests that are open on it. */
export class Http2Connection {
  /** Resolves once it can be asked, or with false if the server speaks only HTTP/1.1. */
  readonly opened: Promise<boolean>;
  readonly #attempt = new AbortController();
  #socket: Socket | undefined;
  #session: ClientHttp2Session | undefined;
  #openStreams = 0;

  constructor(question: Question, onClose: () => void) {
    this.opened = this.#open(question, onClose);
    this.opened.catch(onClose);
  }

  get hasRoom(): boolean {
    const session = this.#session;
    if (!session || session.closed || session.destroyed) return false;
    return this.#openStreams < (session.remoteSettings.maxConcurrentStreams ?? Infinity);
  }

  get({ url, headers, signal, patienceMs }: Question): Promise<Answer> {
    const session = this.#session;
    return new Promise((resolve, reject) => {
      if (!session) throw wasCut();
      const stream = session.request({ ...headers, ":method": "GET", ":path": url.pathname + url.search });
      this.#openStreams++;
      const abort = () => stream.destroy(cancelled());
      signal.addEventListener("abort", abort);
      stream.setTimeout(patienceMs, () => {
        stream.destroy(timedOut(patienceMs));
        // The whole connection may be dead, so the next try gets another.
        this.retire();
      });
      stream.on("response", (head) => resolve({ status: head[":status"] ?? 0, headers: head, body: bodyOf(stream) }));
      stream.on("error", (error: NodeJS.ErrnoException) => reject(error.code?.startsWith("ERR_") ? wasCut() : error));
      stream.on("close", () => {
        this.#openStreams--;
        signal.removeEventListener("abort", abort);
        if (session.closed && this.#openStreams === 0) this.destroy();
        reject(wasCut());
      });
    });
  }

  /** Takes no more requests, and ends with the last open one. */
  retire(): void {
    this.#session?.close();
  }

  destroy(): void {
    this.#session?.destroy(undefined, constants.NGHTTP2_CANCEL);
    this.#attempt.abort(wasCut());
    this.#socket?.destroy();
  }

  async #open(question: Question, onClose: () => void): Promise<boolean> {
    const { url, patienceMs } = question;
    const socket = (this.#socket = await dialInTime(question, this.#attempt, ["h2", "http/1.1"]));
    const lost = new Promise<never>((_, reject) => {
      socket.on("error", reject).on("close", () => reject(wasCut()));
    });
    lost.catch(onClose);
    if ((socket as TLSSocket).alpnProtocol !== "h2") return false;
    const session = connect(url.origin, {
      createConnection: () => socket,
      maxSessionMemory: SESSION_MEMORY_MB,
      settings: { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES },
    });
    // Each open request fails by itself.
    session.on("error", () => socket.destroy());
    const timer = setTimeout(() => socket.destroy(timedOut(patienceMs)), patienceMs);
    await Promise.race([once(session, "remoteSettings"), lost]).finally(() => clearTimeout(timer));
    session.setLocalWindowSize(CONNECTION_WINDOW_BYTES);
    this.#session = session;
    return true;
  }
}
