import { spawn } from "node:child_process";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";

/** Answers for the repositories below `root`, through `git http-backend`. */
export function answerWithGit(root: string, request: IncomingMessage, response: ServerResponse): void {
  const [path, query = ""] = (request.url ?? "").split("?");
  const env = {
    PATH: process.env.PATH,
    NODE_ENV: process.env.NODE_ENV,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
    REQUEST_METHOD: request.method,
    PATH_INFO: path,
    QUERY_STRING: query,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  // It may answer without reading the request.
  request.pipe(backend.stdin.on("error", () => undefined));
  void buffer(backend.stdout).then((output) => {
    const end = output.indexOf("\r\n\r\n");
    const lines = output.toString("utf8", 0, end).split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status), headers).end(output.subarray(end + 4));
  });
}
