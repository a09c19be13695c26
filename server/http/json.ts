import { createHash } from "node:crypto";
import { byIdentity, compareText } from "@/lib/base/collections";
import { isFields } from "@/lib/model/kube";

/** Many viewers ask for the same body, which keeps its identity until it changes. */
const encode = byIdentity((body: object) => {
  const bytes = body instanceof Uint8Array ? Buffer.from(body) : Buffer.from(JSON.stringify(body));
  return { bytes, etag: `W/"${createHash("sha1").update(bytes).digest("base64url")}"` };
});

/** A recorded object has the order of keys of whatever stood in its place before, which may have been another tenant's. */
export function withSortedKeys(body: object): Uint8Array {
  const sorted = (_: string, value: unknown) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
  return Buffer.from(JSON.stringify(body, sorted));
}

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
