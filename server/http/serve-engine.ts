import { setTimeout as sleep } from "node:timers/promises";
import { once } from "@/lib/base/collections";
import { loadPolicy } from "./access/policy";
import { keepHeapSmall } from "@/server/engine/heap";
import type { ListenOptions } from "@/server/engine/options";
import { createApi } from "./api";
import { publishApi } from "./bridge";
import { listen, type Listening } from "./listen";
import type { Services } from "./route";
import { loadWeb } from "./web";

const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** A renderer or a Git host that hangs must not keep the process from ending. */
const SHUTDOWN_MS = 5000;

/** Serves an engine until `close`, SIGTERM or SIGINT. */
export async function serveEngine(options: ListenOptions, start: () => Promise<Services>): Promise<Listening> {
  const policy = await loadPolicy(options, process.env);
  // Programs that Wavegate starts inherit its environment.
  delete process.env.WAVEGATE_TOKEN;
  delete process.env.WAVEGATE_WALLBOARD_TOKEN;

  const services = await start();
  keepHeapSmall(services.engine);
  // The history goes first: a source that hangs must not keep its file open.
  const stop = () => Promise.all([services.history?.close(), services.engine.close()]);
  let server: Listening;
  try {
    publishApi(createApi(services));
    server = await listen(options, policy, await loadWeb());
  } catch (error) {
    await stop();
    throw error;
  }

  const close = once(async () => {
    for (const signal of SIGNALS) process.off(signal, shutDown);
    await Promise.all([server.close(), stop()]);
  });
  function shutDown() {
    // Next leaves handles open, so the process would not end by itself.
    void Promise.race([close(), sleep(SHUTDOWN_MS)]).finally(() => process.exit(0));
  }
  for (const signal of SIGNALS) process.on(signal, shutDown);
  return { url: server.url, close };
}
