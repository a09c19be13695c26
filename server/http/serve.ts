import { setTimeout as sleep } from "node:timers/promises";
import { once } from "@/lib/base/collections";
import { logFailure } from "@/server/base/failure";
import type { ListenOptions } from "@/server/engine/options";
import { openAccess } from "./access/access";
import { SECRET_VARIABLES } from "./access/policy";
import { publishApi } from "./bridge";
import { jsonResponse } from "./json";
import { listen, type Listening } from "./listen";
import { startEngineThread } from "./threads/engine-thread";
import type { Subject } from "./threads/engine-worker";
import { loadWeb } from "./web";

const SIGNALS = ["SIGTERM", "SIGINT"] as const;
const SHUTDOWN_MS = 5000;
const COULD_NOT_RUN = 2;

/**
 * Serves until `close`, SIGTERM or SIGINT. This thread keeps the listener, the guard, the pages and /healthz, whose
 * cost no input decides. Every other route is answered by the engine's thread.
 */
export async function serve(options: ListenOptions, subject: Subject): Promise<Listening> {
  const access = await openAccess(options, { ...process.env });
  // Threads and programs that Wavegate starts inherit its environment.
  for (const variable of SECRET_VARIABLES) Reflect.deleteProperty(process.env, variable);

  // The file may come to limit viewers at any time, and the history must then be fit for them too.
  const hasTenants = options.accessFile !== undefined;
  const starting = startEngineThread(subject === "demo" ? subject : { ...subject, hasTenants });
  const loadingWeb = loadWeb();
  await Promise.allSettled([starting, loadingWeb]);
  const engine = await starting;
  let server: Listening;
  try {
    publishApi(async (request) =>
      new URL(request.url).pathname === "/healthz" ? jsonResponse(request, { ok: true }) : engine.api(request),
    );
    server = await listen(options, access, await loadingWeb);
  } catch (error) {
    await engine.stop();
    throw error;
  }

  const close = once(async () => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    await Promise.all([server.close(), engine.stop()]);
  });
  function shutDown(status: number) {
    // Next leaves handles open, so the process would not end by itself.
    void Promise.race([close(), sleep(SHUTDOWN_MS)]).finally(() => process.exit(status));
  }
  const onSignal = () => shutDown(0);
  for (const signal of SIGNALS) process.on(signal, onSignal);
  // Viewers then see a lost connection, and a supervisor starts Wavegate again.
  void engine.ended.then((cause) => {
    if (!cause) return;
    logFailure("Wavegate ends, because its engine has failed", cause);
    shutDown(COULD_NOT_RUN);
  });
  return { url: server.url, close };
}
