import { startEngine } from "@/server/engine/engine";
import type { ServeOptions } from "@/server/engine/options";
import { recordHistory } from "@/server/features/history/open-history";
import type { Listening } from "./listen";
import { serveEngine } from "./serve-engine";

export function serve(options: ServeOptions): Promise<Listening> {
  return serveEngine(options, async () => {
    const engine = await startEngine(options);
    return { engine, history: await recordHistory(engine, options) };
  });
}
