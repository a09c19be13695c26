import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { answerWithGit } from "@/server/git/testing/http-backend";
import { scratchFolder, writeFiles } from "./repository";

export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { host, url: `http://${host}`, requests };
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

/** The repositories below `root`, through git's own HTTP backend. Setting `state.isDown` cuts every connection. */
export async function serveGit(root, authorization = undefined) {
  const state = { isDown: false };
  const server = await serve((request, response) => {
    if (state.isDown) return request.socket.destroy();
    if (authorization && request.headers.authorization !== authorization)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    answerWithGit(root, request, response);
  });
  return { ...server, state };
}

export function tarball(files) {
  const folder = writeFiles(scratchFolder(), files);
  return execFileSync("tar", ["-czf", "-", ...readdirSync(folder)], {
    cwd: folder,
    env: { ...process.env, COPYFILE_DISABLE: "1" },
  });
}
