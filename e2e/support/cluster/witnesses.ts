/** Servers on loopback that note how a client came to them. */
import { once } from "node:events";
import { createServer } from "node:http";
import { createSecureServer } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";

const NOTED_HEADERS = /^(authorization|proxy-authorization|impersonate-.*)$/;

/** The proxies lead only to the `ports` that this gives, to which a test may add its own. */
export async function startWitnesses(tls, clientAuthority = undefined) {
  const sockets = new Set();
  const servers = [];
  /** By the port that a proxy connects from. */
  const tunnels = new Map();

  async function listen(server) {
    servers.push(server.on("connection", (socket) => sockets.add(socket.on("error", () => {}))));
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server.address().port;
  }

  /** Answers with what it saw. */
  function tell({ url, rawHeaders, headers, socket }, response) {
    const pairs = rawHeaders.flatMap((name, at) => (at % 2 ? [] : [[name.toLowerCase(), rawHeaders[at + 1]]]));
    const seen = {
      path: url.split("?")[0],
      host: headers.host ?? headers[":authority"],
      headers: pairs
        .filter(([name]) => NOTED_HEADERS.test(name))
        .map(([name, value]) => `${name}: ${Buffer.from(value, "latin1")}`)
        .sort(),
      client: socket.getPeerCertificate?.().subject?.CN,
      serverName: socket.servername || undefined,
      via: tunnels.get(socket.remotePort),
    };
    // `kubectl version` prints only the fields that it knows.
    const body = seen.path.endsWith("/version") ? { gitVersion: "v1.34.0", platform: seen.path } : seen;
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
  }

  /** Whatever the name, the tunnel leads to loopback. */
  function join(client, port, note, greeting) {
    if (!Object.values(ports).includes(port)) return client.destroy();
    const upstream = connect(port, "127.0.0.1", () => {
      tunnels.set(upstream.localPort, note);
      client.write(greeting);
      client.pipe(upstream).pipe(client);
    });
    sockets.add(upstream.on("error", () => client.destroy()));
  }

  const asProxy = (server, kind) =>
    server.on("connect", ({ url, headers }, client) => {
      const login = Buffer.from(headers["proxy-authorization"]?.slice("Basic ".length) ?? "", "base64");
      if (String(login).endsWith(":wrong")) return client.end("HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n");
      join(client, Number(url.split(":").at(-1)), `${kind} ${url} ${login}`.trim(), "HTTP/1.1 200 OK\r\n\r\n");
    });

  async function socks(client) {
    const next = async () => (await once(client, "data"))[0];
    const asksForLogin = (await next()).subarray(2).includes(2);
    client.write(Buffer.of(5, asksForLogin ? 2 : 0));
    let login = "";
    if (asksForLogin) {
      const sent = await next();
      login = `${sent.subarray(2, 2 + sent[1])}:${sent.subarray(3 + sent[1])}`;
      client.write(Buffer.of(1, 0));
    }
    const asked = await next();
    const host = asked[3] === 3 ? asked.subarray(5, -2) : asked.subarray(4, -2).join(".");
    const granted = Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    join(client, asked.readUInt16BE(asked.length - 2), `socks ${host} ${login}`.trim(), granted);
  }

  const asking = { ...tls, ca: clientAuthority, requestCert: true, rejectUnauthorized: false };
  const ports = {
    http2: await listen(createSecureServer({ ...asking, allowHTTP1: true }, tell)),
    http1: await listen(createHttpsServer(asking, tell)),
    plain: await listen(createServer(tell)),
    proxy: await listen(asProxy(createServer(tell), "http")),
    tlsProxy: await listen(asProxy(createHttpsServer(tls, tell), "https")),
    socks: await listen(createTcpServer((client) => void socks(client).catch(() => {}))),
  };
  function stop() {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { ports, listen, stop };
}
