import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { answerWithGit } from "../git/http-backend";
import { scratchFolder, writeFiles } from "./repository";

export async function serve(handle, address = "127.0.0.1") {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    handle(request, response);
  });
  await once(server.listen(0, address), "listening");
  const { port } = server.address();
  const host = `${address}:${port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { host, port, url: `http://${host}`, requests };
}

export const basic = (pair) => `Basic ${Buffer.from(pair).toString("base64")}`;

/** Serves bodies by path. A function is called in place of a body. */
export function serveFiles(files, authorization = undefined) {
  return serve((request, response) => {
    const body = files[request.url.split("?")[0]];
    if (authorization && request.headers.authorization !== authorization) response.writeHead(401).end();
    else if (typeof body === "function") body(request, response);
    else response.writeHead(body === undefined ? 404 : 200).end(body);
  });
}

/**
 * The repositories below `root`, through git's own HTTP backend. Setting `state.isDown` cuts every connection, and
 * every request waits for the promise in `state.held`.
 */
export async function serveGit(root, authorization = undefined) {
  const state = { isDown: false, held: undefined };
  const server = await serve(async (request, response) => {
    await state.held;
    if (state.isDown) return request.socket.destroy();
    if (authorization && request.headers.authorization !== authorization)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    answerWithGit(root, request, response);
  });
  return { ...server, state };
}

/** What a registry serves for one tag of an artifact, by path. */
export function ociFiles(name, tag, layer, configType = "application/vnd.cncf.helm.config.v1+json") {
  const digest = `sha256:${createHash("sha256").update(layer).digest("hex")}`;
  const layers = [{ mediaType: "application/vnd.oci.image.layer.v1.tar+gzip", digest }];
  return {
    [`/v2/${name}/tags/list`]: JSON.stringify({ tags: [tag] }),
    [`/v2/${name}/manifests/${tag}`]: JSON.stringify({ config: { mediaType: configType }, layers }),
    [`/v2/${name}/blobs/${digest}`]: layer,
  };
}

export const chartIndex = (name, url, version = "1.0.0") =>
  JSON.stringify({ entries: { [name]: [{ version, urls: [url] }] } });

export function tarball(files) {
  const folder = writeFiles(scratchFolder(), files);
  return execFileSync("tar", ["-czf", "-", ...readdirSync(folder)], {
    cwd: folder,
    env: { ...process.env, COPYFILE_DISABLE: "1" },
  });
}
