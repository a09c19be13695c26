import { request, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";

export interface Sent {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  localAddress?: string;
}

/** Unlike `fetch`, it sends any Host and path as given. It does not wait for the end of an event stream. */
export function send(server: string, path: string, { body, ...options }: Sent = {}) {
  return new Promise<{ status: number; headers: IncomingHttpHeaders; body: string }>((resolve, reject) => {
    const { hostname, port } = new URL(server);
    request({ hostname, port, path, agent: false, ...options }, (response) => {
      const { statusCode: status = 0, headers } = response;
      if (headers["content-type"] !== "text/event-stream")
        return void text(response).then((body) => resolve({ status, headers, body }), reject);
      response.destroy();
      resolve({ status, headers, body: "" });
    })
      .on("error", reject)
      .end(body);
  });
}
