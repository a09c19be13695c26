import { startEngine } from "@/server/engine/engine";
import type { ServeOptions } from "@/server/engine/options";
import type { Listening } from "./listen";
import { serveEngine } from "./serve-engine";

export function serve(options: ServeOptions): Promise<Listening> {
  return serveEngine(options, () => startEngine(options));
}
