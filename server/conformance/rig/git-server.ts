import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { PORTS } from "../estates/objects";

/** Serves the repositories below a folder through `git http-backend`. */
export async function startGitServer(folder: string) {
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(request.url ?? "", "http://127.0.0.1");
    const env = {
      ...process.env,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin).on("error", () => response.destroy());
    void buffer(backend.stdout).then((output) => {
      const end = output.indexOf("\r\n\r\n");
      const lines = output.subarray(0, end).toString().split("\r\n");
      const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
      response.writeHead(Number.parseInt(Status), headers).end(output.subarray(end + 4));
    });
  });
  await once(server.listen(PORTS.git, "127.0.0.1"), "listening");
  return { stop: () => server.close().closeAllConnections() };
}
