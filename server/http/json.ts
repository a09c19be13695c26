import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { once } from "@/lib/model/collections";
import { byIdentity } from "@/lib/view/by-identity";

const WORTH_COMPRESSING = 8192;

/** Many viewers ask for the same body, which keeps its identity until it changes. */
const encode = byIdentity((body: object) => {
  const bytes = Buffer.from(JSON.stringify(body));
  return {
    bytes,
    etag: `W/"${createHash("sha1").update(bytes).digest("base64url")}"`,
    compressed: once(() => promisify(gzip)(bytes, { level: 1 })),
  };
});

export async function jsonResponse(request: Request, body: object): Promise<Response> {
  const { bytes, etag, compressed } = encode(body);
  const headers = new Headers({
    "content-type": "application/json",
    // "no-transform" keeps Next from compressing it again for each viewer.
    "cache-control": "private, no-cache, no-transform",
    vary: "accept-encoding",
    etag,
  });
  if (request.headers.get("if-none-match") === etag) return new Response(null, { status: 304, headers });
  const compress = bytes.length > WORTH_COMPRESSING && /\bgzip\b/.test(request.headers.get("accept-encoding") ?? "");
  if (compress) headers.set("content-encoding", "gzip");
  const content = compress ? await compressed() : bytes;
  headers.set("content-length", String(content.length));
  return new Response(content as Uint8Array<ArrayBuffer>, { headers });
}
