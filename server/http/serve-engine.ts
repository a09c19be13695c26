import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { once } from "@/lib/model/collections";
import { loadPolicy } from "@/server/access/policy";
import type { ListenOptions } from "@/server/engine/options";
import { createApi } from "./api";
import { publishApi } from "./bridge";
import { listen, type Listening } from "./listen";
import type { Services } from "./route";
import { loadWeb } from "./web";

const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** A renderer or a Git host that hangs must not keep the process from ending. */
const SHUTDOWN_MS = 5000;

/** Where memory is plentiful, V8 lets garbage reach three times the live heap. While reading, little is garbage. */
const HEAP_GROWTH_PERCENT = { reading: 100, ready: 25 };

function limitHeapGrowth({ engine }: Services): void {
  const limit = (percent: number) => setFlagsFromString(`--heap-growing-percent=${percent}`);
  limit(HEAP_GROWTH_PERCENT.reading);
  const unsubscribe = engine.subscribe(({ isComplete }) => {
    if (!isComplete) return;
    limit(HEAP_GROWTH_PERCENT.ready);
    unsubscribe();
  });
}

/** Serves an engine until `close`, SIGTERM or SIGINT. */
export async function serveEngine(options: ListenOptions, start: () => Promise<Services>): Promise<Listening> {
  const policy = await loadPolicy(options, process.env);
  // Programs that Wavegate starts inherit its environment.
  delete process.env.WAVEGATE_TOKEN;
  delete process.env.WAVEGATE_WALLBOARD_TOKEN;

  const services = await start();
  limitHeapGrowth(services);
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
