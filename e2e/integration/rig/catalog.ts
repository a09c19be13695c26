/* Stands in for a catalog's Pod. OLM asks it two things over gRPC, and the answers hold nothing but strings. */
import { once } from "node:events";
import { createServer } from "node:http2";
import { textAt, type KubeObject } from "@/lib/model/kube";
import type { Program } from "@/e2e/conformance/rig/driver";

/** A bundle holds its objects, so OLM has no image to unpack. */
export interface Bundle {
  csv: KubeObject;
  crd: KubeObject;
}

/** One package with one channel. The last bundle is the newest. */
export interface Catalog {
  port: number;
  packageName: string;
  bundles: Bundle[];
}

export const CHANNEL = "stable";

const varint = (number: number): number[] => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);

/** A protobuf message. Each field is its number in operator-registry's `registry.proto`, and a string or a message. */
function message(...fields: [number, string | Buffer | undefined][]): Buffer {
  return Buffer.concat(
    fields.flatMap(([number, value = ""]) => {
      const bytes = Buffer.from(value);
      return [Buffer.from([(number << 3) | 2, ...varint(bytes.length)]), bytes];
    }),
  );
}

function bundleMessage(packageName: string, { csv, crd }: Bundle): Buffer {
  const [group, names] = [textAt(crd, "spec", "group"), (name: string) => textAt(crd, "spec", "names", name)];
  const version = textAt(csv, "spec", "version");
  return message(
    [1, csv.metadata.name],
    [2, packageName],
    [3, CHANNEL],
    [4, JSON.stringify(csv)],
    [5, JSON.stringify(csv)],
    [5, JSON.stringify(crd)],
    [7, message([1, group], [2, "v1"], [3, names("kind")], [4, names("plural")])],
    [9, version],
    [12, message([1, "olm.package"], [2, JSON.stringify({ packageName, version })])],
    [13, textAt(csv, "spec", "replaces")],
  );
}

export async function serveCatalog({ port, packageName, bundles }: Catalog): Promise<Program> {
  const channel = message([1, CHANNEL], [2, bundles.at(-1)?.csv.metadata.name]);
  const answers: Partial<Record<string, Buffer[]>> = {
    "/api.Registry/ListBundles": bundles.map((bundle) => bundleMessage(packageName, bundle)),
    "/api.Registry/GetPackage": [message([1, packageName], [2, channel], [3, CHANNEL])],
  };
  const server = createServer((request, response) => {
    const messages = answers[request.url];
    response.writeHead(200, { "content-type": "application/grpc" });
    for (const each of messages ?? []) {
      const frame = Buffer.concat([Buffer.alloc(5), each]);
      frame.writeUInt32BE(each.length, 1);
      response.write(frame);
    }
    const [ok, unimplemented] = ["0", "12"];
    response.addTrailers({ "grpc-status": messages ? ok : unimplemented });
    request.resume();
    response.end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { assertRunning: () => undefined, stop: async () => void server.close() };
}
