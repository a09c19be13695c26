import { startDemo } from "@/server/features/demo/start-demo";
import type { ListenOptions } from "@/server/engine/options";
import type { Listening } from "./listen";
import { serveEngine } from "./serve-engine";

export function serveDemo(options: ListenOptions): Promise<Listening> {
  return serveEngine(options, startDemo);
}
