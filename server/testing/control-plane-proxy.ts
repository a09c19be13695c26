import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, createServer, request as forward } from "node:https";
import type { AddressInfo } from "node:net";
import type { ControlPlane } from "./control-plane";

/** Gives true once it has dealt with the request itself. It may change the request instead. */
type Fault = (request: IncomingMessage, response: ServerResponse) => boolean | undefined;

/** Stands on loopback in front of the test API server, to bring about faults that the server will not make on demand. */
export async function startProxy(plane: ControlPlane) {
  const cert = readFileSync(plane.caFile);
  const agent = new Agent({ keepAlive: true, ca: cert });
  const open = new Map<ServerResponse, { url: string; answer: IncomingMessage }>();
  const requests: string[] = [];
  let fault: Fault | undefined;

  const server = createServer({ cert, key: readFileSync(plane.keyFile) }, (request, response) => {
    requests.push(request.url ?? "");
    if (fault?.(request, response)) return;
    const { method, headers, url = "" } = request;
    const upstream = forward(plane.url + url, { method, headers, agent }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
      open.set(response, { url, answer });
    });
    request.pipe(upstream.on("error", () => response.destroy()));
    response.on("close", () => {
      open.delete(response);
      if (!response.writableFinished) upstream.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const matching = (pattern: RegExp) => [...open].filter(([, { url }]) => pattern.test(url));

  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    setFault: (next?: Fault) => void (fault = next),
    /** Open responses stay open, and carry nothing more. */
    silence: (pattern: RegExp) => matching(pattern).forEach(([response, { answer }]) => answer.unpipe(response)),
    isOpen: (pattern: RegExp) => matching(pattern).length > 0,
    cut: (pattern: RegExp) => matching(pattern).forEach(([response]) => response.destroy()),
    stop() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}
