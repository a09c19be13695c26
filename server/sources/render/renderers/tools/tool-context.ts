import type { AgingCache } from "@/server/base/memo";
import type { Fetcher } from "@/server/sources/render/fetch/fetcher";
import type { RenderOptions } from "@/server/sources/render/options";
import type { ToolRunner } from "./tool-runner";

/** What it takes to render with helm, kustomize or jsonnet. */
export interface ToolContext extends Pick<RenderOptions, "destinations"> {
  fetcher: Fetcher;
  tools: ToolRunner;
  /** The cache outlives this render, so a key must hold all that its value depends on. */
  cache: AgingCache;
}
