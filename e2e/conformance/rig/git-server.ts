import { once } from "node:events";
import { createServer } from "node:http";
import { answerWithGit } from "@/e2e/support/git/http-backend";
import { PORTS } from "../estates/objects";

/** Serves the repositories below a folder. */
export async function startGitServer(folder: string) {
  const server = createServer((request, response) => answerWithGit(folder, request, response));
  await once(server.listen(PORTS.git, "127.0.0.1"), "listening");
  return { stop: () => server.close().closeAllConnections() };
}
