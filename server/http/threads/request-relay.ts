/** Carries requests to an API on another thread, and its answers, streams and aborts between the two. */
import type { Remote } from "@/server/base/threads/thread";

export type Api = (request: Request) => Promise<Response>;

type HeaderList = [string, string][];

interface Answer {
  status: number;
  headers: HeaderList;
  /** "stream": `read` gives it piece by piece. */
  body: ArrayBuffer | "stream" | null;
}

export interface Relay {
  answer(id: number, url: string, headers: HeaderList): Promise<Answer>;
  /** Undefined at the end of the stream. */
  read(id: number): Promise<Uint8Array | undefined>;
  abort(id: number): Promise<void>;
}

interface OpenRequest {
  /** A Request that is collected no longer passes an abort on. */
  request: Request;
  controller: AbortController;
  stream?: ReadableStreamDefaultReader<Uint8Array>;
}

/** The side of the thread that has the API. */
export function relayTo(api: Api): Relay {
  const open = new Map<number, OpenRequest>();
  return {
    async answer(id, url, headers) {
      const controller = new AbortController();
      const entry: OpenRequest = { controller, request: new Request(url, { headers, signal: controller.signal }) };
      open.set(id, entry);
      const response = await api(entry.request);
      const head = { status: response.status, headers: [...response.headers] };
      if (response.headers.get("content-type") === "text/event-stream") {
        entry.stream = response.body?.getReader();
        return { ...head, body: "stream" };
      }
      open.delete(id);
      return { ...head, body: response.body && (await response.arrayBuffer()) };
    },
    async read(id) {
      const piece = await open.get(id)?.stream?.read();
      if (!piece?.value) open.delete(id);
      return piece?.value;
    },
    async abort(id) {
      const entry = open.get(id);
      open.delete(id);
      entry?.controller.abort();
      await entry?.stream?.cancel();
    },
  };
}

/** The side of the thread that has the sockets. */
export function relayedApi(relay: Remote<Relay>): Api {
  let lastId = 0;
  return async (request) => {
    const id = ++lastId;
    // A thread that has ended has nothing left to abort.
    const abort = () => relay.abort(id).catch(() => {});
    const answered = relay.answer(id, request.url, [...request.headers]);
    if (request.signal.aborted) void abort();
    else request.signal.addEventListener("abort", () => void abort());
    const { body, ...head } = await answered;
    if (body !== "stream") return new Response(body, head);
    if (request.method === "HEAD") void abort();
    const source: UnderlyingDefaultSource<Uint8Array> = {
      async pull(viewer) {
        const piece = await relay.read(id).catch(() => undefined);
        if (piece) viewer.enqueue(piece);
        else viewer.close();
      },
      cancel: abort,
    };
    // Reading only on demand lets the other side see that a viewer has fallen behind.
    return new Response(new ReadableStream(source, { highWaterMark: 0 }), head);
  };
}
