import type { Config, KnownCluster } from "@/lib/model/config";
import type { LiveDefinitions } from "./model/live-definitions";
import type { Memo } from "@/server/base/memo";
import type { RenderOptions } from "./options";
import type { Progress } from "./walk/progress";
import type { Sources } from "./fetch/fetcher";
import type { ToolRunner } from "./renderers/tools/tool-runner";

/** One call of `render`. */
export interface Session {
  options: RenderOptions;
  config: Config;
  /** Those of the config, then those that the repository registers. */
  clusters: readonly KnownCluster[];
  sources: Sources;
  tools: ToolRunner;
  live: LiveDefinitions;
  progress: Progress;
  /** Outlives this render, so a key must hold all that its value depends on. */
  lasting: Memo;
  /** Ends with this render. */
  once: Memo;
}
