import { createHash } from "node:crypto";
import { byIdentity } from "@/lib/base/collections";

/** Many viewers ask for the same body, which keeps its identity until it changes. */
const encode = byIdentity((body: object) => {
  const bytes = body instanceof Uint8Array ? Buffer.from(body) : Buffer.from(JSON.stringify(body));
  return { bytes, etag: `W/"${createHash("sha1").update(bytes).digest("base64url")}"` };
});

const LOOPBACK_HOST = /^(localhost|127\.[\d.]+|\[::1\])(:\d+)?$/;

export function jsonResponse(request: Request, body: object): Response {
  const { bytes, etag } = encode(body);
  // Next compresses an answer unless told not to. On the same machine, that costs more time than it saves.
  const isLocal = LOOPBACK_HOST.test(request.headers.get("host") ?? "");
  const headers = {
    "content-type": "application/json",
    "cache-control": `private, no-cache${isLocal ? ", no-transform" : ""}`,
    etag,
  };
  const isKnown = request.headers.get("if-none-match") === etag;
  return isKnown ? new Response(null, { status: 304, headers }) : new Response(bytes, { headers });
}
