import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type next from "next";
import { BUILD, packageFile } from "@/server/base/package-file";

export type WebHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Loads the built Next application, for a server of our own. From source, that is the one last built. */
export async function loadWeb(): Promise<WebHandler> {
  const dir = BUILD ? packageFile("web") : resolve(packageFile(""), process.env.WAVEGATE_DIST ?? "dist", "web");
  const config = join(dir, "next.config.mjs");
  if (!existsSync(config)) throw new Error("The dashboard has not been built. Run `npm run build`.");
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const createApp = createRequire(config)("next") as typeof next;
  // Next takes over the upgrade requests of `httpServer`, which would pass the guard by. This one never listens.
  const app = createApp({ dir, dev: false, quiet: true, httpServer: createServer() });
  // Even when quiet, Next tells how long its configuration took to load.
  const { log } = console;
  console.log = () => {};
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
