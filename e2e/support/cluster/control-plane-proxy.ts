import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { constants, createSecureServer, Http2ServerResponse, type Http2ServerRequest } from "node:http2";
import { Agent, request as forward } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { ControlPlane } from "./control-plane";

/** Gives true once it has dealt with the request itself. It may change the request instead. */
type Fault = (request: Http2ServerRequest, response: Http2ServerResponse) => boolean | undefined;

export interface ProxyOptions {
  /** Without it, the proxy speaks only HTTP/1.1. */
  http2?: { maxConcurrentStreams?: number };
}

/** Those of one connection do not carry over to the next. */
const passedOn = (headers: IncomingHttpHeaders) =>
  Object.fromEntries(
    Object.entries(headers).filter(([name]) => !/^(:|connection$|keep-alive$|transfer-encoding$)/.test(name)),
  );

function cut(response: Http2ServerResponse): void {
  if (response instanceof Http2ServerResponse) response.stream.close(constants.NGHTTP2_CANCEL);
  else (response as { destroy(): void }).destroy();
}

/** Stands on loopback in front of the test API server, to bring about faults that the server will not make on demand. */
export async function startProxy(plane: ControlPlane, { http2 }: ProxyOptions = {}) {
  const cert = readFileSync(plane.caFile);
  const agent = new Agent({ keepAlive: true, ca: cert });
  const open = new Map<Http2ServerResponse, { url: string; answer: IncomingMessage }>();
  const sockets = new Set<Socket>();
  const requests: string[] = [];
  let fault: Fault | undefined;

  const ALPNCallback = ({ protocols }: { protocols: string[] }) => protocols.find((name) => http2 || name !== "h2");
  const options = { cert, key: readFileSync(plane.keyFile), allowHTTP1: true, settings: http2, ALPNCallback };
  const server = createSecureServer(options, (request, response) => {
    requests.push(request.url);
    if (fault?.(request, response)) return;
    const { method, headers, url } = request;
    const upstream = forward(plane.url + url, { method, headers: passedOn(headers), agent }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, passedOn(answer.headers)).write("");
      answer.on("error", () => cut(response)).pipe(response);
      open.set(response, { url, answer });
    });
    request.pipe(upstream.on("error", () => cut(response)));
    response.on("close", () => {
      if (!open.get(response)?.answer.complete) upstream.destroy();
      open.delete(response);
    });
  });
  server.on("connection", (socket: Socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const matching = (pattern: RegExp) => [...open].filter(([, { url }]) => pattern.test(url));
  const cutConnections = () => sockets.forEach((socket) => socket.destroy());

  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    connections: () => sockets.size,
    setFault: (next?: Fault) => void (fault = next),
    /** Open responses stay open, and carry nothing more. */
    silence: (pattern: RegExp) => matching(pattern).forEach(([response, { answer }]) => answer.unpipe(response)),
    isOpen: (pattern: RegExp) => matching(pattern).length > 0,
    cut: (pattern: RegExp) => matching(pattern).forEach(([response]) => cut(response)),
    cutConnections,
    stop() {
      server.close();
      cutConnections();
      agent.destroy();
    },
  };
}
