import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";

/**
 * An endpoint may not have a loopback address, so each Pod has one from a range for documentation, which nothing dials.
 * The API server asks this tunnel for it instead, as it would ask Konnectivity, and is led to a port on loopback.
 */
export async function startPodNetwork(folder: string) {
  const ports = new Map<string, number>();
  const server = createServer().on("connect", ({ url = "" }, client) => {
    client.on("error", () => client.destroy());
    const port = ports.get(url);
    if (!port) return void client.end("HTTP/1.1 502 connection refused\r\n\r\n");
    const pod = connect(port, "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(pod).pipe(client);
    });
    pod.on("error", () => client.destroy());
  });
  const [socket, configFile] = [join(folder, "pods.sock"), join(folder, "egress.json")];
  await once(server.listen(socket), "listening");
  const connection = { proxyProtocol: "HTTPConnect", transport: { uds: { udsName: socket } } };
  const egressSelections = [{ name: "cluster", connection }];
  writeFileSync(
    configFile,
    JSON.stringify({ apiVersion: "apiserver.k8s.io/v1beta1", kind: "EgressSelectorConfiguration", egressSelections }),
  );
  let addresses = 0;
  return {
    apiServerFlags: { "egress-selector-config-file": configFile },
    newAddress: () => `192.0.2.${++addresses}`,
    route: (address: string, podPort: number, loopbackPort: number) => ports.set(`${address}:${podPort}`, loopbackPort),
    stop: () => void server.close(),
  };
}

export type PodNetwork = Awaited<ReturnType<typeof startPodNetwork>>;
